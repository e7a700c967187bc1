package grep

import (
	"context"
	"fmt"
	"os"

	"github.com/codepage-bridge/codepage-bridge/tools/internal/textfile"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/walk"
)

// A searchedFile is the outcome for one entry of a walk.
type searchedFile struct {
	textfile.Target
	printout
	verdict
	entry         walk.Entry
	skipped       error
	otherSpelling bool // it has the text in another spelling too
}

// Run searches one file or directory.
func (g *Search) Run(ctx context.Context, t textfile.Target) error {
	if !t.IsDir {
		return g.searchFile(ctx, t)
	}
	policy := g.store.Policy
	entries := walk.Tree(ctx, policy, t.Path, walk.Options{NoIgnore: g.NoIgnore, Select: g.filter.Selector(policy.Start(), t.Path)})
	pass := g.Cache.Begin(t.Real)
	defer pass.End()
	newWorker := func(ctx context.Context) func(walk.Entry) *searchedFile { return g.newWorker(ctx, pass).search }
	for f := range walk.Each(ctx, entries, newWorker) {
		if err := g.collect(f); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// searchFile refuses what a walk would only note.
func (g *Search) searchFile(ctx context.Context, t textfile.Target) error {
	f, w, label := &searchedFile{Target: t}, g.newWorker(ctx, nil), ""
	if g.AlwaysLabel {
		label = t.Name
	}
	if info, err := os.Lstat(t.Real); err != nil || info.Size() <= largeFileBytes || !w.searchInPieces(f, label) {
		file, err := g.store.LoadExisting(t)
		if err != nil {
			return err
		}
		if t.Unsearchable(file.Data) {
			return file.CheckText()
		}
		if w.match(f, file.Data, label); f.undecodable {
			return file.CheckText()
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return g.collect(f)
}

// collect takes the outcomes in the order of their paths.
func (g *Search) collect(f *searchedFile) error {
	if f == nil {
		g.searchedFiles++
		return nil
	}
	if f.skipped != nil || f.entry.Ignored {
		g.warnings.Skip(f.Name, f.entry, f.skipped)
		return nil
	}
	g.searchedFiles++
	g.warnings.addMismatches(f)
	if f.otherSpelling {
		g.spellings.Add(f.Name)
	}
	if f.Matching == 0 {
		return nil
	}
	g.matchingFiles++
	g.matchingLines += f.Matching
	if g.countOnly.Load() {
		return nil
	}
	if g.Mode == contentMode && g.Layout.hasContext() && g.matchingFiles > 1 {
		if err := g.emit([]byte(groupSeparator), false); err != nil {
			return err
		}
	}
	switch g.Mode {
	case filesMode:
		f.Lines = []byte(f.Name + "\n")
	case countMode:
		f.Lines = fmt.Appendf(nil, "%s:%d\n", f.Name, f.Matching)
	}
	return g.emit(f.Lines, f.Cut)
}

func (g *Search) emit(lines []byte, hasCut bool) error {
	more, err := g.Emit(lines, hasCut)
	g.countOnly.Store(!more)
	return err
}
