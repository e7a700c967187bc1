package suggest

import (
	"path"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// addHintRules copies the codepage hints that rules by kind cannot stand for: those for one folder,
// and explicit choices for files that do not exist yet.
func (d *draft) addHintRules(hints *Hints) {
	for _, s := range hints.settings.All {
		h := hints.hints[s]
		if !h.copyable() {
			continue
		}
		covered := filter(d.below(h.Dir), func(f *File) bool { return h.Matches(f.path) })
		changes := slices.ContainsFunc(covered, func(f *File) bool { return f.hint == h && f.ruled.codec != h.Codec })
		if h.forOneFolder() && changes || (h.Explicit || h.Compiles()) && len(covered) == 0 {
			d.add(folderSection, h.rulePattern(), settingFor(format{codec: h.Codec}, covered), covered)
			d.hasCatchAll = d.hasCatchAll || !strings.Contains(path.Base(h.Pattern), ".")
		}
	}
}

// below returns the files in a folder and its subfolders.
func (d *draft) below(dir string) []*File {
	start := sort.Search(len(d.files), func(i int) bool { return d.files[i].path >= dir })
	rest := d.files[start:]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i].path, dir) })]
}

// copyable leaves out a catch-all, which is not meant for the Markdown and JSON that a rule would cover.
func (h *hint) copyable() bool {
	unwritable := func(r rune) bool { return r == '"' || !unicode.IsPrint(r) }
	return !h.IsPath && !h.Partial && h.Codec != nil && h.Codec.Legacy() && !h.CatchAll() && !strings.ContainsFunc(h.Pattern, unwritable)
}

// forOneFolder reports a hint that becomes a folder's rule, and so says nothing of the rest of the tree.
func (h *hint) forOneFolder() bool {
	return h != nil && h.followed && h.copyable() && (h.Dir != "" || strings.Contains(strings.TrimPrefix(h.Pattern, "**/"), "/"))
}

// rulePattern is the hint's pattern as seen from the root.
func (h *hint) rulePattern() string {
	switch {
	case h.Dir == "":
		return anywhere(h.Pattern)
	case strings.Contains(strings.TrimSuffix(h.Pattern, "/"), "/"):
		return inFolder(h.Dir, strings.TrimPrefix(path.Clean(h.Pattern), "/"))
	}
	return inFolder(h.Dir, "**/"+h.Pattern)
}
