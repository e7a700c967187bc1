package shell

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
)

// A hint names what a command could not show or find because the text is not UTF-8.
type hint struct {
	cause string // an agent is given one hint for each
	text  string
}

// takenForBinary matches what GNU grep prints in place of lines that are not UTF-8, in its wording since version 3.5 and in the older one.
var takenForBinary = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`grep: .+: binary file matches|Binary file .+ matches`)
})

// hints returns the hints for a call. program is how its tool starts this binary.
func hints(call Call, program string, filtered bool) (found []hint) {
	commands := split(call.Command, call.Tool)
	// What has been through the decoder has U+FFFD only where the text itself does.
	decoded := filtered || slices.ContainsFunc(commands, command.decodes)
	if !decoded && (strings.ContainsRune(call.Output, utf8.RuneError) || strings.Contains(call.Output, `\ufffd`)) {
		text := fmt.Sprintf("The output has U+FFFD where it was not UTF-8. To read it, run the program as `%s run -- PROGRAM ARGUMENTS`; "+
			"for a file, use the Read tool of %s.", program, claude.ServerName)
		found = append(found, hint{"output of " + call.Tool + " " + programs(commands), text})
	}
	// Nothing else shows that a search has missed lines, so another pattern or program is another cause.
	if pattern := nonASCIISearch(commands); pattern != "" {
		text := fmt.Sprintf("A shell search for %.40q cannot match text in this project's legacy encodings, so it may have missed lines. "+
			"Use the Grep tool of %s, or in a pipeline put `%s decode` before the search.", pattern, claude.ServerName, program)
		found = append(found, hint{"search by " + programs(commands) + " for " + pattern, text})
	} else if slices.ContainsFunc(commands, command.searches) && takenForBinary().MatchString(call.Output) {
		text := fmt.Sprintf("grep takes legacy text for binary, and leaves out its lines. Give it -a, or use the Grep tool of %s.", claude.ServerName)
		found = append(found, hint{"taken for binary", text})
	}
	return found
}

// programs names the first program of each pipeline, as the source of the output.
func programs(commands []command) string {
	var names []string
	for _, c := range commands {
		if name := claude.ProgramName(c.words[0]); !c.piped && name != "cd" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

// decodes reports whether the command is one that prints legacy text as UTF-8.
func (c command) decodes() bool {
	name := claude.ProgramName(c.words[0])
	return name == claude.ServerName || name == "iconv"
}

func (c command) searches() bool { return searchIn(c.words) != nil }

// nonASCIISearch returns the first pattern with non-ASCII text that is sought in raw file content, or "".
func nonASCIISearch(commands []command) string {
	const printsNoContent = " ls dir get-childitem gci find fd tree ps echo printf env history "
	rawInput := true
	for _, c := range commands {
		name := claude.ProgramName(c.words[0])
		search := searchIn(c.words)
		if search != nil && (rawInput || !c.piped || name == "xargs" || name == "select-string" || name == "sls") {
			for _, pattern := range patterns(search) {
				if utf8.RuneCountInString(pattern) < len(pattern) {
					return pattern
				}
			}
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

// searchIn returns a search program's name and arguments, if the words run one.
func searchIn(words []string) []string {
	const (
		searches = " grep egrep fgrep ugrep rg ag ack findstr select-string sls "
		runners  = " git xargs find command env time timeout sudo nice if then do while ! { "
	)
	for i, word := range words {
		if strings.Contains(searches, " "+claude.ProgramName(word)+" ") {
			return words[i:]
		}
		if i == 0 && strings.Contains(word, "=") { // a variable for the command
			return searchIn(words[1:])
		}
		if i == 0 && !strings.Contains(runners, " "+claude.ProgramName(word)+" ") {
			break
		}
	}
	return nil
}

// patterns returns what a search looks for: the values of -e and the like, or else its first operand.
func patterns(search []string) (found []string) {
	const takesValue = " -A -B -C -m -f -g -t -T -d -j --glob --iglob --type --include --exclude --exclude-dir -Path -LiteralPath -Context "
	name, operand := claude.ProgramName(search[0]), []string(nil)
	for i := 1; i < len(search); i++ {
		word, next := search[i], search[min(i+1, len(search)-1)]
		option, value, hasValue := strings.Cut(word, "=")
		switch isFindstr := name == "findstr"; {
		case strings.EqualFold(strings.TrimLeft(option, "-"), "encoding") && option[0] == '-', name == "rg" && strings.HasPrefix(word, "-E"):
			return nil // it decodes the files itself
		case word == "-e" || word == "--regexp" || strings.EqualFold(word, "-Pattern"):
			found, i = append(found, next), i+1
		case option == "--regexp" && hasValue:
			found = append(found, value)
		case isFindstr && strings.HasPrefix(strings.ToLower(word), "/c:"), !isFindstr && strings.HasPrefix(word, "-e") && len(word) > utf8.RuneCountInString(word):
			found = append(found, strings.TrimPrefix(word[2:], ":"))
		case word != "" && strings.Contains(takesValue, " "+word+" "):
			i++
		case strings.HasPrefix(word, "-"), isFindstr && strings.HasPrefix(word, "/"):
		case operand == nil:
			operand = []string{word}
		}
	}
	if found == nil {
		return operand
	}
	return found
}
