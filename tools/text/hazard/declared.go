package hazard

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// declarations returns those that the file's reader heeds.
func (s *source) declarations() (heeded []declared.Declaration) {
	for _, d := range declared.Find(s.Path, s.head()) {
		if !s.BOM || !d.BOMWins {
			heeded = append(heeded, d)
		}
	}
	return heeded
}

// head is bytes, or just their start where that saves decoding a large file.
func (s *source) head() []byte {
	if s.Codec.ASCIICompatible() {
		return s.bytes()
	}
	return []byte(s.text.Decode(s.text.Clip(s.text.Whole(), 4<<10)))
}

func contradictedDeclaration(s *source) []finding {
	readsOtherwise := func(declared *codec.Codec, stored []byte) bool {
		return !bytes.Equal(declared.AppendDecoded(nil, stored), s.Codec.AppendDecoded(nil, stored))
	}
	found := s.checkDeclarations(readsOtherwise)
	if found != nil && s.checkDeclarations(s.outsideComments(readsOtherwise)) == nil {
		found[0].cause += " in comments" // a cause of its own, so that the first misread string gets a note
	}
	return found
}

// Undecodable returns the hazard of a file whose bytes are not even valid in the encoding that it declares.
func Undecodable(file File, text *codec.Text) []Hazard {
	s := newSource(file, text)
	found := s.checkDeclarations(s.outsideComments(func(declared *codec.Codec, stored []byte) bool { return declared.FirstInvalid(stored) >= 0 }))
	if found == nil {
		return nil
	}
	return []Hazard{{Declaration, s.lineNumbers(found), found[0].problem}}
}

// A misreading tells whether an encoding fails on some of a file's lines.
type misreading func(declared *codec.Codec, stored []byte) bool

// outsideComments passes over the comments of a resource script. Visual Studio writes those in the
// user's language, whatever the codepage of the section that they stand in.
func (s *source) outsideComments(misreads misreading) misreading {
	if !strings.HasPrefix(s.extension, ".rc") {
		return misreads
	}
	return func(declared *codec.Codec, stored []byte) bool {
		for line := range bytes.Lines(stored) {
			if code, _, _ := bytes.Cut(line, []byte("//")); misreads(declared, line) && (bytes.Count(code, []byte(`"`))%2 == 1 || misreads(declared, code)) {
				return true
			}
		}
		return false
	}
}

// checkDeclarations finds the first declaration whose encoding misreads the bytes that it speaks for.
func (s *source) checkDeclarations(misreads misreading) []finding {
	for _, d := range s.declarations() {
		// A reader tells the byte order by itself.
		if d.Codec == nil || d.Codec == s.Codec || d.Codec.UnitSize() > 1 && d.Codec.UnitSize() == s.Codec.UnitSize() {
			continue
		}
		stored := s.stored()
		if s.Codec.ASCIICompatible() {
			stored = stored[d.Scope.Start:d.Scope.End]
		}
		if d.Codec.UnitSize() != s.Codec.UnitSize() || anyStretch(stored, func(part []byte) bool { return misreads(d.Codec, part) }) {
			return []finding{{d.Offset, d.Codec.Name(), fmt.Sprintf(
				"the file declares %s but is saved in %s, so its reader will misread it. Declare %s, or run `codepage-bridge convert --to %s` on it. "+
					"SetRule changes no bytes, so it suits only a file that is still ASCII or already %[4]s.",
				d.Label, s.Codec.Name(), s.labelInPlaceOf(d.Label), d.Codec.Name())}}
		}
	}
	return nil
}

// labelInPlaceOf spells the file's encoding for the reader of a declaration.
func (s *source) labelInPlaceOf(declared string) string {
	if s.isOneOf(pythonExtensions) {
		return pythonLabel(s.Codec)
	}
	if _, err := strconv.Atoi(declared); err == nil && s.Codec.CodePage() != 0 {
		return strconv.Itoa(s.Codec.CodePage())
	}
	return s.Codec.Name()
}

// anyStretch tests data a few whole lines at a time, so that a large file is not decoded at once.
func anyStretch(data []byte, test func([]byte) bool) bool {
	for len(data) > 0 {
		end := min(len(data), 64<<10)
		if next := bytes.IndexByte(data[end:], '\n'); next >= 0 {
			end += next + 1
		} else {
			end = len(data)
		}
		if test(data[:end]) {
			return true
		}
		data = data[end:]
	}
	return false
}
