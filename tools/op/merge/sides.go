package merge

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// A side is one version of the file.
type side struct {
	name   string
	data   []byte
	valid  []*codec.Codec // the encodings that it may be in, the rule's first
	format codec.Format   // once that is known
}

func (s *side) isBinary(rule rules.Decision) bool {
	return !rule.Exact && rule.Format(s.data).Codec.IsBinary(s.data) && (rule.Was == nil || rule.Was.IsBinary(s.data))
}

// decide finds the encoding of each side. It is the rule's, the one before a conversion, or UTF-8, which a branch
// that is not yet converted meets when it picks a commit from one that is.
func decide(rule rules.Decision, sides []*side, ruled *side) error {
	candidates := slices.DeleteFunc([]*codec.Codec{rule.Codec, rule.Was}, func(c *codec.Codec) bool { return c == nil })
	if !slices.Contains(candidates, codec.UTF8()) {
		candidates = append(candidates, codec.UTF8())
	}
	for _, s := range sides {
		if !s.narrow(rule, candidates) {
			return fmt.Errorf("%s does not decode as %s.", s.name, names(candidates))
		}
		if len(s.valid) == 1 || s == ruled && s.valid[0] == rule.Codec {
			s.format.Codec = s.valid[0]
		}
	}
	for range 2 { // one side may settle the next
		for _, s := range sides {
			s.settleBy(sides)
		}
	}
	for _, s := range sides {
		if s.format.Codec == nil && !s.settleAlone(rule) {
			return fmt.Errorf("%s reads as %s alike, and no other side tells which it is.", s.name, names(s.valid))
		}
	}
	return nil
}

func names(codecs []*codec.Codec) string {
	var all []string
	for _, c := range codecs {
		all = append(all, c.Name())
	}
	return strings.Join(all, " or ")
}

// narrow finds the encodings that the side is valid in, and reports whether there is one.
func (s *side) narrow(rule rules.Decision, candidates []*codec.Codec) bool {
	if format := rule.Format(s.data); format.BOM {
		s.format.BOM, candidates = true, []*codec.Codec{format.Codec}
	}
	for _, c := range candidates {
		if c.FirstInvalid(s.data) < 0 {
			s.valid = append(s.valid, c)
		}
	}
	if len(s.valid) > 1 && !slices.ContainsFunc(s.valid, s.readsOtherwise) {
		s.valid = s.valid[:1]
		// Only its declaration can date a side that is ASCII.
		found := declared.Find(rule.Path, s.data)
		if rule.Was != nil && found != nil && found[0].Codec == rule.Was && found[0].Scope.Start == 0 {
			s.valid[0] = rule.Was
		}
	}
	return s.valid != nil
}

func (s *side) readsOtherwise(c *codec.Codec) bool {
	return !bytes.Equal(c.AppendDecoded(nil, s.data), s.valid[0].AppendDecoded(nil, s.data))
}

// settleBy takes the one encoding in which the side shares text with a side that is known.
func (s *side) settleBy(sides []*side) {
	if s.format.Codec != nil {
		return
	}
	known := map[string]bool{}
	for _, other := range sides {
		if other.format.Codec != nil {
			for _, word := range words(other.format.Codec, other.body()) {
				known[word] = true
			}
		}
	}
	sharing := slices.DeleteFunc(slices.Clone(s.valid), func(c *codec.Codec) bool {
		return !slices.ContainsFunc(words(c, s.data), func(word string) bool { return known[word] })
	})
	if len(sharing) == 1 {
		s.format.Codec = sharing[0]
	}
}

// words returns the runs of characters beyond ASCII.
func words(c *codec.Codec, data []byte) []string {
	return strings.FieldsFunc(string(c.AppendDecoded(nil, data)), func(r rune) bool { return r < 0x80 })
}

// settleAlone is for a side that is valid UTF-8, and valid in a codepage too. It follows the tools: such a file is
// UTF-8 if it plainly reads better so, and else what its rule says, unless the rule names two encodings.
func (s *side) settleAlone(rule rules.Decision) bool {
	legacy := slices.DeleteFunc(slices.Clone(s.valid), func(c *codec.Codec) bool { return c == codec.UTF8() })
	switch {
	case len(legacy) > 1:
	case sniff.ReadsBetterAsUTF8(s.data, legacy[0]):
		s.format.Codec = codec.UTF8()
	case rule.Was == nil:
		s.format.Codec = rule.Codec
	}
	return s.format.Codec != nil
}
