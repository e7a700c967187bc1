// Package merge merges three versions of a file that need not be in one encoding, for git.
//
// Each side is read (sides.go) and brought to the encoding of the file's rule, with its declarations as convert
// would write them. Git then merges the lines, so the conflicts are those that the text has.
package merge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

// Merge returns the merged file, which has git's conflict markers if it is not clean, or why there is none.
func Merge(ctx context.Context, path string, rule rules.Decision, base, ours, theirs []byte) (merged []byte, clean bool, err error) {
	sides := []*side{{name: "the base", data: base}, {name: "our side", data: ours}, {name: "their side", data: theirs}}
	ruled, other := sides[1], sides[2] // the rule is that of one side's branch
	if converted, ok := incomingConversion(ctx, path, rule); ok {
		rule, ruled, other = converted, other, ruled
	}
	if git.StoresAsUTF8(ctx, path) || needsNoDecoding(rule, base, ours, theirs) {
		return git.MergeLines(ctx, base, ours, theirs)
	}
	if slices.ContainsFunc(sides, func(s *side) bool { return s.isBinary(rule) }) {
		return nil, false, errors.New("it is a binary file.")
	}
	err = decide(rule, sides, ruled)
	if err != nil && rule.File == "" {
		return nil, false, fmt.Errorf("%w This branch has no %s file. Abort, and rebase it onto one that has.", err, rules.FileName)
	}
	if err != nil {
		return nil, false, err
	}
	to := resultFormat(rule, sides[0], ruled, other)
	// Git needs its lines and markers in ASCII. Where it can have them in the file's own bytes, those stay the same.
	working := to.Codec
	if !working.ASCIICompatible() {
		working = codec.UTF8()
	}
	var lines [3][]byte
	for i, s := range sides {
		if lines[i], err = s.in(working, rule.Path, to); err != nil {
			return nil, false, err
		}
	}
	if merged, clean, err = git.MergeLines(ctx, lines[0], lines[1], lines[2]); err != nil {
		return nil, false, err
	}
	if rule.BOM == rules.BOMYes && codec.IsASCII(ruled.data) && !codec.IsASCII(merged) && !hazard.HarmedByBOM(rule.Path, merged) {
		to.BOM = true
	}
	if working != to.Codec {
		if merged, err = to.Codec.Encode(string(merged)); err != nil {
			return nil, false, fmt.Errorf("%w.", err)
		}
	}
	if to.BOM {
		merged = slices.Concat(to.Codec.BOM(), merged)
	}
	return merged, clean, nil
}

// needsNoDecoding reports a text that does not fit its rule, and that no side has converted. Git's own merge is all that it can have.
func needsNoDecoding(rule rules.Decision, base, ours, theirs []byte) bool {
	c := rule.Format(ours).Codec
	isOther := func(data []byte) bool { return c.IsBinary(data) || !codec.IsASCII(data) && utf8.Valid(data) }
	return rule.Was == nil && c.ASCIICompatible() && (c.FirstInvalid(ours) >= 0 || c.FirstInvalid(base) >= 0) &&
		!slices.ContainsFunc([][]byte{base, ours, theirs}, isOther)
}

// resultFormat is the rule's, or what its side's BOM says. A BOM is merged like a line.
func resultFormat(rule rules.Decision, base, ruled, other *side) codec.Format {
	if base.format == ruled.format && other.format.Codec == ruled.format.Codec && ruled.format.Codec == rule.Format(ruled.data).Codec {
		return other.format
	}
	if ruled.format.BOM || ruled.format.Codec == rule.Codec {
		return ruled.format
	}
	return rule.NewFormat()
}

// in returns a side's text, without a BOM, in the encoding that the lines are merged in.
func (s *side) in(working *codec.Codec, name string, to codec.Format) ([]byte, error) {
	body := s.body()
	if s.format.Codec == to.Codec && working == to.Codec {
		return body, nil
	}
	text := s.format.Codec.AppendDecoded(nil, body)
	if s.format.Codec != to.Codec {
		changes, _ := declared.Relabel(name, text, s.format.Codec, to)
		text = declared.Apply(text, changes)
	}
	data, err := working.Encode(string(text))
	if err != nil {
		return nil, fmt.Errorf("in %s, %w.", s.name, err)
	}
	return data, nil
}

func (s *side) body() []byte {
	if s.format.BOM {
		return bytes.TrimPrefix(s.data, s.format.Codec.BOM())
	}
	return s.data
}
