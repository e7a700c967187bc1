package replace

import (
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A Block is whole lines that change together: one line, unless a match or its replacement has a line break.
type Block struct {
	OldLine, NewLine int // where it starts, before and after
	Old, New         string
}

// Lines returns how many lines the block counts as: those of its longer side.
func (b Block) Lines() int { return max(countLines(b.Old), countLines(b.New)) }

func countLines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(text[:len(text)-1], "\n") + 1
}

// Blocks widens changes of a view, which are in order, to the lines that they touch.
func Blocks(view string, changes []codec.Change) (blocks []Block) {
	line, counted, shift := 1, 0, 0
	for len(changes) > 0 {
		start := strings.LastIndexByte(view[:changes[0].Start], '\n') + 1
		var text strings.Builder
		done, end := start, start
		for first := true; len(changes) > 0 && (first || changes[0].Start < end || end == len(view) && !endsLine(view)); first = false {
			change := changes[0]
			text.WriteString(view[done:change.Start])
			text.WriteString(change.Text)
			done, changes = change.End, changes[1:]
			// The block ends with the change only if both sides are at the end of a line there.
			if done > start && endsLine(view[:done]) && endsLine(text.String()) {
				end = done
			} else if done >= end {
				_, rest, _ := strings.Cut(view[done:], "\n")
				end = len(view) - len(rest)
			}
		}
		text.WriteString(view[done:end])
		line, counted = line+strings.Count(view[counted:start], "\n"), start
		b := Block{line, line + shift, view[start:end], text.String()}
		blocks, shift = append(blocks, b), shift+strings.Count(b.New, "\n")-strings.Count(b.Old, "\n")
	}
	return blocks
}

func endsLine(text string) bool { return text == "" || text[len(text)-1] == '\n' }
