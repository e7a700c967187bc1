package tools

import (
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/ledger"
)

// staleness says why an earlier Read no longer counts, or is empty.
func (d *document) staleness(state ledger.State) string {
	switch state {
	case ledger.Changed:
		return d.name + " has changed on disk since it was read. "
	case ledger.Recoded:
		return fmt.Sprintf("%s was read under another rule, and now decodes as %s. ", d.name, d.text.Format().Codec.Name())
	}
	return ""
}

// readsFor spells out the Read calls that would show the gaps.
func readsFor(text *codec.Text, gaps ledger.Spans) string {
	const mostListed = 8
	if len(gaps) > mostListed {
		gaps = ledger.Spans{{Start: gaps[0].Start, End: gaps[len(gaps)-1].End}}
	}
	calls := make([]string, len(gaps))
	for i, gap := range gaps {
		first, column := text.Position(gap.Start)
		calls[i] = fmt.Sprintf("offset=%d limit=%d", first, text.LineAt(gap.End-1)-first+1)
		if column > 1 {
			calls[i] += fmt.Sprintf(" column=%d", column)
		}
	}
	return "Read it with " + strings.Join(calls, ", and with ")
}
