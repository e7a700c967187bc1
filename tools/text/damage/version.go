package damage

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/rules"
)

// A Version is a file at one time, as lines. It never changes: mending one gives another.
type Version struct {
	Format codec.Format // what it is in, by its BOM, its rule or else a sure guess. The codec is nil if it is not text
	Want   codec.Format // what it should be in
	ASCII  bool

	data    []byte
	rule    rules.Decision
	likely  []*codec.Codec // the project's encodings
	lines   []line
	misread *codec.Codec // as in Report
}

// A line is bytes in an ASCII-compatible encoding. UTF-16, EBCDIC and the like are held as UTF-8.
type line struct {
	body, ending string
	looks        Kind // by its bytes alone
	appended     bool // as UTF-16, to a file in another encoding

	mended  bool
	left    Reason
	vouched bool // a sound version has it too
	settled bool // a sound version has no such line, so older ones have nothing to say about it
}

// text leaves out the white space around a line, which editors change freely.
func (l line) text() string { return trimBlanks(l.body) }

// key is the text, or else the white space, which may be all that is left of some words.
func (l line) key() string { return cmp.Or(l.text(), l.body) }

func trimBlanks(s string) string { return strings.Trim(s, " \t") }

// heldAs returns the encoding in which the lines of a file in c are held.
func heldAs(c *codec.Codec) *codec.Codec {
	if c.ASCIICompatible() {
		return c
	}
	return codec.UTF8()
}

// Parse reads a file that should be as its BOM says, or else as its rule does. likely are the project's encodings.
func Parse(data []byte, rule rules.Decision, likely []*codec.Codec) *Version {
	v := &Version{data: data, rule: rule, likely: likely}
	format := rule.Format(data)
	return v.Wanting(codec.Format{Codec: format.Codec, BOM: format.BOM})
}

// Unescaped is the rule for what [Unescape] gives.
var Unescaped = rules.Decision{Codec: codec.UTF8()}

// Unescape returns a file line for line with its rule's escapes as characters. One that does not decode, or is wide, stays as it is.
func Unescape(data []byte, rule rules.Decision) []byte {
	c := rule.Format(data).Codec
	if !c.ASCIICompatible() || c.FirstInvalid(data) >= 0 {
		return data
	}
	return []byte(rule.Escapes.Show(decode(string(data), c)))
}

// Wanting reads the same bytes as a file that should be in the given format.
func (v *Version) Wanting(want codec.Format) *Version {
	next := &Version{Want: want, data: v.data, rule: v.rule, likely: v.likely}
	data, tail := next.unwrap()
	if next.Format.Codec == nil {
		return next
	}
	next.ASCII = codec.IsASCII(withoutLabels(data))
	next.lines = parseLines(data)
	next.examine(withoutLabels(data))
	for _, l := range parseLines(tail) {
		l.looks, l.appended = Mixed, true
		next.lines = append(next.lines, l)
	}
	return next
}

// unwrap sets the format as far as the structure of the bytes shows it, and returns them as they are held.
func (v *Version) unwrap() (data, tail []byte) {
	data, c := v.data, v.Want.Codec
	marked := v.rule.Format(data)
	if marked.BOM {
		data, c = data[len(marked.Codec.BOM()):], marked.Codec
	} else if was := v.rule.Was; was != nil && !was.ASCIICompatible() && (!utf8.Valid(data) || c.IsBinary(data)) {
		c = was
	}
	v.Format = codec.Format{Codec: c, BOM: marked.BOM}
	plainUTF8 := !marked.BOM && utf8.Valid(data) && bytes.IndexByte(data, 0) < 0
	switch {
	case c.ASCIICompatible() && c.IsBinary(data):
		if head, tail, ok := cutUTF16Tail(data); ok {
			return head, tail
		}
		if !v.rule.Exact {
			v.Format.Codec = nil
		}
	case c.ASCIICompatible():
	case c.Stateful() && plainUTF8 && codec.IsASCII(data), !plainUTF8 && c.FirstInvalid(data) < 0:
		data = c.AppendDecoded(nil, data)
	case plainUTF8:
		// Lines in ISO-2022-JP may stand beside those in UTF-8. Such a file is re-encoded whole.
		if c.Stateful() {
			data = c.AppendDecodedFunc(nil, data, func(dst, bad []byte) []byte { return append(dst, bad...) })
		}
		v.Format.Codec = codec.UTF8()
	default:
		v.Format.Codec = nil
	}
	return data, nil
}

// examine marks the lines that look damaged, and corrects the format of a file that is wholly in another encoding.
func (v *Version) examine(data []byte) {
	malformed := !utf8.Valid(data)
	report := Examine(data, codec.Format{Codec: v.own(), BOM: v.Format.BOM && v.Format == v.Want}, malformed)
	if v.Format.BOM && v.Format.Codec != v.Want.Codec && !report.AllUTF8 {
		report = Examine(data, codec.Format{Codec: codec.UTF8(), BOM: true}, malformed)
	}
	v.misread = report.Misread
	for _, damaged := range report.Lines {
		v.lines[damaged.Number-1].looks = damaged.Kind
	}
	switch {
	case v.Format.BOM:
	case report.AllUTF8:
		v.Format.Codec = codec.UTF8()
	case report.Lines == nil && !v.rule.KeepInvalid && heldAs(v.Format.Codec).FirstInvalid(data) >= 0:
		if sure, _ := v.guess(data); sure != nil {
			v.Format.Codec = sure
		}
	}
}

