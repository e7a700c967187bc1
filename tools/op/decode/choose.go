package decode

import (
	"bytes"
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

// What counts for an encoding besides how well the text reads in it, in the sniffer's bits.
const (
	ruleBits     = 12 // the line belongs to a file with that rule
	nearbyBits   = 5  // such a file is named next to the line
	namedBits    = 5  // or in the command
	previousBits = 5  // the last line that was not ASCII had it
	streakBits   = 8  // so had the last longStreak lines that were not UTF-8
	soundBits    = 8  // for UTF-8 if the whole line is valid; against it, for one word of a line that is not
)

const longStreak = 3

// A chooser decodes lines, and remembers what the last one was in.
type chooser struct {
	project  *project
	previous *codec.Codec
	streak   streak
	owner    content // of the file that a line belongs to
	named    [maxConsulted]content

	// Reused from line to line.
	parts  []part
	legacy []byte
}

// A streak is the latest lines that had the same best fit.
type streak struct {
	codec  *codec.Codec
	length int
	side   side // of the last of them
}

// A part of a line is either left as UTF-8 or decoded with the line's codepage.
type part struct {
	end    int
	isUTF8 bool
}

// appendText decodes a line, or a piece of one.
func (c *chooser) appendText(dst, text []byte, from *origin) []byte {
	if isPlain(text) {
		return append(dst, text...)
	}
	sound := utf8.Valid(text)
	whole := c.wholeCodec(text, from, sound)
	if whole == nil {
		return c.appendParts(dst, text, from, sound)
	}
	c.previous = whole
	if whole.EBCDIC() { // the tool that printed it has added a line break of its own
		body := bytes.TrimSuffix(text, []byte("\n"))
		return append(whole.AppendDecoded(dst, body), text[len(body):]...)
	}
	return appendIn(dst, whole, text)
}

// wholeCodec returns the encoding of all of the text if that takes no guess, or nil.
func (c *chooser) wholeCodec(text []byte, from *origin, sound bool) *codec.Codec {
	rule, pages := from.rule(), c.project.codecs
	switch {
	case codec.IsASCII(text):
		return cmp.Or(c.shiftedCodec(text, from), codec.UTF8())
	case rule == codec.UTF8() && c.predatesConversion(text, from, sound):
		return from.file.was
	case rule != nil && isCodepage(rule) && fits(rule, text):
		if !sound && (from.tie == inHunk || !mayHoldUTF8(text, rule)) {
			return rule
		}
		if stored := c.storedAs(text, from.file, sound); stored != nil {
			return stored
		}
	case !sound && rule == nil && c.streak.length >= longStreak && len(pages) == 1 && pages[0] == c.streak.codec &&
		!mayHoldUTF8(text, pages[0]):
		return pages[0]
	case !sound && bytes.Count(text, []byte{0x40}) > bytes.Count(text, []byte{' '}): // EBCDIC's space
		if rule != nil && rule.EBCDIC() {
			return rule
		}
		return cmp.Or(c.project.candidates((*codec.Codec).EBCDIC)...)
	}
	if sound && (rule == codec.UTF8() || isSurelyUTF8(text)) {
		return codec.UTF8()
	}
	return nil
}

// predatesConversion reports whether a line of a file that is UTF-8 today is in the codepage that its rule remembers.
func (c *chooser) predatesConversion(text []byte, from *origin, sound bool) bool {
	was := from.file.was
	switch {
	case was == nil || !isCodepage(was) || !fits(was, text):
		return false
	case !sound:
		return from.tie == inHunk || !mayHoldUTF8(text, was)
	case isSurelyUTF8(text):
		return false
	}
	// It is valid either way, as GBK 目录 is. The file may still have the line.
	today, line := c.owner.of(from.file).data, bytes.TrimSpace(withoutColours(text))
	if bytes.Contains(today, line) {
		return false
	}
	return bytes.Contains(today, was.AppendDecoded(nil, line)) || !sniff.ReadsBetterAsUTF8(line, was)
}

// shiftedCodec returns the encoding of ASCII that has ISO-2022-JP's escapes, or nil if they are to stay.
func (c *chooser) shiftedCodec(text []byte, from *origin) *codec.Codec {
	rule := from.rule()
	if rule == nil {
		return c.project.stateful()
	}
	if rule.Stateful() {
		return rule
	}
	// It is an old version of the file, unless the file has the same escapes today.
	jis, _ := codec.Lookup("iso-2022-jp") // which is built in
	text = bytes.TrimRight(withoutColours(text), "\r\n")
	if bytes.Contains(c.owner.of(from.file).data, text) || !fits(jis, text) {
		return nil
	}
	return jis
}

// rule returns the encoding that decides a line, or nil.
func (o *origin) rule() *codec.Codec {
	if o.file == nil || o.tie == nearby {
		return nil
	}
	return o.file.codec
}

// appendParts leaves the parts of a line that read best as UTF-8, and decodes the rest with one codepage.
func (c *chooser) appendParts(dst, text []byte, from *origin, sound bool) []byte {
	c.parts, c.legacy = c.parts[:0], c.legacy[:0]
	bonus, binary := float32(0), isBinary(text)
	if sound {
		bonus = soundBits
	} else if !hasQuote(text) {
		bonus = -soundBits
	}
	for start := 0; start < len(text); {
		end := start + partLength(text[start:], sound)
		piece := text[start:end]
		isUTF8 := codec.IsASCII(piece) || startsWithQuote(piece) ||
			(sound || !binary) && utf8.Valid(piece) && c.readsAsUTF8(piece, from, bonus)
		if !isUTF8 {
			c.legacy = append(append(c.legacy, piece...), ' ')
		}
		c.parts, start = append(c.parts, part{end, isUTF8}), end
	}
	chosen := codec.UTF8()
	if len(c.legacy) > 0 {
		chosen = c.bestFit(c.legacy, from, binary)
		if chosen != c.streak.codec {
			c.streak.length = 0
		}
		c.streak = streak{chosen, c.streak.length + 1, from.side}
	}
	c.previous = chosen
	start := 0
	for _, p := range c.parts {
		if p.isUTF8 {
			dst = append(dst, text[start:p.end]...)
		} else {
			dst = chosen.AppendDecoded(dst, text[start:p.end])
		}
		start = p.end
	}
	return dst
}

// readsAsUTF8 decides for valid UTF-8, which legacy text can be by chance: GBK 目录 is also Ŀ¼.
func (c *chooser) readsAsUTF8(text []byte, from *origin, bonus float32) bool {
	rivals := c.project.candidates(func(rival *codec.Codec) bool {
		rule := from.rule()
		return isCodepage(rival) && (rule == nil || !isCodepage(rule) || rival == rule) && fits(rival, text)
	})
	if bonus >= 0 && (isSurelyUTF8(text) || isLatin1OrCyrillic(text) && !slices.ContainsFunc(rivals, codec.IsMultibyte)) {
		return true
	}
	return c.cheapest(text, slices.Insert(rivals, 0, codec.UTF8()), from, bonus) == codec.UTF8()
}

// bestFit chooses the encoding for text that is not to stay as it is. UTF-8 shows its bad bytes as markers.
func (c *chooser) bestFit(text []byte, from *origin, binary bool) *codec.Codec {
	if rule := from.rule(); rule != nil && isCodepage(rule) && fits(rule, text) {
		return rule
	}
	// A file's history may be in another encoding than its rule. A few lines settle that for a hunk.
	if s := c.streak; from.tie == inHunk && s.side == from.side && s.length >= longStreak && fits(s.codec, text) {
		return s.codec
	}
	rivals := c.project.candidates(isCodepage)
	if len(rivals) == 0 || !utf8.Valid(text) && isMostlyUTF8(text) { // as after head -c
		rivals = append(rivals, codec.UTF8())
	}
	if binary { // not worth the time
		return rivals[0]
	}
	return c.cheapest(text, rivals, from, 0)
}

func (c *chooser) cheapest(text []byte, rivals []*codec.Codec, from *origin, utf8Bonus float32) *codec.Codec {
	if len(rivals) == 1 {
		return rivals[0]
	}
	if rule := c.quotedFrom(text); from.rule() == nil && slices.Contains(rivals, rule) {
		return rule
	}
	costs := sniff.Costs(text, rivals)
	for i, rival := range rivals {
		switch {
		case rival == from.rule():
			costs[i] -= ruleBits
		case from.file != nil && rival == from.file.codec:
			costs[i] -= nearbyBits
		case slices.ContainsFunc(c.project.named, func(f *ruledPath) bool { return f.codec == rival }):
			costs[i] -= namedBits
		}
		if rival == c.previous {
			costs[i] -= previousBits
		}
		if rival == c.streak.codec && c.streak.length >= longStreak && !utf8.Valid(text) {
			costs[i] -= streakBits
		}
		if rival == codec.UTF8() {
			costs[i] -= utf8Bonus
		}
	}
	return rivals[slices.Index(costs, slices.Min(costs))]
}

// wholeCharacters returns the length of text less a character at its end that is still arriving.
func (c *chooser) wholeCharacters(text []byte, from *origin) int {
	if len(text) == 1 && text[0] >= 0xFE { // half of a BOM
		return 0
	}
	asUTF8, rule := wholeIn(codec.UTF8(), text), from.rule()
	if utf8.Valid(text[:asUTF8]) || bytes.HasSuffix(text, quotePrefix) {
		return asUTF8
	}
	for _, rival := range c.project.candidates(isCodepage) {
		end := wholeIn(rival, text)
		if end < len(text) && (rival == rule || c.bestFit(text[:end], from, isBinary(text)) == rival) {
			return end
		}
	}
	return len(text)
}
