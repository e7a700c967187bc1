package damage

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// An accident is all that a program can do to text: it reads the bytes in one encoding, saves what it got in
// another, and puts a mark, or nothing, for each character that it could not read or save.
type accident struct {
	reading
	savedAs *codec.Codec
	mark    string
	// spared, if set, has the only characters that came through. The text has passed through a page that is not known.
	spared map[rune]bool
	// coarse is set if one mark stands for a whole row of characters.
	coarse bool
	// approximates is set if it writes the nearest ASCII where there is any, as iconv's //TRANSLIT does.
	approximates bool
}

// fillers are marks that ordinary text is full of, so they show no more of a loss than no mark does.
var fillers = []string{" ", "_"}

func (a accident) fills() bool { return slices.Contains(fillers, a.mark) }

// A reading is how a program decodes.
type reading struct {
	readAs *codec.Codec
	skip   skip
	// narrow is set if its table lacks the control and private codes that Windows has.
	narrow bool
	// stripsBit is set if it clears the top bit of each byte, as Node does for 'ascii'.
	stripsBit bool
	// again, if set, is the page in which the result was misread once more.
	again *codec.Codec
	// table has the characters that it reads as others, as iconv and Java do, which follow the JIS standards and not Windows.
	table map[rune]rune
}

// A skip says how much a program passes over at a byte that it cannot read.
type skip int

const (
	skipByte     skip = iota
	skipSequence      // as much of a character as there is
	skipPair          // a lead byte and whatever follows, as Windows does: a quote, a space or a line break too
)

const unreadable = codec.Invalid

var (
	ascii, latin1, windows1252 = mustLookUp("ascii"), mustLookUp("iso-8859-1"), mustLookUp("windows-1252")
	macCyrillic                = mustLookUp("x-mac-cyrillic")
	shiftJIS, eucJP, utf16le   = mustLookUp("shift_jis"), mustLookUp("euc-jp"), mustLookUp("utf-16le")
)

// ansiPages are the encodings that programs most often assume for a file without a BOM.
var ansiPages = []*codec.Codec{
	windows1252, latin1, mustLookUp("windows-1251"), mustLookUp("windows-1250"), mustLookUp("cp437"), mustLookUp("cp850"),
	mustLookUp("cp866"), mustLookUp("gbk"), shiftJIS, mustLookUp("big5"), mustLookUp("euc-kr"),
}

func mustLookUp(label string) *codec.Codec {
	c, err := codec.Lookup(label)
	if err != nil {
		panic(err)
	}
	return c
}

// next reads one character.
func (r reading) next(data []byte) (char rune, size int) {
	if r.stripsBit {
		return rune(data[0] &^ utf8.RuneSelf), 1
	}
	char, size = r.readAs.DecodeRune(data)
	if char < 0 && r.skip == skipPair {
		if stray, ok := strayCharacter(r.readAs, data[0]); ok {
			return stray, 1
		}
	}
	lacking := r.narrow && char >= utf8.RuneSelf && unicode.In(char, unicode.Cc, unicode.Co) ||
		data[0] == 0x80 && codec.IsMultibyte(r.readAs) && (r.narrow || r.skip == skipSequence)
	if char >= 0 && !lacking {
		if spelt, ok := r.table[char]; ok {
			return spelt, size
		}
		return char, size
	}
	switch {
	case r.skip == skipSequence && r.readAs == codec.UTF8():
		for size = 1; size < len(data) && !utf8.FullRune(data[:size+1]); {
			size++
		}
		return unreadable, size
	case r.skip == skipByte || len(data) == 1 || !r.takesPair(data[0]):
	case r.skip == skipPair && r.readAs == eucJP && data[0] == 0x8F:
		return unreadable, min(3, len(data))
	case r.skip == skipPair || data[1] >= utf8.RuneSelf:
		return unreadable, 2
	}
	return unreadable, 1
}

// takesPair reports whether a program may take a byte for the first of two.
func (r reading) takesPair(b byte) bool {
	return r.readAs == eucJP || codec.IsMultibyte(r.readAs) && b != 0x80 && b != 0xFF
}

// strayCharacter returns what Windows makes of a byte that starts no character of a double-byte page.
func strayCharacter(c *codec.Codec, b byte) (_ rune, ok bool) {
	if b == 0xA0 && c == shiftJIS {
		return 0xF8F0, true
	}
	return 0x80, b == 0x80 && codec.IsMultibyte(c) && c != eucJP
}

// codeIn returns the bytes that a program saves a character as, or "" if the encoding lacks it.
func codeIn(c *codec.Codec, char rune) string {
	if char < utf8.RuneSelf || c == codec.UTF8() {
		return string(char)
	}
	if forms := c.Forms(char); forms != nil {
		return string(forms[0])
	}
	for _, b := range []byte{0x80, 0xA0} {
		if stray, ok := strayCharacter(c, b); ok && stray == char {
			return string([]byte{b})
		}
	}
	return ""
}

