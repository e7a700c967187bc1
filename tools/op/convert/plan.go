// Package convert re-encodes files together with all that speaks of their encoding.
//
//   - [Run] takes each file through its reader's needs (readers.go, resources.go) and its new bytes (recode.go), and stages them.
//   - A tree (tree.go) then brings the settings of builds and editors in line (settings.go).
//   - Each project's rules follow (rules.go).
//   - The [Report] has what changed, what was left, and what needs a person (review.go).
//
// Of each file it keeps the name and a few bytes, so memory hardly grows with the tree.
package convert

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/op/setrule"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A Request is what to convert, and to what.
type Request struct {
	Paths         []access.Path
	Filter        walk.Filter
	Filtered      bool
	Picks         bool // the filter names what to convert, and not just what to leave out
	To            *codec.Codec
	BOM           rules.BOMOption // for UTF-8; unset gives one where the file's reader needs it
	AcceptHazards bool
	Complete      bool // the report is to hold every file and place
	Progress      func(files int)
}

// A conversion is a request under way.
type conversion struct {
	Request
	store    *project.Store
	change   *project.Change
	scan     *project.Scan
	report   *Report
	trees    map[string]*tree // by each rules root in them
	ordered  []*tree
	meanings map[rules.Decision]*rules.Decision // so that files share them
	links    hardLinks
	faults   report.List
}

// Run stages the whole conversion in change, or refuses it.
func Run(ctx context.Context, store *project.Store, change *project.Change, request Request) (*Report, error) {
	const faultBytes = 2500
	c := &conversion{
		Request: request, store: store, change: change, report: newReport(request), faults: report.List{Room: faultBytes},
		trees: map[string]*tree{}, meanings: map[rules.Decision]*rules.Decision{},
	}
	options := project.ScanOptions{Options: walk.Options{Filter: request.Filter}, Progress: request.Progress}
	c.scan = store.NewScan(options, request.Paths...)
	if err := c.convertFiles(ctx); err != nil {
		return nil, err
	}
	for _, t := range c.ordered {
		if err := errors.Join(c.followSettings(ctx, t), c.followRules(ctx, t)); err != nil {
			return nil, fmt.Errorf("%w\nNothing was converted.", err)
		}
		c.reviewOthers(ctx, t)
		c.reviewIncludes(ctx, t)
	}
	c.report.Notes = c.scan.Notes()
	return c.report, ctx.Err()
}

func (c *conversion) convertFiles(ctx context.Context) error {
	loader := c.store.NewLoader()
	for f := range c.scan.Files(ctx) {
		if f.Err != nil {
			return fmt.Errorf("%w\nNothing was converted.", f.Err)
		}
		if err := c.consider(ctx, loader, f); err != nil {
			c.faults.Add(err.Error())
		}
	}
	for _, err := range c.links.faults() {
		c.faults.Add(err.Error())
	}
	if c.faults.Count == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%s\nNothing was converted, because of %s. Fix what is named above, or leave such files out with -g '!NAME'.",
		strings.Join(c.faults.Rows("There are %d more."), "\n"), report.Counted(c.faults.Count, "file"))
}

// consider passes over what is no text in a directory, and refuses it if it was named.
func (c *conversion) consider(ctx context.Context, loader *project.Loader, f project.Listed) error {
	file, err := loader.Load(f.Target, f.Entry)
	switch {
	case err != nil:
		return err
	case f.IsRulesFile() && f.Named:
		return fmt.Errorf("%s is a rules file, which stays UTF-8 or what its BOM says.", f.Name)
	case f.IsRulesFile():
		return nil
	case f.Named && (file.Kind != project.Text || looksLikeData(file)):
		return fmt.Errorf("%s is a binary file, picture, PDF or notebook. If it is text after all, %s.",
			f.Name, project.AddRuleAdvice(f.Rule, f.Rule.Codec))
	case file.Kind != project.Text:
		c.scan.Binary++
		return nil
	case looksLikeData(file):
		c.report.leave("they are full of control characters, like binary files; an exact rule without invalid=keep makes one text", f.Name)
		return nil
	}
	already := c.isAlready(file)
	if already {
		c.report.Already++
		if f.Rule.Codec == c.To || f.Named {
			return nil
		}
	}
	t, err := c.treeOf(ctx, f.Rule.Root)
	if err != nil {
		return err
	}
	if already { // by its BOM, and its rule may as well follow
		t.add(f.Target, untouched, setrule.Need{Want: c.meaningFor(f.Rule, t.readerOf(file).format(file, c.Request)), Optional: true})
		return nil
	}
	file, err = c.store.LoadExisting(f.Target)
	if err != nil {
		return err
	}
	if file.Kind != project.Text {
		return fmt.Errorf("%s changed while it was being checked. Run the command again.", file.Name)
	}
	return c.convert(t, file, f.Named)
}

// isAlready reports a file that is in the encoding. It keeps its BOM, or its lack of one, unless one is asked for.
func (c *conversion) isAlready(file *project.File) bool {
	lacksBOM := c.To == codec.UTF8() && c.BOM == rules.BOMYes && !file.Format.BOM && !harmedByBOM(file)
	return file.Format.Codec == c.To && !lacksBOM && file.Misfit() == nil
}

