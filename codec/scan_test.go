package codec

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

// The loops that take many bytes at a time must find an odd one wherever it stands.

func TestFirstInvalidUTF8AgreesWithTheStandardLibrary(t *testing.T) {
	edges := []byte{0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xE1, 0xED, 0xEF, 0xF0, 0xF4, 0xF5}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		data := bytes.Repeat([]byte([]string{"aaaa", "a中", "é😀"}[random.IntN(3)]), 10+random.IntN(20))
		for at, n := random.IntN(len(data)), random.IntN(5); at < len(data) && n > 0; at, n = at+1, n-1 {
			data[at] = edges[random.IntN(len(edges))]
		}
		want := len(data)
		for !utf8.Valid(data[:want]) {
			want--
		}
		if want == len(data) {
			want = -1
		}
		if got := UTF8().FirstInvalid(data); got != want {
			t.Fatalf("%q: got %d, want %d", data, got, want)
		}
	}
}

func TestEveryCharacterIsValidUTF8(t *testing.T) {
	var all []byte
	for r := range utf8.MaxRune + 1 {
		all = utf8.AppendRune(all, r)
	}
	// A false alarm of the vector code would only cost time, so it is asked by itself too.
	if at, skipped := UTF8().FirstInvalid(all), skipValidUTF8(all); at >= 0 || skipped > 0 && skipped < len(all)-64 {
		t.Errorf("first invalid at %d; skipped %d of %d bytes", at, skipped, len(all))
	}
}

func TestWideScansStopAtEveryPosition(t *testing.T) {
	for _, c := range []*Codec{utf16LE, utf16BE, utf32LE, utf32BE} {
		order := map[bool]binary.ByteOrder{false: binary.LittleEndian, true: binary.BigEndian}[c.bigEndian]
		for _, odd := range []rune{0, 1, 0x7F, 0x80, 0x100, 0x4100, 0xDC00} {
			for at := 1; at < 20; at++ {
				runes := slices.Insert([]rune(strings.Repeat("abcde", 4)), at, odd)
				var data []byte
				for _, r := range runes {
					data, _ = binary.Append(data, order, map[int]any{2: uint16(r), 4: uint32(r)}[c.unit])
				}
				wantInvalid := -1
				if utf16.IsSurrogate(odd) {
					wantInvalid = at * c.unit
				} else if got := string(c.AppendDecoded(nil, data)); got != string(runes) {
					t.Errorf("%s: got %q, want %q", c.Name(), got, string(runes))
				}
				if c.FirstInvalid(data) != wantInvalid || c.IsBinary(data) != (odd == 0) {
					t.Errorf("%s, %U at %d: first invalid %d, binary %v", c.Name(), odd, at, c.FirstInvalid(data), c.IsBinary(data))
				}
			}
		}
	}
}

func TestCountCRLF(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for size := range 300 {
		data := make([]byte, size)
		for i := range data {
			data[i] = "\r\r\n\n\x0c\x8d\x8a"[random.IntN(7)]
		}
		if got, want := countCRLF(data), bytes.Count(data, []byte("\r\n")); got != want {
			t.Errorf("%q: got %d, want %d", data, got, want)
		}
	}
}

func TestIndexCR(t *testing.T) {
	for at := range 21 {
		data := slices.Insert(bytes.Repeat([]byte("\x0c\x8d\x0e\n"), 5), at, '\r', '\x0c', '\r')
		if got, none := indexCR(data), indexCR(data[:at]); got != at || none != -1 {
			t.Errorf("CR at %d: got %d, and %d before it", at, got, none)
		}
	}
}
