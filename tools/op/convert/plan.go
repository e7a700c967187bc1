// Package convert works out how to re-encode files and their rules together. It writes nothing.
//
//   - A [Plan] hands on each file's new bytes as it goes, and keeps only its name and rule. Or it refuses the whole.
//   - A rulesPlan (rules.go) changes one project's rules to match.
package convert

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/rules/suggest"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A Plan is everything that a conversion will do, worked out before it does any of it.
type Plan struct {
	store        *project.Store
	stage        func(*project.File, []byte) error
	to           codec.Format
	dirs         []string // the directories asked for, as real paths
	files        []*recoding
	rules        []*rulesPlan
	faults       []error
	links        hardLinks
	skipped      []string
	declarations []string // the notes on files that name their old encoding
	hazards      []string

	already, binary, ignored int
}

// A recoding is one file's part in a conversion.
type recoding struct {
	project.Target
	from       codec.Format
	sameBytes  bool // so only its rule changes
	needsExact bool // only an exact rule would let the result be edited
}

// NewPlan converts the files at and below paths, and gives stage each of them and then the rules.
// progress hears how many have been looked at.
func NewPlan(ctx context.Context, store *project.Store, paths []access.Path, to codec.Format, stage func(*project.File, []byte) error, progress func(files int)) (*Plan, error) {
	c := &Plan{store: store, to: to, stage: stage}
	if err := c.planFiles(ctx, paths, progress); err != nil {
		return nil, err
	}
	if err := c.planRules(ctx); err != nil {
		return nil, fmt.Errorf("%w\nNothing was converted.", err)
	}
	for _, plan := range c.rules {
		if err := stage(plan.File, plan.next.Bytes()); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *Plan) planFiles(ctx context.Context, paths []access.Path, progress func(int)) error {
	named := map[string]bool{}
	for _, t := range paths {
		if named[t.Real] = !t.IsDir; t.IsDir {
			c.dirs = append(c.dirs, t.Real)
		}
	}
	loader, done := c.store.NewLoader(), 0
	for e := range walk.Tracked(ctx, c.store.Policy, walk.Options{}, paths...) {
		t, err := c.store.TargetOf(e)
		switch {
		case e.Ignored:
			c.ignored++
		case e.Err != nil && !errors.Is(e.Err, fs.ErrPermission):
			c.skipped = append(c.skipped, err.Error())
		case err != nil:
			return fmt.Errorf("%w\nNothing was converted.", err)
		default:
			if err := c.planFile(loader, t, e, named[e.Real]); err != nil {
				c.faults = append(c.faults, err)
			}
		}
		done++
		progress(done)
	}
	if c.faults = append(c.faults, c.links.faults()...); len(c.faults) > 0 && ctx.Err() == nil {
		return fmt.Errorf("%w\nNothing was converted, because of %s. Fix what is named above, or leave such files out.", errors.Join(c.faults...), report.Counted(len(c.faults), "file"))
	}
	return ctx.Err()
}

// planFile adds a file to the conversion. One that cannot be converted at all
// is passed over in a directory, and refused if it was named.
func (c *Plan) planFile(loader *project.Loader, t project.Target, e walk.Entry, named bool) error {
	file, err := loader.Load(t, e)
	switch {
	case err != nil:
		return err
	case t.IsRulesFile() && named:
		return fmt.Errorf("%s is a rules file, which stays UTF-8 or what its BOM says.", t.Name)
	case t.IsRulesFile():
		return nil
	case named && (file.Kind != project.Text || looksLikeData(file)):
		return fmt.Errorf("%s is a binary file, picture, PDF or notebook. If it is text after all, %s.", t.Name, project.AddRuleAdvice(t.Rule, t.Rule.Codec))
	case file.Kind != project.Text:
		c.binary++
		return nil
	case looksLikeData(file):
		c.skipped = append(c.skipped, t.Name+" was passed over: it is full of control characters, like a binary file. If it is text, give it an exact rule without invalid=keep.")
		return nil
	case !named && c.to.Codec != codec.UTF8() && slices.Contains([]string{".gitignore", ".gitattributes", ".gitmodules"}, filepath.Base(t.Real)):
		c.skipped = append(c.skipped, t.Name+" was passed over: git reads it as UTF-8.")
		return nil
	}
	// A file that is in the encoding already keeps its BOM, or its lack of one.
	if file.Format.Codec == c.to.Codec && (file.Format.BOM || !c.to.BOM || c.to.Codec.UnitSize() > 1) && file.Misfit() == nil {
		c.already++
		return nil
	}
	if file, err = c.store.LoadExisting(t); err != nil {
		return err
	}
	return c.addFile(file)
}

func (c *Plan) addFile(file *project.File) error {
	data, err := recode(file, c.to)
	if err != nil {
		return err
	}
	if int64(len(data)) > c.store.MaxTextBytes {
		return &project.GrowthError{Name: file.Name, Limit: c.store.MaxTextBytes}
	}
	r := &recoding{Target: file.Target, from: file.Format, sameBytes: bytes.Equal(file.Data, data)}
	r.needsExact = c.to.Codec.IsBinary(data) || sniff.ReadsBetterAsUTF8(data, c.to.Codec)
	c.files, c.declarations = append(c.files, r), append(c.declarations, staleDeclaration(file, c.to.Codec)...)
	if r.sameBytes {
		return nil
	}
	c.hazards = append(c.hazards, newHazards(file, data, c.to)...)
	if file.HardLinks() > 1 {
		err = c.links.add(file.Name, file.Real, file.Version().Hash, file.HardLinks())
	}
	if err != nil {
		return err
	}
	return c.stage(file, data)
}

// looksLikeData reports a file that is binary but for the lack of a NUL, and
// that converting would ruin.
func looksLikeData(file *project.File) bool {
	declaredText := file.Rule.Exact && !file.Rule.KeepInvalid || file.Format.BOM || file.Format.Codec.UnitSize() > 1
	if file.Format.Codec.EBCDIC() && !declaredText {
		return suggest.LooksLikeData(file.Format.Codec.AppendDecoded(nil, file.Data[:min(len(file.Data), 1024)]))
	}
	// EBCDIC under another rule is not passed over: it is refused, with the rule that it needs.
	return !declaredText && !sniff.Foreign(file.Data) && suggest.LooksLikeData(file.Data)
}

// recode converts a file's bytes, if it is beyond doubt what they say.
func recode(file *project.File, to codec.Format) ([]byte, error) {
	if err := file.Misfit(); err != nil {
		return nil, err
	}
	if file.Kind != project.Text {
		return nil, fmt.Errorf("%s changed while it was being checked. Run the command again.", file.Name)
	}
	if bad := file.Malformed(); bad != nil {
		return nil, fmt.Errorf("%s has bytes that stand for no character and so cannot be converted: %w. Replace their markers with Edit first.", file.Name, bad)
	}
	text := file.Format.Codec.AppendDecoded(nil, file.Data[file.Text().Whole().Start:])
	data, err := to.Codec.Encode(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s cannot be converted: %w. Replace those characters, or choose another encoding.", file.Name, err)
	}
	if !bytes.Equal(to.Codec.AppendDecoded(nil, data), text) || !to.BOM && codec.DetectBOM(data) != nil {
		return nil, fmt.Errorf("%s would not read back the same as %s. Choose another encoding.", file.Name, project.FormatName(to))
	}
	if to.Codec.EBCDIC() && file.Format.Codec.EBCDIC() {
		for i := range data {
			if r, _ := to.Codec.DecodeRune(data[i:]); r == '\n' {
				data[i] = file.Data[i] // NL and LF both decode to that, and each stays what it was
			}
		}
	}
	if to.BOM {
		data = slices.Concat(to.Codec.BOM(), data)
	}
	return data, nil
}