// looksLikeData reports a file that is binary but for the lack of a NUL, and
// that converting would ruin.
func looksLikeData(file *project.File) bool {
	declaredText := file.Rule.Exact && !file.Rule.KeepInvalid || file.Format.BOM || file.Format.Codec.UnitSize() > 1
	if file.Format.Codec.EBCDIC() && !declaredText {
		return sniff.LooksLikeData(file.Format.Codec.AppendDecoded(nil, file.Data[:min(len(file.Data), 1024)]))
	}
	// EBCDIC under another rule is not passed over: it is refused, with the rule that it needs.
	return !declaredText && !sniff.Foreign(file.Data) && sniff.LooksLikeData(file.Data)
}

// convert stages one text file, or leaves it under its rule.
func (c *conversion) convert(t *tree, stored *project.File, named bool) error {
	file, misfit := asWritten(stored)
	reader := t.readerOf(file)
	leave := func(reason, kinds string) error {
		if named {
			return fmt.Errorf("%s would be misread in %s: %s. --accept-hazards converts it all the same.", file.Name, c.To.Name(), reason)
		}
		t.add(file.Target, left, setrule.Need{Want: c.share(file.Rule), Exact: file.Rule.Exact, Kinds: kinds, Optional: file.Format.BOM})
		c.report.leave(reason, file.Name)
		return nil
	}
	switch {
	case reader.cannotTake(file, c.To, named) && (!named || !c.AcceptHazards):
		return leave(reader.limit, reader.extensions)
	case misfit != nil:
		return misfit
	case file.Malformed() != nil && named:
		return fmt.Errorf("%s has bytes that stand for no character and so cannot be converted: %w. Replace their markers with Edit first.",
			file.Name, file.Malformed())
	case file.Malformed() != nil:
		return leave("they have bytes that stand for no character; replace their markers with Edit, and convert again", "")
	}
	to := reader.format(file, c.Request)
	next, err := recode(file, to, nil, c.BOM == rules.BOMYes)
	if err != nil {
		return err
	}
	hazards := c.addedHazards(file, next)
	for _, h := range hazards {
		if h.Tolerable || c.AcceptHazards {
			continue
		}
		if named {
			return fmt.Errorf("%s --accept-hazards converts it all the same.", h.Message(file.Name))
		}
		return leave(fmt.Sprintf("they would get a hazard of the kind %s; name one to see it, or pass --accept-hazards", h.Kind), "")
	}
	need := setrule.Need{Want: c.meaningFor(file.Rule, to), Exact: next.needsExact()}
	if to.BOM && c.BOM == rules.BOMUnset {
		need.Kinds = reader.extensions
	}
	t.add(file.Target, converted, need)
	t.countUse(file, next)
	c.review(t, file, next, hazards)
	if t.holdBack(stored, to) {
		return nil
	}
	return c.stage(stored, file, next, c.change.AddBytes)
}

// asWritten returns a text file, and how it does not fit its rule. One that a branch from before a conversion
// has brought in is read in the encoding that the rule remembers.
func asWritten(file *project.File) (*project.File, error) {
	misfit := file.Misfit()
	if misfit == nil || file.Rule.Was == nil {
		return file, misfit
	}
	earlier := file.Target
	earlier.Rule.Codec, earlier.Rule.Exact = file.Rule.Was, false
	old := earlier.Classify(file.Data)
	if old.Kind != project.Text || old.Malformed() != nil || old.Misfit() != nil {
		return file, misfit
	}
	old.Rule = file.Rule
	return old, nil
}

// stage hands on a file's new bytes. stored is the file from the store, and file how it was read.
func (c *conversion) stage(stored, file *project.File, next *recoded, add func(*project.File, []byte) error) error {
	c.report.addFile(file, next)
	if bytes.Equal(stored.Data, next.data) {
		return nil
	}
	if int64(len(next.data)) > c.store.MaxTextBytes {
		return c.store.GrowthError(file.Name)
	}
	if stored.HardLinks() > 1 {
		if err := c.links.add(stored.Name, stored.Real, stored.Fingerprint().Hash, stored.HardLinks()); err != nil {
			return err
		}
	}
	return add(stored, next.data)
}

// meaningFor is the rule that takes over from d for a file in another format.
func (c *conversion) meaningFor(d rules.Decision, to codec.Format) *rules.Decision {
	next := d
	next.Codec, next.EOL, next.KeepInvalid, next.BOM = to.Codec, project.EndingUnder(d, to.Codec), false, rules.BOMUnset
	if to.BOM {
		next.BOM = rules.BOMYes
	}
	if d.Codec != to.Codec {
		next.Was = d.Codec
	}
	return c.share(next)
}

func (c *conversion) share(d rules.Decision) *rules.Decision {
	m := setrule.Meaning(d)
	c.meanings[m] = cmp.Or(c.meanings[m], &m)
	return c.meanings[m]
}

// askedDir returns a directory that was asked for and holds the path, or "".
func (c *conversion) askedDir(real string) string {
	for _, top := range c.Paths {
		if top.IsDir && disk.Within(top.Real, real) {
			return top.Real
		}
	}
	return ""
}
