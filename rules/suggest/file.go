package suggest

import (
	"bytes"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

type reading = sniff.Reading

// File is what the survey keeps of one text file.
type File struct {
	path     string
	kind     kind
	bom      *codec.Codec
	ending   codec.Ending
	used     sniff.ByteSet
	hint     *hint
	declared *codec.Codec // named by the file's own header
	compiler compiler

	readings  []reading       // none for ASCII
	evidence  *sniff.Evidence // nil if neighbours cannot change the readings
	bestAlone []*codec.Codec  // those of the first reading before they did
	rivals    []*codec.Codec  // those of all the readings that were likely then
	wants     []*codec.Codec  // the rules that read it right, best first; empty if any will do
	ruled     format          // by the rules drafted so far
	line      int             // of that rule, once they are written out

	hintFits   bool // the hinted encoding decodes the file
	sureAlone  bool
	recognised bool // by the tree's vocabulary
	escaped    bool // a .properties file with \uXXXX in it
	damaged    bool
	garbled    bool // UTF-8 with runs of U+FFFD, as an editor leaves a legacy file that it could not read
	vendored   bool
	stray      bool // its few characters say nothing of how the project writes
}

const sureAloneConfidence = 0.98

// Examine surveys the file at rel, which has forward slashes. It returns nil for a binary file.
// It keeps no hold on data, and is safe for concurrent use.
func (h *Hints) Examine(rel string, data []byte) *File { return h.examine(rel, data, &h.learned) }

func (h *Hints) examine(rel string, data []byte, learned *vocabularies) *File {
	f := &File{path: rel, kind: kindOf(rel), bom: codec.DetectBOM(data), vendored: isVendored(rel)}
	if f.bom != nil && f.bom.IsBinary(data) {
		return nil
	}
	narrow := f.bom == nil && !codec.UTF8().IsBinary(data)
	f.hint, f.compiler = h.find(rel, f.kind), h.compilerOf(rel, f.kind)
	if narrow {
		f.used, f.declared = sniff.HighBytes(data), declaredEncoding(rel, data)
	}
	if !narrow || !f.recognise(learned, data) {
		f.weigh(data, learned)
	}
	head := data[:min(len(data), headBytes)]
	f.ending = dominantEnding(head)
	switch {
	case !narrow && f.isASCII():
		return nil
	case !f.isASCII() && !f.readings[0].Codec.ASCIICompatible():
		if text, err := codec.Open(head, codec.Format{Codec: f.readings[0].Codec, KeepInvalid: true}); err == nil {
			f.ending = text.Endings().Dominant()
		}
	case narrow && sniff.LooksLikeData(data) && !utf8.Valid(data):
		// Having no NUL it is text to the tools, so it needs a rule, but it is evidence of nothing.
		return &File{path: rel, kind: f.kind, damaged: true}
	}
	f.garbled = f.bom == nil && f.used != sniff.ByteSet{} && bytes.Contains(data, []byte("\uFFFD\uFFFD")) && utf8.Valid(data)
	f.escaped = f.kind.name == ".properties" && bytes.Contains(data, []byte(`\u`)) && unicodeEscape().Match(data)
	if f.hint != nil {
		f.hintFits = f.hint.Codec.FirstInvalid(data) < 0 && (!narrow || f.hint.Codec.UnitSize() == 1)
	}
	return f
}

const headBytes = 16 << 10

var unicodeEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\u[[:xdigit:]]{4}`) })

// SetEnding replaces the line ending that the file has on disk, as with the one that git has for it.
func (f *File) SetEnding(e codec.Ending) { f.ending = e }

func (f *File) recognise(learned *vocabularies, data []byte) bool {
	if f.used == (sniff.ByteSet{}) {
		return false
	}
	r, ok := learned.recognise(data, f.used)
	if !ok || f.statesOtherThan(r) {
		return false
	}
	f.readings, f.bestAlone, f.sureAlone, f.recognised = []reading{r}, r.Codecs, true, true
	return true
}

func (f *File) weigh(data []byte, learned *vocabularies) {
	f.evidence = sniff.Weigh(data)
	f.read(nil)
	if f.isASCII() {
		return
	}
	best := f.readings[0]
	f.bestAlone, f.sureAlone = best.Codecs, best.Confidence > sureAloneConfidence
	for _, r := range f.readings {
		if r.Confidence > 1-sureAloneConfidence {
			f.rivals = append(f.rivals, r.Codecs...)
		}
	}
	// The evidence is large, and is not kept where the neighbours will only confirm it.
	settled := best.Confidence > 1-1e-9 && !sniff.IsSingleByte(best.Codec) || f.sureAlone && learned.has(best.Codec)
	if settled && !f.statesOtherThan(best) {
		f.evidence, f.readings = nil, []reading{best}
	}
}

// read ranks the readings, and keeps those that a report may name.
func (f *File) read(neighbours sniff.Votes) {
	all := f.evidence.Readings(neighbours)
	n := min(len(all), 2)
	for n < len(all) && all[n].Confidence > 0.01 {
		n++
	}
	f.readings = slices.Clone(all[:n])
}

// statesOtherThan reports a legacy hint or declaration that might win over a reading.
func (f *File) statesOtherThan(r reading) bool {
	differs := func(c *codec.Codec) bool { return c != nil && c != r.Codec && c.Legacy() }
	return differs(f.declared) || f.hint != nil && differs(f.hint.Codec)
}

func (f *File) isASCII() bool { return len(f.readings) == 0 }

// readingIn returns the reading that c gives, which is empty if it is an unlikely one.
func (f *File) readingIn(c *codec.Codec) reading {
	for _, r := range f.readings {
		if slices.Contains(r.Codecs, c) {
			return r
		}
	}
	return reading{}
}

// firstChoice returns the encoding that the file wants most, or nil.
func (f *File) firstChoice() *codec.Codec {
	if len(f.wants) == 0 {
		return nil
	}
	return f.wants[0]
}

func dominantEnding(text []byte) codec.Ending {
	crlf, lf := bytes.Count(text, []byte("\r\n")), bytes.Count(text, []byte("\n"))
	if lf == 0 {
		return codec.Endings{CR: bytes.Count(text, []byte("\r"))}.Dominant()
	}
	return codec.Endings{CRLF: crlf, LF: lf - crlf}.Dominant()
}
