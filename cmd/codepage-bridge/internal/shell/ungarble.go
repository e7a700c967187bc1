package shell

import (
	"context"
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/tools/op/ungarble"
)

// ungarbled returns the real text of the output, as far as that can be told, for a shell that has no filter.
func (h Hook) ungarbled(ctx context.Context) string {
	if h.Action == agent.RunsBash && h.filtering() {
		return h.Output
	}
	var commands []ungarble.Command
	for _, c := range split(h.Command, h.Action) {
		c = c.unwrapped()
		if c.decodes() {
			return h.Output
		}
		commands = append(commands, ungarble.Command{Program: c.program(), Arguments: c.words[1:]})
	}
	return h.Workspace.Ungarble(ctx, h.Dir, commands, h.Output)
}

// unwrapped drops a command's redirections, and the `$name =` by which PowerShell keeps its output.
func (c command) unwrapped() command {
	words := c.words
	if len(words) > 2 && words[1] == "=" {
		words = words[2:]
	}
	c.words = []string{words[0]}
	for i := 1; i < len(words); i++ {
		switch operator := strings.TrimLeft(words[i], "12*&"); {
		case operator == ">" || operator == ">>":
			i++
		case !strings.HasPrefix(operator, ">"):
			c.words = append(c.words, words[i])
		}
	}
	return c
}

// corrections lists the lines that were mended, for a client that lets no hook replace the output.
func corrections(garbled, real string) string {
	room := 7000 // a hook's text is cut at 10,000, and the notice needs some
	wasShown := map[string]bool{}
	for line := range strings.SplitSeq(garbled, "\n") {
		wasShown[line] = true
	}
	var listed strings.Builder
	left := 0
	for line := range strings.SplitSeq(real, "\n") {
		if wasShown[line] {
			continue
		}
		room -= len(line) + 1
		if room < 0 {
			left++
		} else {
			listed.WriteString("\n" + strings.TrimRight(line, "\r"))
		}
	}
	if left > 0 {
		fmt.Fprintf(&listed, "\n… and %d more. The Read tool shows any file's real text.", left)
	}
	if listed.Len() == 0 {
		return ""
	}
	return "The shell garbled lines of this output. In order, they really read:" + listed.String()
}