// guess returns the legacy encoding that data is in beyond reasonable doubt, or nil, and all that are worth trying.
func (v *Version) guess(data []byte) (sure *codec.Codec, possible []*codec.Codec) {
	if was := v.rule.Was; was != nil && was.Legacy() && was.ASCIICompatible() && was.FirstInvalid(data) < 0 {
		return was, []*codec.Codec{was}
	}
	const projectVotes, leastConfidence, mostTried = 100, 0.9, 3
	votes := sniff.Votes{}
	for _, c := range v.likely {
		votes[c] = projectVotes
	}
	for i, reading := range sniff.Weigh(data).Readings(votes) {
		if c := reading.Codec; c.Legacy() && c.ASCIICompatible() && !reading.Damaged && len(possible) < mostTried {
			possible = append(possible, c)
			if i == 0 && reading.Confidence >= leastConfidence {
				sure = c
			}
		}
	}
	return sure, possible
}

func parseLines(data []byte) []line {
	var lines []line
	for _, raw := range splitLines(data) {
		text := string(raw)
		body := strings.TrimRight(strings.TrimSuffix(text, "\n"), "\r")
		lines = append(lines, line{body: body, ending: text[len(body):], settled: isLabelled(raw)})
	}
	return lines
}

// own returns the encoding that the lines should be in.
func (v *Version) own() *codec.Codec { return heldAs(v.Want.Codec) }

// LooksDamaged reports whether the bytes alone show damage.
func (v *Version) LooksDamaged() bool {
	return slices.ContainsFunc(v.lines, func(l line) bool { return l.looks != "" && !l.mended })
}

// Suspect returns the texts of the lines that look damaged, and of which an older version may still tell.
func (v *Version) Suspect() (texts []string) {
	for _, l := range v.lines {
		if !l.mended && !l.settled && (l.looks != "" || looksLost(l.body)) {
			texts = append(texts, l.text())
		}
	}
	return texts
}

// counts tells how often each key occurs.
func (v *Version) counts() map[string]int {
	counts := make(map[string]int, len(v.lines))
	for _, l := range v.lines {
		counts[l.key()]++
	}
	return counts
}

// convertedTo returns the version as convert would have made it. Lines that the encoding cannot hold stay as they are.
func (v *Version) convertedTo(c *codec.Codec) *Version {
	next := *v
	next.Format.Codec, next.lines = c, slices.Clone(v.lines)
	for i, l := range v.lines {
		if body, ok := transcode(l.body, heldAs(v.Format.Codec), heldAs(c)); ok {
			next.lines[i].body = body
		}
	}
	return &next
}

func transcode(raw string, from, to *codec.Codec) (_ string, ok bool) {
	if from == to || codec.IsASCII(raw) {
		return raw, true
	}
	data, err := to.Encode(decode(raw, from))
	return string(data), err == nil && isValid(raw, from)
}

func decode(raw string, c *codec.Codec) string { return string(c.AppendDecoded(nil, []byte(raw))) }

func isValid(raw string, c *codec.Codec) bool { return c.FirstInvalid([]byte(raw)) < 0 }

// HasUTF16Tail reports whether data is text to which UTF-16 was appended, as Windows PowerShell's >> does.
func HasUTF16Tail(data []byte) bool {
	_, _, ok := cutUTF16Tail(data)
	return ok
}

// cutUTF16Tail returns the text before the UTF-16, and the rest as UTF-8. ASCII may have been appended after it.
func cutUTF16Tail(data []byte) (head, tail []byte, ok bool) {
	first, end := bytes.IndexByte(data, 0), bytes.LastIndex(data, []byte("\n\x00"))+2
	if first < 2 || end <= first {
		return nil, nil, false
	}
	// The first NUL belongs to the first ASCII character. Before it on its line is other UTF-16, or the end of a line without a break.
	start := bytes.LastIndexByte(data[:first-1], '\n') + 1
	lead := data[start : first-1]
	if bom := bytes.Index(lead, []byte("\xff\xfe")); bom >= 0 {
		start += bom
	} else if len(lead)%2 == 1 || !readsAsWide(lead) {
		start = first - 1
	}
	wide := data[start:end]
	text := strings.ReplaceAll(decode(string(wide), utf16le), "\ufeff", "")
	ok = start > 0 && utf16le.FirstInvalid(wide) < 0 && !hasControls(text) && codec.IsASCII(data[end:]) && !hasControls(string(data[end:]))
	return data[:start], append([]byte(text), data[end:]...), ok
}

// readsAsWide tells UTF-16 without any ASCII character from the ordinary end of a line.
func readsAsWide(data []byte) bool {
	isPlain := codec.IsASCII(data) && !hasControls(string(data))
	return !isPlain && !strings.ContainsFunc(decode(string(data), utf16le), func(r rune) bool { return !isCommon(r) })
}

func hasControls(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\v\f\r\x1a\x1b", r) })
}