// A spoilt text is what an accident makes of some bytes.
type spoilt struct {
	text   string
	pieces []piece
	// Of the characters that were lost: all, and those that are neither blank nor a kind of question mark.
	lost, telling int
}

// A piece is a stretch of non-ASCII text, with any ASCII that the accident took along.
type piece struct {
	old, now codec.Span
	broken   bool // it ends in a lead byte of a double-byte page, which some programs let take the next byte
}

// spoil lets the accident befall a line in the encoding own.
func (a accident) spoil(body string, own *codec.Codec) (s spoilt) {
	data, out := []byte(body), make([]byte, 0, len(body))
	for at := 0; at < len(data); {
		if data[at] < utf8.RuneSelf && a.table[rune(data[at])] == 0 {
			out, at = append(out, data[at]), at+1
			continue
		}
		p := piece{old: codec.Span{Start: at}, now: codec.Span{Start: len(out)}}
		// A piece ends before ASCII or with its line, where both the writer and the reader are between characters.
		var read []rune
		for written := at; at == p.old.Start || at < len(data) && (at != written || data[at] >= utf8.RuneSelf && data[at-1] != '\n'); {
			char, size := a.next(data[at:])
			p.broken = char == unreadable && a.readAs != codec.UTF8() && a.takesPair(data[at]) && (size == 1 || data[at+size-1] < utf8.RuneSelf)
			read, at = append(read, char), at+size
			for written < at {
				_, size := own.DecodeRune(data[written:])
				written += size
			}
		}
		out = a.save(out, read, &s)
		p.old.End, p.now.End = at, len(out)
		s.pieces = append(s.pieces, p)
	}
	s.text = string(out)
	return s
}

// save appends the characters that were read, and counts those that are lost.
func (a accident) save(out []byte, read []rune, s *spoilt) []byte {
	if a.again != nil {
		s.lost, s.telling = s.lost+1, s.telling+1
		read = reading{readAs: a.again}.all([]byte(string(read))) // in which an unreadable character is U+FFFD
	}
	marked := false
	for _, char := range read {
		if code := a.code(char); code != "" {
			out, marked = append(out, code...), false
			continue
		}
		s.lost++
		if a.approximates {
			if near := nearestASCII(char); near != "" {
				out = append(out, near...)
				continue
			}
		}
		if !unicode.In(char, unicode.Z, unicode.Cf) && !strings.ContainsRune("？¿؟❓❔⁇", char) {
			s.telling++
		}
		if !a.coarse || !marked {
			out, marked = append(out, a.mark...), true
		}
	}
	return out
}

// spellings are for the usual characters that Unicode does not take apart.
var spellings = strings.NewReplacer(strings.Fields(`‘ '  ’ '  “ "  ” "  „ ,,  – -  — --  « <<  » >>  € EUR  © (C)  ® (R)  × x
	ß ss  æ ae  Æ AE  œ oe  Œ OE  ø o  Ø O  ł l  Ł L  đ d  Đ D  ı i`)...)

// nearestASCII returns c for č and a comma for a full-width one, or "".
func nearestASCII(char rune) string {
	near := strings.TrimRightFunc(norm.NFKD.String(spellings.Replace(string(char))), unicode.IsMark)
	if !codec.IsASCII(near) {
		return ""
	}
	return near
}

func (r reading) all(data []byte) (read []rune) {
	for len(data) > 0 {
		char, size := r.next(data)
		read, data = append(read, char), data[size:]
	}
	return read
}

// code returns the bytes that a character is saved as, or "" if it is lost.
func (a accident) code(char rune) string {
	if char == unreadable || char >= utf8.RuneSelf && (a.savedAs == ascii || a.spared != nil && !a.spared[char]) {
		return ""
	}
	return codeIn(a.savedAs, char)
}

// misreads reports whether the accident makes other text of a file in own, rather than only lose some or re-encode it.
func (a accident) misreads(own *codec.Codec) bool {
	return a.stripsBit || a.readAs != own && a.readAs.Legacy() && a.savedAs != ascii
}

// swallowedBreaks returns the indexes of the lines that the accident joins to the next.
// They are read as one text, since a bad byte may take the start of the next line too.
func (a accident) swallowedBreaks(lines []line, own *codec.Codec) map[int]bool {
	if a.skip != skipPair {
		return nil
	}
	var all strings.Builder
	for _, l := range lines {
		all.WriteString(l.body + l.ending)
	}
	text, swallowed := all.String(), map[int]bool{}
	index, done := 0, 0
	for _, p := range a.spoil(text, own).pieces {
		index += strings.Count(text[done:p.old.Start], "\n")
		for range strings.Count(text[p.old.Start:p.old.End], "\n") {
			swallowed[index] = lines[index].ending == "\n"
			index++
		}
		done = p.old.End
	}
	return swallowed
}
