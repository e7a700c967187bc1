package repair

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
)

// A line is bytes in an ASCII-compatible encoding. Its parts are apart so that indenting a line does not change its text.
type line struct {
	indent, text, trailing, ending string
	damage                         damage.Kind // by its bytes alone
}

func (l line) String() string { return l.indent + l.text + l.trailing + l.ending }

// A version is a file at one time, as lines. UTF-16, EBCDIC and the like are held as UTF-8.
type version struct {
	lines  []line
	format codec.Format // what it is in, by its BOM, its rule, or else a guess. The codec is nil if nothing fits
	report damage.Report
	ascii  bool
}

// lineCodec returns the encoding that the lines of a file in c are held in.
func lineCodec(c *codec.Codec) *codec.Codec {
	if c.ASCIICompatible() {
		return c
	}
	return codec.UTF8()
}

// parse reads a version that ought to be in the encoding own.
func (f *File) parse(data []byte, own *codec.Codec) *version {
	v := &version{format: codec.Format{Codec: own}}
	if format := f.Rule.Format(data); format.BOM {
		v.format, data = codec.Format{Codec: format.Codec, BOM: true}, data[len(format.Codec.BOM()):]
	}
	c := v.format.Codec
	switch {
	case c.ASCIICompatible():
	case c.Stateful() && utf8.Valid(data) && damage.Examine(data, v.format, true).Lines != nil:
		// Decode the ISO-2022-JP and keep the UTF-8 lines. The file then counts as UTF-8, and is re-encoded whole.
		data, v.format.Codec = c.AppendDecodedFunc(nil, data, func(dst, bad []byte) []byte { return append(dst, bad...) }), codec.UTF8()
	case !v.format.BOM && utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 && (c.UnitSize() > 1 || !codec.IsASCII(data) || !c.Stateful()):
		v.format.Codec = codec.UTF8()
	case c.FirstInvalid(data) < 0:
		data = c.AppendDecoded(nil, data)
	default:
		return &version{}
	}
	v.ascii = codec.IsASCII(data)
	malformed := !utf8.Valid(data)
	v.report = damage.Examine(data, codec.Format{Codec: lineCodec(own), BOM: v.format.BOM && c == own}, malformed)
	if v.format.BOM && c != own && !v.report.AllUTF8 {
		v.report = damage.Examine(data, codec.Format{Codec: codec.UTF8(), BOM: true}, malformed)
	}
	switch {
	case v.format.BOM:
	case v.report.AllUTF8:
		v.format.Codec = codec.UTF8()
	case v.report.Lines == nil && lineCodec(v.format.Codec).FirstInvalid(data) >= 0 && !f.Rule.KeepInvalid:
		if guess, _ := f.guess(data); guess != nil {
			v.format.Codec = guess
		}
	}
	for _, raw := range damage.SplitLines(data) {
		v.lines = append(v.lines, splitLine(string(raw)))
	}
	for _, damaged := range v.report.Lines {
		v.lines[damaged.Number-1].damage = damaged.Kind
	}
	return v
}

func splitLine(raw string) (l line) {
	body := strings.TrimSuffix(strings.TrimSuffix(raw, "\n"), "\r")
	l.text = strings.TrimLeft(body, " \t")
	l.indent, l.ending = body[:len(body)-len(l.text)], raw[len(body):]
	l.text = strings.TrimRight(l.text, " \t")
	l.trailing = body[len(l.indent)+len(l.text):]
	return l
}

// guess returns the legacy encoding that data is in beyond reasonable doubt, or nil, and all that are worth trying.
func (f *File) guess(data []byte) (sure *codec.Codec, possible []*codec.Codec) {
	votes := sniff.Votes{}
	for _, c := range f.Encodings {
		votes[c] = 100
	}
	for i, reading := range sniff.Weigh(data).Readings(votes) {
		if c := reading.Codec; c.Legacy() && c.ASCIICompatible() && !reading.Damaged {
			if possible = append(possible, c); i == 0 && reading.Confidence >= 0.9 {
				sure = c
			}
		}
	}
	return sure, possible
}

func (v *version) damaged() bool { return v.report.Lines != nil }

// isSoundIn reports whether the version is evidence that the file has been in the encoding c.
func (v *version) isSoundIn(c *codec.Codec) bool {
	return v.format.Codec == c && (!v.ascii || v.format.BOM || !c.ASCIICompatible())
}

// ending returns the line ending that all lines have, or "" if they differ, and the commonest one.
func (v *version) ending() (uniform, commonest string) {
	counts := map[string]int{}
	for _, l := range v.lines {
		if l.ending == "" {
			continue
		}
		if counts[l.ending]++; counts[l.ending] > counts[commonest] {
			commonest = l.ending
		}
	}
	if len(counts) > 1 {
		return "", commonest
	}
	return commonest, commonest
}

func (v *version) counts() map[string]int {
	counts := make(map[string]int, len(v.lines))
	for _, l := range v.lines {
		counts[l.text]++
	}
	return counts
}

// suspectWords returns the words of a line that hold a ? or anything but ASCII.
func suspectWords(text string) (words []string) {
	if !isSuspect(text) {
		return nil
	}
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return r < utf8.RuneSelf && r != '?' && !codec.IsLetter(byte(r)) }) {
		if isSuspect(word) {
			words = append(words, word)
		}
	}
	return words
}

func isSuspect(text string) bool { return strings.Contains(text, "?") || !codec.IsASCII(text) }
