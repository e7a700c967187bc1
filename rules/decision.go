package rules

import (
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
)

// A BOMOption is a rule's bom= option.
type BOMOption uint8

// The values of bom=.
const (
	BOMUnset BOMOption = iota
	BOMYes
	BOMNo
)

// A Decision says how one path is encoded, and why.
type Decision struct {
	Root string
	Path string // relative to Root, with forward slashes
	File string // the rules file, or "" if there is none
	Line int    // the deciding line, or 0 if none matched
	Rule string // that line, without its comment and padding

	Codec       *codec.Codec
	EOL         codec.Ending
	BOM         BOMOption
	KeepInvalid bool
	Escapes     codec.Escapes
	Accept      string       // the kinds of hazard that the project's tools cope with, parted by commas
	Was         *codec.Codec // the encoding before a conversion, which old versions and patches have; or nil
	Unsure      bool         // the line has the comment [UnsureMark]
	Exact       bool         // the rule names this very file, which overrides what its content suggests
}

// UnsureMark is the comment by which init marks a rule that rests on a guess.
const UnsureMark = "unsure"

// Default is the decision for a path below root that has no rules file.
func Default(root, path string) Decision {
	return Decision{Root: root, Path: relative(root, path), Codec: codec.UTF8()}
}

// ForRulesFile is the decision for a rules file itself. It opens whatever
// bytes the file has, so that a broken one can be repaired.
func ForRulesFile(path string) Decision {
	d := Default(filepath.Dir(path), path)
	d.File, d.KeepInvalid, d.Exact = path, true, true
	return d
}

// Decide applies the last matching rule to path, an absolute real path below
// the directory of the rules file.
func (f *File) Decide(path string) Decision {
	if filepath.Base(path) == FileName {
		return ForRulesFile(path)
	}
	rel := f.Rel(path)
	i := f.lastMatch(pattern.NewPath(rel))
	if i < 0 {
		return Decision{Root: f.root, Path: rel, File: f.path, Codec: codec.UTF8()}
	}
	d := f.decision(i)
	d.Path, d.Exact = rel, f.lines[i].rule.pattern.Exact(rel)
	return d
}

func (f *File) decision(i int) Decision {
	d := f.lines[i].rule.says
	d.Root, d.File, d.Line, d.Rule = f.root, f.path, i+1, f.lines[i].rule.display
	return d
}

// Affects reports whether the next rules open a file otherwise than these do, or would give it a BOM.
// What else only concerns new text, such as eol=, does not count.
func (f *File) Affects(next *File, path string) bool {
	before, after := f.Decide(path), next.Decide(path)
	return before.NewFormat() != after.NewFormat() || before.Exact != after.Exact
}

// Rel returns a path below the root as patterns see it.
func (f *File) Rel(path string) string { return relative(f.root, path) }

// lastMatch returns the index of the line that decides a file, or -1.
func (f *File) lastMatch(path pattern.Path) int {
	for i := len(f.lines) - 1; i >= 0; i-- {
		if r := f.lines[i].rule; r != nil && r.pattern.MatchPath(path, false) {
			return i
		}
	}
	return -1
}

func relative(root, path string) string {
	// filepath.Rel costs more than matching forty rules does.
	if rest, ok := strings.CutPrefix(path, root); ok && len(rest) > 1 && rest[0] == filepath.Separator {
		return filepath.ToSlash(rest[1:])
	}
	if rel, err := filepath.Rel(root, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Format says how to open a file that holds data. A BOM is the file's own
// declaration, and overrules the codec unless an exact rule has bom=no.
func (d Decision) Format(data []byte) codec.Format {
	declared := codec.DetectBOM(data)
	if declared == nil || declared != d.Codec && d.Exact && d.BOM == BOMNo {
		return codec.Format{Codec: d.Codec, KeepInvalid: d.KeepInvalid, Escapes: d.Escapes}
	}
	return codec.Format{Codec: declared, BOM: true, KeepInvalid: d.KeepInvalid, Escapes: d.Escapes}
}

// NewFormat is the format of a new file.
func (d Decision) NewFormat() codec.Format {
	bom := d.BOM == BOMYes || d.BOM == BOMUnset && d.Codec.UnitSize() > 1
	return codec.Format{Codec: d.Codec, BOM: bom, KeepInvalid: d.KeepInvalid, Escapes: d.Escapes}
}

// String gives the reason for the decision, to stand inside a sentence.
func (d Decision) String() string {
	switch {
	case d.Line > 0:
		return fmt.Sprintf(`rule "%s" (%s line %d)`, d.Rule, FileName, d.Line)
	case d.File == "":
		return "no " + FileName + " file, so strict UTF-8"
	case d.Exact:
		return "a rules file is UTF-8, or what its BOM says"
	}
	return "no rule matches, so strict UTF-8"
}

// Lines yields what each rule says, for no path in particular.
func (f *File) Lines() iter.Seq[Decision] {
	return func(yield func(Decision) bool) {
		for i, l := range f.lines {
			if l.rule != nil && !yield(f.decision(i)) {
				return
			}
		}
	}
}

// Codecs lists the encodings that the rules name, those of was= too, in the order of their first lines.
func (f *File) Codecs() (named []*codec.Codec) {
	for d := range f.Lines() {
		for _, c := range []*codec.Codec{d.Codec, d.Was} {
			if c != nil && !slices.Contains(named, c) {
				named = append(named, c)
			}
		}
	}
	return named
}
