package sniff

import (
	"bytes"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// ISO-2022-JP and EBCDIC do not keep ASCII's bytes for ASCII, so their words cannot be found as
// other encodings' are. They are recognised by their structure instead.

// Foreign reports whether data looks like ISO-2022-JP or EBCDIC. It is quick. Call it before taking
// a file for plain ASCII, as ISO-2022-JP would be, or for binary, as EBCDIC may be.
func Foreign(data []byte) bool { return looksLikeISO2022(data) || looksLikeEBCDIC(data) }

var iso2022Encodings = listed([]row{{"iso-2022-jp", 0, "ja"}, {"cp50221", 3, "ja"}})

// looksLikeISO2022 asks for 7-bit text with a switch to Japanese, and a character after that.
func looksLikeISO2022(data []byte) bool {
	at := firstJapanese(data)
	if at < 0 || !codec.IsASCII(data) || codec.UTF8().IsBinary(data) {
		return false
	}
	r, _ := mustLookup("cp50221").DecodeRune(data[at:])
	return r >= utf8.RuneSelf
}

// firstJapanese returns the offset of the first switch to kanji or katakana, or -1.
func firstJapanese(data []byte) int {
	for at := 0; ; at++ {
		next := bytes.IndexByte(data[at:], 0x1B)
		if next < 0 {
			return -1
		}
		at += next
		if after := string(data[at+1 : min(at+3, len(data))]); after == "$B" || after == "$@" || after == "(I" {
			return at
		}
	}
}

func weighISO2022(data []byte) *Evidence {
	start := bytes.LastIndexAny(data[:firstJapanese(data)], "\r\n") + 1
	start = max(start, firstJapanese(data)-maxLineBytes/3)
	line, _, _ := bytes.Cut(data[start:min(start+maxLineBytes, len(data))], []byte("\n"))
	e := &Evidence{noise: math.MaxFloat32, line: bytes.Clone(line)}
	for _, candidate := range iso2022Encodings() {
		o := option{encoding: candidate, damaged: candidate.codec.FirstInvalid(data) >= 0}
		if o.damaged {
			o.cost = beyondNeighbours
		}
		e.options = append(e.options, o)
	}
	// Where both decode a file, they differ only in which of two look-alikes six symbols are.
	if e.options[0].damaged != e.options[1].damaged {
		e.options[1].text = 1
	}
	return e
}

// LooksLikeData recognises the binary files that have no NUL.
func LooksLikeData(data []byte) bool {
	head := data[:min(len(data), 1024)]
	controls := 0
	for _, b := range head {
		if b < ' ' && !strings.ContainsRune("\x00\t\n\v\f\r\b\x1a\x1b", rune(b)) {
			controls++
		}
	}
	return controls > 2+len(head)/32
}
