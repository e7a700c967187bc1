package suggest

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// File is what the survey keeps of one text file.
type File struct {
	Path   string
	Ending codec.Ending // on disk, unless the caller knows better, as from git
	kind   kind
	bom    *codec.Codec
	used   sniff.ByteSet

	alone    []sniff.Reading // without regard to its neighbours, best first; none for ASCII
	evidence *sniff.Evidence // nil if neighbours cannot change the readings

	declared *codec.Codec // named by the file's own header
	hint     *declared.Setting
	hintFits bool // the hinted encoding decodes the file
	compiler declared.Tools

	recognised bool // by the tree's vocabulary
	isData     bool // binary, but for the lack of a NUL
	garbled    bool // UTF-8 with runs of U+FFFD, as an editor leaves a legacy file that it could not read
}

// Below these confidences a reading is no rival, and is out of the question.
const negligible, remote = 0.02, 0.001

// Examine surveys the file at rel, which has forward slashes. It returns nil for a binary file.
// It keeps no hold on data, and is safe for concurrent use.
func (h *Hints) Examine(rel string, data []byte) *File { return h.examine(rel, data, &h.learned) }

func (h *Hints) examine(rel string, data []byte, learned *vocabularies) *File {
	f := &File{Path: rel, kind: kindOf(rel), bom: codec.DetectBOM(data)}
	if f.bom != nil && f.bom.IsBinary(data) {
		return nil
	}
	f.hint, f.compiler = h.find(rel, f.kind), h.BuiltBy(rel, compilers[f.kind.family()])
	narrow := f.bom == nil && !codec.UTF8().IsBinary(data)
	if narrow {
		f.used, f.declared = sniff.HighBytes(data), declaredEncoding(rel, data)
	}
	f.read(data, learned)
	head := data[:min(len(data), 16<<10)]
	f.Ending = dominantEnding(head)
	switch {
	case !narrow && f.isASCII():
		return nil
	case f.hasText() && !f.alone[0].Codec.ASCIICompatible():
		if text, err := codec.Open(head, codec.Format{Codec: f.alone[0].Codec, KeepInvalid: true}); err == nil {
			f.Ending = text.Endings().Dominant()
		}
	case narrow && sniff.LooksLikeData(data) && !utf8.Valid(data):
		// Having no NUL it is text to the tools, so it needs a rule, but it is evidence of nothing.
		return &File{Path: rel, kind: f.kind, isData: true}
	}
	f.garbled = f.used != sniff.ByteSet{} && bytes.Contains(data, []byte("\uFFFD\uFFFD")) && utf8.Valid(data)
	f.hintFits = f.hint != nil && f.hint.Codec.FirstInvalid(data) < 0 && (!narrow || f.hint.Codec.UnitSize() == 1)
	return f
}

func (f *File) read(data []byte, learned *vocabularies) {
	if r, ok := learned.recognise(data, f.used); ok && !f.statesOtherThan(r.Codec) {
		f.alone, f.recognised = []sniff.Reading{r}, true
		return
	}
	f.evidence = sniff.Weigh(data)
	f.alone = likely(f.evidence.Readings(nil))
	if f.isASCII() {
		return
	}
	// The evidence is large, and is not kept where the neighbours will only confirm it.
	best := f.alone[0]
	settled := best.Confidence > 1-1e-9 && !sniff.IsSingleByte(best.Codec) || f.sureAlone() && learned.has(best.Codec)
	if settled && !f.statesOtherThan(best.Codec) {
		f.evidence, f.alone = nil, []sniff.Reading{best}
	}
}

// likely keeps the readings that a report may name.
func likely(all []sniff.Reading) []sniff.Reading {
	n := min(len(all), 2)
	for n < len(all) && all[n].Confidence > negligible {
		n++
	}
	return slices.Clone(all[:n])
}

// statesOtherThan reports a legacy hint or declaration that might win over a guess.
func (f *File) statesOtherThan(guess *codec.Codec) bool {
	differs := func(c *codec.Codec) bool { return c != nil && c != guess && c.Legacy() }
	return differs(f.declared) || f.hint != nil && differs(f.hint.Codec)
}

func (f *File) isASCII() bool { return len(f.alone) == 0 }

func (f *File) hasText() bool { return len(f.alone) > 0 }

// sureAlone reports a guess that needs no neighbours. A BOM is no guess.
func (f *File) sureAlone() bool {
	return f.hasText() && f.bom == nil && f.alone[0].Confidence > 1-negligible
}

func (f *File) dir() string { return f.Path[:strings.LastIndexByte(f.Path, '/')+1] }

func (f *File) name() string { return f.Path[len(f.dir()):] }

// declaredEncoding returns the encoding that a file names for its text, or that its format implies.
func declaredEncoding(rel string, text []byte) *codec.Codec {
	all := declared.Find(rel, text)
	if len(all) == 0 {
		if bytes.HasPrefix(text, []byte("<?xml")) {
			return codec.UTF8()
		}
		return nil
	}
	first := codec.NextNonASCII(text, 0)
	d := all[max(0, slices.IndexFunc(all, func(d declared.Declaration) bool { return first < d.Scope.End }))]
	if d.Codec == nil || d.Codec.UnitSize() > 1 || d.Codec.Name() == "ascii" || first < d.Scope.Start {
		return nil
	}
	return d.Codec
}

func dominantEnding(text []byte) codec.Ending {
	crlf, lf := bytes.Count(text, []byte("\r\n")), bytes.Count(text, []byte("\n"))
	if lf == 0 {
		return codec.Endings{CR: bytes.Count(text, []byte("\r"))}.Dominant()
	}
	return codec.Endings{CRLF: crlf, LF: lf - crlf}.Dominant()
}
