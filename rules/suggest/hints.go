package suggest

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// Hints is what a tree's settings files say about encodings. The zero value says nothing.
type Hints struct {
	declared.Settings
	learned vocabularies
}

// ReadHints reads the settings files among paths, which have forward slashes. Read returns nil for a missing file.
func ReadHints(paths []string, read func(rel string) ([]byte, error)) *Hints {
	return &Hints{Settings: *declared.ReadSettings(paths, read)}
}

// find returns the hint for a file, or nil.
func (h *Hints) find(rel string, k kind) *declared.Setting {
	s := h.For(rel)
	// Whoever sets a codepage for everything does not mean their JSON, or their batch files.
	if s != nil && k.family().hasOwnEncoding() && (s.CatchAll() || s.IsPath && !s.Names(rel)) {
		return nil
	}
	return s
}

var compilers = map[family]declared.Tools{"c": declared.CCompilers, "pascal": declared.PascalCompilers, "basic": declared.VisualBasic6}

func (t tree) byHint() []tree {
	return groupBy(t.where(func(f *verdict) bool { return f.hint != nil }), func(f *verdict) *declared.Setting { return f.hint })
}

func (f *verdict) contradictsHint() bool { return !f.accepts(f.hint.Codec) }

// followHints binds ASCII files to their hint, unless more files contradict it than confirm it. One file
// cancels it only if it is an editor's default, and that file is half of all that it covers.
func followHints(t tree) tree {
	followed := map[*declared.Setting]bool{}
	for _, covered := range t.byHint() {
		s, against := covered[0].hint, covered.count((*verdict).contradictsHint)
		confirming := covered.count(func(f *verdict) bool { return f.hasText() && !f.contradictsHint() })
		followed[s] = against <= confirming || against == 1 && (s.Compiles() || s.Explicit || len(covered) > 2)
	}
	return t.amend(func(f *verdict) bool { return followed[f.hint] }, func(f *verdict) {
		f.followsHint = true
		if f.isASCII() && readsASCII(f.hint.Codec) {
			f.wants = []*codec.Codec{f.hint.Codec}
		}
	})
}

// isException reports a file that has a setting of its own, and so says nothing of its kind.
func (f *File) isException() bool { return f.hint != nil && f.hint.Names(f.Path) && !f.hint.Compiles() }

// followsFolderHint reports a hint that becomes a folder's rule, and so says nothing of the rest of the tree.
func (f *verdict) followsFolderHint() bool {
	return f.followsHint && (f.hint.Dir != "" || strings.Contains(strings.TrimPrefix(f.hint.Pattern, "**/"), "/")) && copyable(f.hint)
}

// copyable leaves out a catch-all, which is not meant for the Markdown and JSON that a rule would cover.
func copyable(s *declared.Setting) bool {
	unwritable := func(r rune) bool { return r == '"' || !unicode.IsPrint(r) }
	return !s.IsPath && !s.Partial && s.Codec != nil && s.Codec.Legacy() && !s.CatchAll() && !strings.ContainsFunc(s.Pattern, unwritable)
}

// copiedRules has the codepage hints that rules by kind cannot stand for: those for one folder,
// and explicit choices for files that do not exist yet.
func (h *Hints) copiedRules(d draft) (added []*rule) {
	needed := map[*declared.Setting]tree{}
	for _, covered := range d.files.byHint() {
		if covered[0].followsFolderHint() && covered.some(func(f *verdict) bool { return f.rule.codec != f.hint.Codec }) {
			needed[covered[0].hint] = covered
		}
	}
	for _, s := range h.All {
		isMatched := func(f *verdict) bool { return s.Matches(f.Path) }
		if needed[s] != nil || (s.Explicit || s.Compiles()) && copyable(s) && !d.files.some(isMatched) {
			added = append(added, &rule{folderHeading, patternFromRoot(s), settingFor(format{codec: s.Codec}, needed[s])})
		}
	}
	return added
}

func patternFromRoot(s *declared.Setting) string {
	switch {
	case s.Dir == "":
		return anywhere(s.Pattern)
	case strings.Contains(strings.TrimSuffix(s.Pattern, "/"), "/"):
		return inFolder(s.Dir, strings.TrimPrefix(path.Clean(s.Pattern), "/"))
	}
	return inFolder(s.Dir, "**/"+s.Pattern)
}

// notes says which hints were followed, and which not.
func (h *Hints) notes(t tree) (notes []string) {
	var followed, contradicted []string
	for _, covered := range t.byHint() {
		s := covered[0].hint
		if covered[0].followsHint {
			followed = append(followed, s.Source)
		}
		against := covered.where(func(f *verdict) bool { return f.hasText() && f.contradictsHint() && !f.readings[0].Is(s.Codec) })
		if against != nil {
			contradicted = append(contradicted, fmt.Sprintf(
				"%s gives %s for %q, but the bytes say otherwise in %d of %d files, such as %s. The rules follow the bytes.",
				s.Source, s.Codec.Name(), s.Pattern, len(against), len(covered), against[0].Path))
		}
	}
	if followed != nil {
		slices.Sort(followed)
		notes = []string{"Followed hints in " + strings.Join(atMost(5, slices.Compact(followed), "and %d more"), ", ") + "."}
	}
	notes = append(notes, atMost(5, h.Notes, "%d more hints were ignored.")...)
	return append(notes, atMost(5, contradicted, "The bytes contradict %d more hints.")...)
}

// atMost cuts a list short, and ends it with the number of the rest.
func atMost(n int, items []string, rest string) []string {
	if len(items) <= n+1 {
		return items
	}
	return append(items[:n:n], fmt.Sprintf(rest, len(items)-n))
}
