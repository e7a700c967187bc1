package suggest

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
)

type reading = sniff.Reading

// File is what the survey keeps of one text file.
type File struct {
	path     string
	folded   pattern.Path
	kind     kind
	evidence *sniff.Evidence // nil for ASCII
	bom      *codec.Codec
	ending   codec.Ending
	hint     *hint
	hintFits bool         // the hinted encoding decodes the file
	declared *codec.Codec // named by the file's own header

	readings []reading
	weight   float64        // of its vote
	wants    []*codec.Codec // the rules that read it right, best first; empty if any will do
	damaged  bool
	ruled    *codec.Codec // by the rules drafted so far
}

// Examine surveys the file at rel, which has forward slashes. It returns nil for a binary file.
// It keeps no hold on data, and is safe for concurrent use.
func (h *Hints) Examine(rel string, data []byte) *File {
	f := &File{path: rel, folded: pattern.NewPath(rel), kind: kindOf(rel), bom: codec.DetectBOM(data)}
	narrow := f.bom == nil && !codec.UTF8().IsBinary(data)
	if f.bom != nil && f.bom.IsBinary(data) {
		return nil
	}
	if narrow && !utf8.Valid(data) && LooksLikeData(data) {
		// Having no NUL it is text to the tools, so it needs a rule, but it is evidence of nothing.
		f.damaged = true
		return f
	}
	f.evidence = sniff.Weigh(data)
	head := data[:min(len(data), 16<<10)]
	if !narrow {
		if f.evidence == nil {
			return nil
		}
		head = f.evidence.Readings(nil)[0].Codec.AppendDecoded(nil, head)
	}
	f.ending = dominantEnding(head)
	f.declared = declaredEncoding(head)
	if f.hint = h.find(rel, f.kind); f.hint != nil {
		f.hintFits = f.hint.codec.FirstInvalid(data) < 0 && (!narrow || f.hint.codec.UnitSize() == 1)
	}
	return f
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

func dominantEnding(text []byte) codec.Ending {
	crlf, lf := bytes.Count(text, []byte("\r\n")), bytes.Count(text, []byte("\n"))
	if lf == 0 {
		return codec.Endings{CR: bytes.Count(text, []byte("\r"))}.Dominant()
	}
	return codec.Endings{CRLF: crlf, LF: lf - crlf}.Dominant()
}

// accepts reports whether the file reads right under a rule for c.
func (f *File) accepts(c *codec.Codec) bool {
	if len(f.wants) == 0 {
		return f.bom != nil || c.UnitSize() == 1
	}
	return slices.Contains(f.wants, c)
}

// undecided reports an ASCII file that neither a hint nor a declaration speaks for.
func (f *File) undecided() bool { return f.evidence == nil && len(f.wants) == 0 }

func allAccept(files []*File, c *codec.Codec) bool {
	return !slices.ContainsFunc(files, func(f *File) bool { return !f.accepts(c) })
}

// misread reports whether the file still needs a rule. A damaged one gets its own in any case.
func (f *File) misread() bool { return !f.damaged && !f.accepts(f.ruled) }

func (f *File) dir() string { return f.path[:len(f.path)-len(f.name())] }

func (f *File) name() string { return path.Base(f.path) }

// groupBy splits files by key, keeping their order, and that of each key's first file.
func groupBy[K comparable](files []*File, key func(*File) K) (groups [][]*File) {
	place := map[K]int{}
	for _, f := range files {
		at, ok := place[key(f)]
		if !ok {
			at, place[key(f)] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], f)
	}
	return groups
}

func filter(files []*File, keep func(*File) bool) (kept []*File) {
	for _, f := range files {
		if keep(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

func byKind(f *File) kind { return f.kind }
