package search

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// badByte plus a byte's value stands for that byte where it does not decode.
const badByte rune = 0xDC00

func isBadByte(r rune) bool { return r&^0xFF == badByte }

func neutralBadByte(b byte) []byte { return []byte{0xED, 0xB0 | b>>6, 0x80 | b&0x3F} }

// appendNeutral appends the neutral form of data, and reports whether it has bad bytes.
func appendNeutral(out, data []byte, c *codec.Codec) (_ []byte, damaged bool) {
	out = slices.Grow(out, len(data))
	if c.Legacy() && !c.ASCIICompatible() {
		// ISO-2022-JP cannot resume after a bad byte, so these are decoded at once. None has ⟦, so each starts a marker.
		return replaceMarkers(c.AppendDecoded(out, data))
	}
	for len(data) > 0 {
		var size int
		if c.UnitSize() == 2 {
			out, size = appendUTF16(out, data, c)
		} else if size = c.FirstInvalid(data); size >= 0 {
			out = c.AppendDecoded(out, data[:size])
		} else {
			return c.AppendDecoded(out, data), damaged
		}
		data = data[size:]
		_, size = c.DecodeRune(data)
		for _, b := range data[:size] {
			out, damaged = append(out, neutralBadByte(b)...), true
		}
		data = data[size:]
	}
	return out, damaged
}

// replaceMarkers turns each ⟦E4⟧ into its bad byte, in place.
func replaceMarkers(text []byte) (out []byte, damaged bool) {
	out, rest, found := bytes.Cut(text, []byte("⟦"))
	for damaged = found; found; {
		var bad [1]byte
		_, _ = hex.Decode(bad[:], rest[:2]) // the codec wrote the digits
		var sound []byte
		sound, rest, found = bytes.Cut(rest[len("E4⟧"):], []byte("⟦"))
		out = append(append(out, neutralBadByte(bad[0])...), sound...)
	}
	return out, damaged
}

// appendUTF16 validates and decodes in one pass, up to the first bad unit, and
// returns how many bytes it took.
func appendUTF16(out, data []byte, c *codec.Codec) (_ []byte, size int) {
	bigEndian := c.BOM()[0] == 0xFE
	for size < len(data) {
		// Room for a stretch, so that the loop within needs no append.
		stretch := data[size:min(size+stretchBytes, len(data))]
		out = slices.Grow(out, len(stretch)*3/2+utf8.UTFMax)
		written, read := transcodeBMP(out[len(out):cap(out)], stretch, bigEndian)
		out, size = out[:len(out)+written], size+read
		r, n := c.DecodeRune(data[size:])
		if r == codec.Invalid {
			break
		}
		out, size = utf8.AppendRune(out, r), size+n
	}
	return out, size
}

// transcodeBMP turns UTF-16 into UTF-8, eight ASCII characters at a time. It
// stops at a surrogate, and within the last 16 bytes.
func transcodeBMP(dst, src []byte, bigEndian bool) (written, read int) {
	const beyondASCII = 0xFF80FF80FF80FF80
	le := binary.LittleEndian
	swap := func(w uint64) uint64 { return w>>8&0x00FF00FF00FF00FF | w<<8&0xFF00FF00FF00FF00 }
	narrow := func(w uint64) uint32 { w = (w | w>>8) & 0x0000FFFF0000FFFF; return uint32(w | w>>16) }
	for read+16 <= len(src) {
		from, to := (*[16]byte)(src[read:]), (*[12]byte)(dst[written:])
		low, high := le.Uint64(from[:]), le.Uint64(from[8:])
		if bigEndian {
			low, high = swap(low), swap(high)
		}
		le.PutUint32(to[:], narrow(low))
		le.PutUint32(to[4:], narrow(high))
		if (low|high)&beyondASCII == 0 {
			written, read = written+8, read+16
			continue
		}
		if ascii := bits.TrailingZeros64(low&beyondASCII) / 16; ascii > 0 {
			written, read = written+ascii, read+2*ascii
			continue
		}
		for range 4 {
			switch u := uint16(low); {
			case u < 0x80:
				dst[written] = byte(u)
				written++
			case u < 0x800:
				le.PutUint16(dst[written:], 0x80C0|u>>6|u&0x3F<<8)
				written += 2
			case u&0xF800 == 0xD800:
				return written, read
			default:
				le.PutUint32(dst[written:], 0x8080E0|uint32(u>>12|u<<2&0x3F00)|uint32(u&0x3F)<<16)
				written += 3
			}
			low, read = low>>16, read+2
		}
	}
	return written, read
}
