package suggest

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Hints is what a tree's settings files say about encodings. The zero value says nothing.
type Hints struct {
	patterns []*hint          // the last match wins
	files    map[string]*hint // by lower-case path; these win over patterns
	notes    []string
	present  map[string]bool // the tree's paths, in lower case
}

// hint is one statement in a settings file.
type hint struct {
	source   string // the settings file
	dir      string // that its pattern is relative to: "" or with a final slash
	spelling string
	pattern  *pattern.Pattern
	codec    *codec.Codec // nil withdraws earlier hints
	bom      bool
	explicit bool // a choice that tools act on, rather than an editor's default
	followed bool // it covers files, and none contradicts it
}

// catchAll reports a pattern such as * or **/*.*.
func (h *hint) catchAll() bool { return strings.Trim(h.spelling, "*/.") == "" }

func (h *hint) matches(rel string) bool {
	below, ok := strings.CutPrefix(rel, h.dir)
	return ok && h.pattern.Match(below, false)
}

// A hintFormat is a kind of settings file.
type hintFormat struct {
	name  string
	parse func(data []byte) ([]statement, error)
}

// statement gives the label of an encoding for a pattern, or for one file.
type statement struct {
	pattern, label        string
	isFile, explicit, bom bool
}

// hintFormats lists the settings files, the weakest first.
func hintFormats() []hintFormat {
	return []hintFormat{
		{".vscode/settings.json", parseVSCode},
		{".editorconfig", parseEditorConfig},
		{".gitattributes", parseGitAttributes},
		{".windsurf-encoding.json", parseWindsurf},
	}
}

// ReadHints reads the settings files among paths, and those at the root even if paths lacks them,
// since they are often ignored by git. Paths have forward slashes. Read returns nil for a missing file.
func ReadHints(paths []string, read func(rel string) ([]byte, error)) *Hints {
	h := &Hints{files: map[string]*hint{}, present: map[string]bool{}}
	for _, rel := range paths {
		h.present[strings.ToLower(rel)] = true
	}
	for _, format := range hintFormats() {
		sources := []string{format.name}
		for _, rel := range paths {
			if strings.HasSuffix(rel, "/"+format.name) {
				sources = append(sources, rel)
			}
		}
		slices.SortStableFunc(sources, func(a, b string) int { return len(a) - len(b) }) // deeper ones win
		for _, source := range sources {
			if err := h.readFile(source, format, read); err != nil {
				h.notes = append(h.notes, fmt.Sprintf("%s gave no hints: %v", source, err))
			}
		}
	}
	return h
}

func (h *Hints) readFile(source string, format hintFormat, read func(string) ([]byte, error)) error {
	data, err := read(source)
	if len(data) == 0 {
		return err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data); err != nil {
		return err
	}
	statements, err := format.parse(data)
	for _, s := range statements {
		if err := h.add(source, strings.TrimSuffix(source, format.name), s); err != nil {
			h.notes = append(h.notes, fmt.Sprintf("Ignored the hint for %q in %s. %v", s.pattern, source, err))
		}
	}
	return err
}

func (h *Hints) add(source, dir string, s statement) (err error) {
	added := &hint{source: source, dir: dir, spelling: s.pattern, explicit: s.explicit, bom: s.bom || codec.ImpliesBOM(s.label)}
	if s.label != "" {
		if added.codec, err = codec.Lookup(s.label); err != nil {
			return err
		}
	}
	if s.isFile {
		return h.addFile(added)
	}
	if added.pattern, err = pattern.Compile(s.pattern); err == nil {
		h.patterns = append(h.patterns, added)
	}
	return err
}

// addFile takes an absolute path, which may be from another machine, for the longest end of it that
// is a file of the tree.
func (h *Hints) addFile(added *hint) error {
	name := strings.ReplaceAll(added.spelling, `\`, "/")
	absolute := strings.HasPrefix(name, "/") || strings.Index(name, ":/") == 1
	for more := true; more; _, name, more = strings.Cut(name, "/") {
		if key := strings.ToLower(path.Join(added.dir, name)); !absolute || h.present[key] {
			h.files[key] = added
			return nil
		}
	}
	return errors.New("It names no file of this tree.")
}

func (h *Hints) find(rel string, k kind) *hint {
	if found := h.files[strings.ToLower(rel)]; found != nil && found.codec != nil {
		return found
	}
	for _, candidate := range slices.Backward(h.patterns) {
		if !candidate.matches(rel) {
			continue
		}
		// Whoever sets a codepage for everything does not mean their JSON.
		if candidate.codec == nil || k.family() == modern && candidate.catchAll() {
			return nil
		}
		return candidate
	}
	return nil
}

// follow binds ASCII files to their hints, and returns notes. Settings often state a wish rather
// than a fact, so a hint that any file's bytes contradict binds none.
func (h *Hints) follow(files []*File) []string {
	notes := slices.Clone(h.notes)
	var followed []string
	for _, covered := range groupBy(filter(files, func(f *File) bool { return f.hint != nil }), func(f *File) *hint { return f.hint }) {
		hint := covered[0].hint
		against := filter(covered, func(f *File) bool { return !f.accepts(hint.codec) })
		if len(against) > 0 {
			notes = append(notes, fmt.Sprintf("%s gives %s for %q, but the bytes say otherwise in %d of %d files, such as %s. The rules follow the bytes.",
				hint.source, hint.codec.Name(), hint.spelling, len(against), len(covered), against[0].path))
			continue
		}
		for _, f := range covered {
			if f.evidence == nil {
				f.wants = []*codec.Codec{hint.codec}
			}
		}
		hint.followed, followed = true, append(followed, hint.source)
	}
	if slices.Sort(followed); len(followed) > 0 {
		notes = slices.Insert(notes, 0, "Followed hints in "+strings.Join(slices.Compact(followed), ", ")+".")
	}
	return notes
}
