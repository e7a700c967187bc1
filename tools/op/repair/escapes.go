package repair

import (
	"bytes"
	"iter"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// repairEscapes repairs the text that a file's escapes spell. A line is spelt as in the newest version that has it.
func (f *File) repairEscapes() Result {
	spelling := map[string][]byte{}
	unescape := func(data []byte) []byte {
		text, spelt := damage.Unescape(data, f.Rule), bytes.Split(data, []byte("\n"))
		for i, line := range strings.Split(string(text), "\n") {
			if spelling[line] == nil {
				spelling[line] = spelt[i]
			}
		}
		return text
	}
	shown := &File{Data: unescape(f.Data), Rule: damage.Unescaped, Named: f.Named, Ruled: f.Ruled}
	shown.Versions = func(deep bool) iter.Seq[vcs.Version] {
		return func(yield func(vcs.Version) bool) {
			for v := range f.Versions(deep) {
				v.Data = unescape(v.Data)
				if !yield(v) {
					return
				}
			}
		}
	}
	result := shown.repairBytes()
	if result.Data == nil {
		return result
	}
	var lines [][]byte
	for line := range strings.SplitSeq(string(result.Data), "\n") {
		spelt, known := spelling[line]
		if !known {
			text, _ := strings.CutPrefix(line, "\ufeff")
			encoded, err := f.Rule.Format(f.Data).Codec.Encode(line[:len(line)-len(text)] + f.Rule.Escapes.Spell(text))
			if err != nil {
				return Result{}
			}
			spelt = encoded
		}
		lines = append(lines, spelt)
	}
	result.Data = bytes.Join(lines, []byte("\n"))
	return result
}
