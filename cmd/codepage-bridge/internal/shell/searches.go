package shell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

// nonASCIISearch returns the first pattern with non-ASCII text that is matched against raw file content, or "".
func nonASCIISearch(commands []command) string {
	const printsNoContent = " ls dir get-childitem gci find fd tree ps echo printf env history "
	rawInput := true
	for _, c := range commands {
		name := c.program()
		var sought []string
		opensFiles := !c.piped || name == "xargs" || name == "select-string" || name == "sls"
		if search := searchIn(c.words); search != nil && (rawInput || opensFiles) {
			sought = patterns(search)
		} else if name == "git" {
			sought = pickaxes(c.words)
		} else if rawInput && slices.ContainsFunc(commands, command.getsContent) {
			sought = comparisons(c.words)
		}
		if at := slices.IndexFunc(sought, hasNonASCII); at >= 0 {
			return sought[at]
		}
		switch {
		case c.decodes():
			rawInput = false
		case !c.piped || name == "xargs":
			rawInput = !strings.Contains(printsNoContent, " "+name+" ")
		}
	}
	return ""
}

func hasNonASCII(text string) bool { return utf8.RuneCountInString(text) < len(text) }

// searchIn returns the name and arguments of a program that matches bytes, if the words run one.
func searchIn(words []string) []string {
	const (
		searches = " grep egrep fgrep ugrep rg ag ack findstr select-string sls sed gsed awk gawk mawk nawk "
		runners  = " git xargs find command env time timeout sudo nice if then do while ! { "
	)
	for i, word := range words {
		name := agent.ProgramName(word)
		if strings.Contains(searches, " "+name+" ") || name == "perl" && slices.ContainsFunc(words[i:], loopsOverLines) {
			return words[i:]
		}
		if i == 0 && strings.Contains(word, "=") { // a variable for the command
			return searchIn(words[1:])
		}
		if i == 0 && !strings.Contains(runners, " "+name+" ") {
			break
		}
	}
	return nil
}

// loopsOverLines recognises Perl's -n and -p, alone or as in -lne and -0777pi.
func loopsOverLines(word string) bool {
	switches, isOption := strings.CutPrefix(word, "-")
	return isOption && strings.IndexAny(strings.TrimLeft(switches, "0123456789alw"), "np") == 0
}

// patterns returns what a search looks for: the values of -e and the like, or else its first operand.
func patterns(search []string) (found []string) {
	const takesValue = " -A -B -C -m -f -g -t -T -d -j --glob --iglob --type --include --exclude --exclude-dir -Path -LiteralPath -Context "
	var operand, values []string
	name := agent.ProgramName(search[0])
	isFindstr, isAwk := name == "findstr", strings.HasSuffix(name, "awk")
	for i := 1; i < len(search); i++ {
		word, next := search[i], search[min(i+1, len(search)-1)]
		option, value, hasValue := strings.Cut(word, "=")
		switch {
		case strings.EqualFold(strings.TrimLeft(option, "-"), "encoding") && option[0] == '-',
			name == "rg" && strings.HasPrefix(word, "-E"):
			return nil // it decodes the files itself
		case word == "-e" || word == "--regexp" || strings.EqualFold(word, "-Pattern"):
			found, i = append(found, next), i+1
		case (option == "--regexp" || option == "--expression") && hasValue:
			found = append(found, value)
		case isFindstr && strings.HasPrefix(strings.ToLower(word), "/c:"), !isFindstr && strings.HasPrefix(word, "-e") && hasNonASCII(word):
			found = append(found, strings.TrimPrefix(word[2:], ":"))
		case isAwk && (word == "-F" || word == "-v"):
			values, i = append(values, next), i+1
		case word == "-f" && (isAwk || name == "sed"):
			return found // the script is in a file, so the operands are all paths
		case word != "" && strings.Contains(takesValue, " "+word+" "):
			i++
		case word == "", strings.HasPrefix(word, "-"), isFindstr && strings.HasPrefix(word, "/"):
		case operand == nil:
			operand = []string{word}
		}
	}
	if found == nil {
		found = operand
	}
	return append(found, values...)
}

// pickaxes returns the values of git's -S, -G and -L, less the file that -L ends with.
func pickaxes(words []string) (found []string) {
	if !slices.ContainsFunc(words, func(word string) bool { return slices.Contains([]string{"log", "diff", "show", "blame"}, word) }) {
		return nil
	}
	for i, word := range words {
		if len(word) < 2 || word[0] != '-' || !strings.Contains("SGL", word[1:2]) {
			continue
		}
		value := word[2:]
		if value == "" && i+1 < len(words) {
			value = words[i+1]
		}
		if end := strings.LastIndexByte(value, ':'); word[1] == 'L' && end > 0 {
			value = value[:end]
		}
		found = append(found, value)
	}
	return found
}

// comparisons returns the right sides of PowerShell's -match and the like.
func comparisons(words []string) (found []string) {
	const operators = " match notmatch like notlike replace "
	for i := 1; i < len(words); i++ {
		operator, isOption := strings.CutPrefix(strings.ToLower(words[i-1]), "-")
		if isOption && strings.Contains(operators, " "+strings.TrimLeft(operator, "ci")+" ") {
			found = append(found, words[i])
		}
	}
	return found
}

// getsContent reports whether PowerShell reads a file without being told its encoding.
func (c command) getsContent() bool {
	named := slices.ContainsFunc(c.words, func(word string) bool { return strings.EqualFold(word, "-Encoding") })
	return !named && slices.Contains([]string{"get-content", "gc"}, c.program())
}

func (c command) program() string { return agent.ProgramName(c.words[0]) }
