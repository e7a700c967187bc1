package hazard

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// findDeclarations returns those that the file's reader heeds.
func (s *subject) findDeclarations() (heeded []declared.Declaration) {
	for _, d := range declared.Find(s.Path, s.head()) {
		if (!s.BOM || !d.BOMWins) && (!d.IsComment() || s.kind.In(pythonExtensions+" .rb .el")) {
			heeded = append(heeded, d)
		}
	}
	return heeded
}

func (s *subject) isXML() bool { return hasPrefix(bytes.TrimSpace(s.head()), "<?xml") }

// head is bytes, or just their start where that saves decoding a large file.
func (s *subject) head() []byte {
	if s.Codec.ASCIICompatible() {
		return s.bytes()
	}
	return []byte(s.text.Decode(s.text.Clip(s.text.Whole(), 4<<10)))
}

// A misreading tells whether an encoding fails on some of a file's lines.
type misreading func(declared *codec.Codec, stored []byte) bool

func failsToDecode(declared *codec.Codec, stored []byte) bool {
	return declared.FirstInvalid(stored) >= 0
}

func (s *subject) readsOtherwise(declared *codec.Codec, stored []byte) bool {
	return !bytes.Equal(declared.AppendDecoded(nil, stored), s.Codec.AppendDecoded(nil, stored))
}

func contradictedDeclaration(s *subject) []finding { return s.checkDeclarations(s.readsOtherwise) }

// contradictedCompiler finds text that the build tells its compiler to read in another encoding. Looking is slow,
// so it is only for a file's first text beyond ASCII: one that has some evidently builds.
func contradictedCompiler(s *subject) []finding {
	if s.BOM || !s.Codec.ASCIICompatible() || !s.savedIsASCII() || codec.IsASCII(s.bytes()) {
		return nil
	}
	told := s.settings().Compiler(s.Path)
	if told == nil || !s.readsOtherwise(told.Codec, s.bytes()) {
		return nil
	}
	code := s.withoutComments()
	onlyComments := !s.readsOtherwise(told.Codec, code)
	if onlyComments && !failsToDecode(told.Codec, s.bytes()) {
		return nil
	}
	return []finding{{offset: max(codec.FirstNonASCII(code), codec.FirstNonASCII(s.bytes())), doubtful: onlyComments, problem: fmt.Sprintf(
		"%s tells the compiler that the file is in %s, but it is saved in %s. To change that, %s.",
		told.Source, told.Values[0].Label, s.Codec.Name(), s.recodeAdvice(told.Codec))}}
}

// Undecodable returns the hazard of a file whose bytes are not even valid in the encoding that it declares.
func Undecodable(file Surroundings, text *codec.Text) []Hazard {
	s := newSubject(file, text)
	s.saved = s
	found := s.checkDeclarations(failsToDecode)
	if found == nil || file.accepts(Declaration) {
		return nil
	}
	return []Hazard{{Kind: Declaration, Lines: s.lineNumbers(found), Problem: found[0].problem}}
}

// checkDeclarations finds the first declaration whose encoding misreads the bytes that it speaks for.
// Comments count only where they stop the reader.
func (s *subject) checkDeclarations(misreads misreading) []finding {
	for _, d := range s.declarations() {
		// A reader tells the byte order by itself.
		if d.Codec == nil || d.Codec == s.Codec || d.Codec.UnitSize() > 1 && d.Codec.UnitSize() == s.Codec.UnitSize() {
			continue
		}
		found := finding{offset: d.Offset, cause: d.Codec.Name()}
		switch fails := s.failsIn(d); {
		case d.Codec.UnitSize() != s.Codec.UnitSize():
		case !fails(misreads, s.stored()):
			continue
		case !s.Codec.ASCIICompatible() || fails(misreads, s.withoutComments()):
		case !s.isXML() && !s.kind.In(pythonExtensions) || !fails(failsToDecode, s.stored()):
			continue
		case !s.isXML() && d.Codec == codec.UTF8(): // some versions of Python do not decode a comment in UTF-8
			found.cause, found.doubtful = "in comments", true
		}
		found.problem = fmt.Sprintf("the file declares %s but is saved in %s, so its reader will misread it. Declare %s, or %s.",
			d.Label, s.Codec.Name(), cmp.Or(d.LabelFor(codec.Format{Codec: s.Codec}), s.Codec.Name()), s.recodeAdvice(d.Codec))
		return []finding{found}
	}
	return nil
}

// failsIn returns a test of the part of some bytes that a declaration speaks for. It takes a few whole
// lines at a time, so that a large file is not decoded at once.
func (s *subject) failsIn(d declared.Declaration) func(misreading, []byte) bool {
	return func(misreads misreading, data []byte) bool {
		if s.Codec.ASCIICompatible() {
			data = data[d.Scope.Start:d.Scope.End]
		}
		for len(data) > 0 {
			end := min(len(data), 64<<10)
			rest, _, _ := bytes.Cut(data[end:], []byte("\n"))
			if misreads(d.Codec, data[:end+len(rest)]) {
				return true
			}
			data = data[end+len(rest):]
		}
		return false
	}
}
