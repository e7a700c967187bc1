package shell

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

// A hint names what a command could not show or find because the text is not UTF-8.
type hint struct {
	cause string // an agent is given one hint for each
	text  string
}

// takenForBinary matches what GNU grep prints in place of lines that are not UTF-8, in its wording since version 3.5 and in the older one.
var takenForBinary = lazy.Regexp(`grep: .+: binary file matches|Binary file .+ matches`)

// hints returns the hints for a call. program is how its tool starts this binary.
func hints(call agent.Event, program string, filtered bool) (found []hint) {
	commands := split(call.Command, call.Action)
	// What has been through the decoder has U+FFFD only where the text itself does.
	decoded := filtered || slices.ContainsFunc(commands, command.decodes)
	if !decoded && (strings.ContainsRune(call.Output, utf8.RuneError) || strings.Contains(call.Output, `\ufffd`)) {
		text := fmt.Sprintf("The output has U+FFFD where it was not UTF-8. To read it, run the program as `%s run -- PROGRAM ARGUMENTS`; "+
			"for a file, use the Read tool of %s.", program, agent.ServerName)
		found = append(found, hint{fmt.Sprint("output of ", programs(commands), " in shell ", call.Action), text})
	}
	// Nothing else shows that a search has missed lines, so another pattern or program is another cause.
	if pattern := nonASCIISearch(commands); pattern != "" {
		text := fmt.Sprintf("A shell search for %.40q cannot match text in this project's legacy encodings, so it may have missed lines. "+
			"Use the Grep or Replace tool of %s. %s", pattern, agent.ServerName, searchInOutput(call.Action, program))
		found = append(found, hint{"search by " + programs(commands) + " for " + pattern, text})
	} else if slices.ContainsFunc(commands, command.greps) && takenForBinary().MatchString(call.Output) {
		text := fmt.Sprintf("grep takes legacy text for binary, and leaves out its lines. Give it -a, or use the Grep tool of %s.",
			agent.ServerName)
		found = append(found, hint{"taken for binary", text})
	}
	return found
}

// searchInOutput says how to search what a program prints. PowerShell's pipes have lost the bytes before `decode` gets them.
func searchInOutput(tool agent.Action, program string) string {
	if tool == agent.RunsPowerShell {
		return fmt.Sprintf("To search what a program prints, start it as `%s run -- PROGRAM ARGUMENTS`.", program)
	}
	return fmt.Sprintf("To search what a program prints, such as `git log -p`, pipe it to `%s grep PATTERN`.", program)
}

// programs names the first program of each pipeline, as the source of the output.
func programs(commands []command) string {
	var names []string
	for _, c := range commands {
		if name := c.program(); !c.piped && name != "cd" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

// decodes reports whether the command is one that prints legacy text as UTF-8.
func (c command) decodes() bool {
	name := c.program()
	return name == agent.ServerName || name == "iconv"
}

// greps reports whether the command runs one of the programs that may call a file binary.
func (c command) greps() bool {
	search := searchIn(c.words)
	return search != nil && strings.HasSuffix(agent.ProgramName(search[0]), "grep")
}
