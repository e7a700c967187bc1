package grep

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// A searchedFile is the outcome for one file.
type searchedFile struct {
	project.Target
	printout
	verdict
	otherSpelling bool  // it has the text in another spelling too
	splitLines    []int // where it has the text split over two lines
}

// NoWildcards is the next step when the path to search does not exist.
const NoWildcards = "path is one file or directory, without wildcards; patterns go in Grep's glob or Glob's pattern."

// Run searches files and directories. A path that is refused does not keep the others from being searched.
func (g *Search) Run(ctx context.Context, paths ...string) (err error) {
	for _, path := range paths {
		err = errors.Join(err, g.searchPath(ctx, path))
		if g.sinkFailed || ctx.Err() != nil {
			break
		}
	}
	return err
}

func (g *Search) searchPath(ctx context.Context, path string) error {
	if path == "-" && g.Input != nil {
		return g.searchInput(ctx)
	}
	t, err := g.store.ResolveExisting(ctx, path, NoWildcards)
	if err != nil {
		return err
	}
	if !t.IsDir {
		f, err := g.searchFile(ctx, t)
		if err != nil || !g.count(f) {
			return err
		}
		return g.print(f)
	}
	for f := range g.searchTree(ctx, t) {
		if err := g.print(f); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (g *Search) searchInput(ctx context.Context) error {
	data, err := g.Input()
	if err != nil {
		return err
	}
	f, w := &searchedFile{}, g.newWorker(ctx)
	f.Name = "(standard input)"
	w.matchText(f, w.buffer.Text(data, codec.UTF8()), g.label(f.Name))
	if !g.count(f) {
		return ctx.Err()
	}
	return g.print(f)
}

// label is what goes before the lines of a file that was named.
func (g *Search) label(name string) string {
	if g.AlwaysLabel {
		return name
	}
	return ""
}

// Files yields the files that match in each directory, and prints nothing. A path that is
// a file is yielded whatever it holds, so that the caller can word its refusal.
func (g *Search) Files(ctx context.Context, tops []project.Target) iter.Seq[project.Target] {
	return func(yield func(project.Target) bool) {
		for _, top := range tops {
			if top.IsDir {
				for f := range g.searchTree(ctx, top) {
					if !yield(f.Target) {
						return
					}
				}
				continue
			}
			if f, err := g.searchFile(ctx, top); err == nil {
				g.count(f)
			}
			if !yield(top) {
				return
			}
		}
	}
}

// searchTree counts every outcome below a directory, and yields those with a match, in the order of their paths.
func (g *Search) searchTree(ctx context.Context, dir project.Target) iter.Seq[*searchedFile] {
	return func(yield func(*searchedFile) bool) {
		g.scan.Tops = []access.Path{dir.Path}
		newWorker := func(ctx context.Context) func(project.Listed) (*searchedFile, error) { return g.newWorker(ctx).search }
		for listed, f := range project.Each(ctx, g.scan, newWorker) {
			if listed.Err != nil {
				g.scan.Skip(listed.Err)
				continue
			}
			if g.count(f) && !yield(f) {
				return
			}
		}
	}
}

// searchFile refuses what a walk would only note.
func (g *Search) searchFile(ctx context.Context, t project.Target) (*searchedFile, error) {
	f, w, label := &searchedFile{Target: t}, g.newWorker(ctx), g.label(t.Name)
	if info, err := os.Lstat(t.Real); err != nil || info.Size() <= largeFileBytes || !w.searchInPieces(f, label) {
		file, err := g.store.LoadExisting(t)
		if err != nil {
			return nil, err
		}
		if t.Unsearchable(file.Data) {
			return nil, file.CheckText()
		}
		w.match(f, file.Data, label)
		if f.undecodable {
			return nil, file.CheckText()
		}
	}
	return f, ctx.Err()
}

// count adds an outcome to the totals and the notes, and reports whether it has a match.
func (g *Search) count(f *searchedFile) (matches bool) {
	g.searchedFiles++
	if f == nil {
		return false
	}
	g.warnings.addMismatches(f)
	if f.otherSpelling {
		g.spellings.files.Add(f.Name)
	}
	for _, line := range f.splitLines {
		g.split.Add(fmt.Sprintf("%s:%d", f.Name, line))
	}
	if f.Matching > 0 {
		g.matchingFiles++
		g.matchingLines += f.Matching
	}
	return f.Matching > 0
}

// print emits a file that has a match.
func (g *Search) print(f *searchedFile) error {
	g.warnings.addBOM(f)
	if g.countOnly.Load() {
		return nil
	}
	if g.Mode == ContentMode && g.Layout.hasContext() && g.matchingFiles > 1 {
		if err := g.emit([]byte(groupSeparator), false); err != nil {
			return err
		}
	}
	switch g.Mode {
	case FilesMode:
		f.Lines = []byte(f.Name + "\n")
	case CountMode:
		f.Lines = fmt.Appendf(nil, "%s:%d\n", f.Name, f.Matching)
		if f.Real == "" && !g.AlwaysLabel { // the input alone
			f.Lines = fmt.Appendln(nil, f.Matching)
		}
	}
	return g.emit(f.Lines, f.Cut)
}

func (g *Search) emit(lines []byte, hasCut bool) error {
	more, err := g.Emit(lines, hasCut)
	g.countOnly.Store(!more)
	g.sinkFailed = err != nil
	return err
}
