package convert

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// The resource compiler reads what a script includes in that script's codepage, so they are converted together or not at all.

var include = lazy.Regexp(`(?m)^[ \t]*#[ \t]*include[ \t]*["<](?:[^">\n]*[/\\])?([^">\n]+)`)

// An includer is a resource script that includes a file.
type includer struct {
	real  string
	stays bool // it cannot be converted
}

func (t *tree) readIncludes(ctx context.Context, store *project.Store) {
	t.includers = map[string][]includer{}
	for _, f := range t.files {
		if f.fate != untouched || declared.KindOf(f.Real) != ".rc" {
			continue
		}
		file, err := open(ctx, store, f.Real)
		if err != nil {
			continue
		}
		script := includer{f.Real, lacksItsPage(file)}
		for _, match := range include().FindAllSubmatch(writtenText(file), -1) {
			name := strings.ToLower(string(match[1]))
			t.includers[name] = append(t.includers[name], script)
		}
	}
}

// lacksItsPage reports a resource script that declares no codepage, or has text in several.
func lacksItsPage(file *project.File) bool {
	if declared.Find(file.Rule.Path, writtenText(file)) == nil {
		return true
	}
	return slices.ContainsFunc(hazard.In(hazard.Surroundings{Path: file.Rule.Path}, file.Text()), func(h hazard.Hazard) bool {
		return h.Kind == hazard.Declaration && !h.Tolerable
	})
}

func (t *tree) includersOf(real string) []includer {
	return t.includers[strings.ToLower(filepath.Base(real))]
}

func isScriptWithoutItsPage(t *tree, file *project.File) bool {
	return hasTextForSuchAScript(t, file) || lacksItsPage(file) && !t.takesIncludersPage(file)
}

func hasTextForSuchAScript(t *tree, file *project.File) bool {
	return slices.ContainsFunc(t.includersOf(file.Real), func(s includer) bool { return s.stays }) && t.takesIncludersPage(file)
}

// takesIncludersPage reports an included script that declares no codepage, or an included header with text in its strings.
func (t *tree) takesIncludersPage(file *project.File) bool {
	switch {
	case t.includersOf(file.Real) == nil || file.Format.Codec.UnitSize() > 1:
		return false
	case declared.IsC(file.Rule.Path):
		return hazard.Literals(".h", file.Text()) != nil
	}
	return declared.KindOf(file.Rule.Path).In(declared.ResourceScripts) && declared.Find(file.Rule.Path, writtenText(file)) == nil
}

// reviewIncludes finds the files that the choice of paths has parted from a script that includes them.
func (c *conversion) reviewIncludes(ctx context.Context, t *tree) {
	for _, f := range t.files {
		for _, script := range t.includersOf(f.Real) {
			if (f.fate == converted) == (t.record(script.real).fate == converted) {
				continue
			}
			file, err := open(ctx, c.store, f.Real)
			other, otherErr := open(ctx, c.store, script.real)
			if err != nil || otherErr != nil || file.IsASCII() || !t.takesIncludersPage(file) {
				continue
			}
			if file.Format.Codec != c.To && other.Format.Codec != c.To {
				const advice = "Resource scripts and what they include have to be in one encoding. Convert the other one too"
				c.report.ask(settingKind, advice, Place{Path: other.Name}, Place{Path: file.Name})
			}
		}
	}
}
