package codec

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// Windows-1258 has no room for most Vietnamese letters, so it spells them as a letter and a tone mark.
// People type them as one character. Like iconv, we read such a pair as that character, and write it as the pair.

const toneMarks = "\xCC\xD2\xDE\xEC\xF2"

// tones is the pairs of bytes that are one character.
type tones struct {
	letters map[code]rune
	joiner  *strings.Replacer // does to text what decoding does to bytes
}

func vietnameseTable() *table {
	t := withControls(singleByteTable(charmap.Windows1258))
	t.tones = &tones{letters: map[code]rune{}}
	var replacements []string
	for first := code('A'); first <= 0xFF; first++ {
		for _, mark := range []byte(toneMarks) {
			apart := string(charmap.Windows1258.DecodeByte(byte(first))) + string(t.single[mark])
			if joined := []rune(norm.NFC.String(apart)); len(joined) == 1 {
				t.tones.letters[first<<8|code(mark)] = joined[0]
				replacements = append(replacements, apart, string(joined))
			}
		}
	}
	t.tones.joiner = strings.NewReplacer(replacements...)
	return t
}

// tones returns nil for every encoding but Windows-1258.
func (c *Codec) tones() *tones {
	if c.page != 1258 {
		return nil
	}
	return c.table().tones
}

// decodeToned is [Codec.DecodeRune], but takes a letter together with its tone mark.
func (c *Codec) decodeToned(b []byte) (r rune, size int) {
	if len(b) >= 2 && strings.IndexByte(toneMarks, b[1]) >= 0 {
		if letter, ok := c.tones().letters[codeOf(b[:2])]; ok {
			return letter, 2
		}
	}
	return c.DecodeRune(b)
}

// appendToned is [decoder.appendUpTo] for Windows-1258, in which every byte is valid.
func (c *Codec) appendToned(dst, src []byte, limit int) ([]byte, int) {
	i := 0
	for i < limit {
		lastASCII := max(i, NextNonASCII(src[:limit], i)-1)
		r, size := c.decodeToned(src[lastASCII:])
		dst = utf8.AppendRune(append(dst, src[i:lastASCII]...), r)
		i = lastASCII + size
	}
	return dst, i
}

// join returns the changes with their text as it will read once it is saved.
func (t *tones) join(changes []Change) (joined []Change) {
	for _, change := range changes {
		joined = append(joined, Change{change.Span, t.joiner.Replace(change.Text)})
	}
	return joined
}
