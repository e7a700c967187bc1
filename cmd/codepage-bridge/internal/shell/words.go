package shell

import (
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

// A command is one program with its arguments, unquoted.
type command struct {
	words []string // at least one
	piped bool     // it reads the output of the command before it
}

// split cuts a script into commands. It knows quotes and separators and expands nothing,
// which is enough to choose a hint. A here-document is data, so splitting ends with its first line.
func split(script string, tool agent.Action) (commands []command) {
	escape := byte('\\')
	if tool == agent.RunsPowerShell {
		escape = '`'
	}
	var (
		current         command
		word            strings.Builder
		quote           byte
		inWord, hereDoc bool
	)
	endWord := func() {
		if inWord {
			current.words = append(current.words, word.String())
		}
		word.Reset()
		inWord = false
	}
	endCommand := func() {
		endWord()
		if len(current.words) > 0 {
			commands, current = append(commands, current), command{}
		}
	}
	for i := 0; i < len(script); i++ {
		switch c, rest := script[i], script[i+1:]; {
		case c == escape && quote != '\'' && rest != "":
			i++
			if rest[0] != '\n' {
				word.WriteByte(rest[0])
				inWord = true
			}
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word.WriteByte(c)
		case c == '\'' || c == '"':
			quote, inWord = c, true
		case c == ' ' || c == '\t' || c == '\r':
			endWord()
		case c == '#' && !inWord:
			comment, _, _ := strings.Cut(rest, "\n")
			i += len(comment)
		case c == '\n' && hereDoc:
			i = len(script)
		case c == '|':
			endCommand()
			current.piped = script[max(i-1, 0)] != '|' && !strings.HasPrefix(rest, "|")
		case strings.IndexByte(";\n()`", c) >= 0, c == '&' && !strings.HasSuffix(word.String(), ">"):
			endCommand()
		default:
			hereDoc = hereDoc || c == '<' && strings.HasPrefix(rest, "<")
			word.WriteByte(c)
			inWord = true
		}
	}
	endCommand()
	return commands
}
