package convert

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules/declared"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/op/setrule"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
)

// A tree is a project with those nested in it, since one build file may speak for them all.
type tree struct {
	root     string
	files    []fileRecord // every file, in the order of their paths
	projects map[string]*project.Project
	settings *declared.Settings
	sources  map[string]*settingsFile // by real path
	uses     map[*declared.Setting]*use

	includers map[string][]includer // by the lower-case name of what they include
}

// A fate is what a conversion does with a file.
type fate uint8

const (
	untouched fate = iota
	ignored        // by version control
	denied
	converted
	left // under its rule, though it was asked for
)

// A fileRecord is all that a conversion keeps of a file.
type fileRecord struct {
	setrule.Need
	root string // of its rules
	fate fate
}

// treeOf returns the tree that a rules root is in.
func (c *conversion) treeOf(ctx context.Context, root string) (*tree, error) {
	if t := c.trees[root]; t != nil {
		return t, nil
	}
	p, err := c.openProject(ctx, root)
	if err != nil {
		return nil, err
	}
	top := c.outermostRoot(ctx, root)
	i := slices.IndexFunc(c.ordered, func(t *tree) bool { return t.root == top })
	if i < 0 {
		i, c.ordered = len(c.ordered), append(c.ordered, c.newTree(ctx, top))
	}
	t := c.ordered[i]
	c.trees[root], t.projects[root] = t, p
	return t, nil
}

func (c *conversion) openProject(ctx context.Context, root string) (*project.Project, error) {
	t, err := c.store.RulesFile(ctx, root)
	if err != nil {
		return nil, err
	}
	file, err := c.store.Load(t)
	if err != nil {
		return nil, err
	}
	return c.store.OpenProject(root, file)
}

// outermostRoot stays within one checkout, and within what is served.
func (c *conversion) outermostRoot(ctx context.Context, root string) string {
	within, _ := checkout.Find(root)
	for dir := root; dir != filepath.Dir(dir) && dir != within.Top; {
		dir = filepath.Dir(dir)
		if scope := c.store.Policy.Scope(dir); scope.Root == dir && scope.Rules != nil && !access.IsHomeOrFilesystemRoot(dir) {
			if _, err := c.store.Policy.Locate(ctx, dir, access.Reading); err == nil {
				root = dir
			}
		}
	}
	return root
}

func (c *conversion) newTree(ctx context.Context, root string) *tree {
	t := &tree{root: root, projects: map[string]*project.Project{}, sources: map[string]*settingsFile{}, uses: map[*declared.Setting]*use{}}
	top := access.Path{Path: disk.Path{Absolute: root, Real: root}, IsDir: true}
	// Ignored and denied files have rules too. No link is followed, as a rule goes by the real path.
	everything := project.ScanOptions{Options: walk.Options{NoIgnore: true, NoLinks: true, Denied: true}}
	for f := range c.store.NewScan(everything, top).Files(ctx) {
		if f.Entry.Err != nil || f.IsRulesFile() {
			continue
		}
		record := fileRecord{setrule.Need{Real: f.Real}, f.Entry.Scope.Root, ignored}
		if f.Entry.Denied {
			record.fate = denied
		}
		t.files = append(t.files, record)
	}
	slices.SortFunc(t.files, func(a, b fileRecord) int { return strings.Compare(a.Real, b.Real) })
	for f := range c.store.NewScan(project.ScanOptions{Options: walk.Options{NoWorktrees: true}}, top).Files(ctx) {
		if record := t.record(f.Real); record != nil {
			record.fate = untouched
		}
	}
	t.readSettings(ctx, c.store)
	t.readIncludes(ctx, c.store)
	return t
}

func (t *tree) find(real string) (int, bool) {
	return slices.BinarySearchFunc(t.files, real, func(f fileRecord, real string) int { return strings.Compare(f.Real, real) })
}

// record returns nil for a file that the tree lacks.
func (t *tree) record(real string) *fileRecord {
	if i, found := t.find(real); found {
		return &t.files[i]
	}
	return nil
}

func (t *tree) add(target project.Target, becomes fate, need setrule.Need) {
	i, found := t.find(target.Real)
	if !found { // it is new, or in a folder that no walk enters
		t.files = slices.Insert(t.files, i, fileRecord{Need: setrule.Need{Real: target.Real}})
	}
	need.Real = t.files[i].Real
	t.files[i] = fileRecord{need, target.Rule.Root, becomes}
}

// rel returns a path below the tree's root as settings spell it.
func (t *tree) rel(real string) string { return relative(t.root, real) }

func relative(root, real string) string {
	return strings.TrimPrefix(filepath.ToSlash(real[len(root):]), "/")
}

func (t *tree) readSettings(ctx context.Context, store *project.Store) {
	editorFolders := []string{".settings", ".idea", ".vscode"} // whose settings count although version control ignores them
	var paths []string
	for _, f := range t.files {
		if f.fate == untouched || f.fate == ignored && slices.Contains(editorFolders, filepath.Base(filepath.Dir(f.Real))) {
			paths = append(paths, t.rel(f.Real))
		}
	}
	const ownAttributes = ".git/info/attributes" // where no walk goes
	if _, err := os.Stat(filepath.Join(t.root, ownAttributes)); err == nil {
		paths = append(paths, ownAttributes)
	}
	loaded, texts := map[string]*settingsFile{}, map[string][]byte{}
	t.settings = declared.ReadSettings(paths, func(rel string) ([]byte, error) {
		file, err := open(ctx, store, filepath.Join(t.root, rel))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		loaded[rel] = &settingsFile{real: file.Real, hash: file.Fingerprint().Hash}
		file, _ = asWritten(file) // its labels are ASCII, whatever else is amiss
		texts[rel] = writtenText(file)
		return texts[rel], nil
	})
	for _, s := range t.settings.All {
		source := loaded[s.Source]
		if t.sources[source.real] == nil {
			t.sources[source.real] = source
		}
		source = t.sources[source.real]
		t.uses[s] = &use{source: source}
		if s.Compiles() && !s.IsPath && !slices.ContainsFunc(paths, s.Matches) {
			continue // it may be for sources that we cannot tell, so the review is to mention it
		}
		for _, v := range s.Values {
			source.lines = append(source.lines, lineAt(texts[s.Source], v.Offset))
		}
	}
}

// open loads a text file, whether or not it decodes.
func open(ctx context.Context, store *project.Store, path string) (*project.File, error) {
	t, err := store.ResolveFile(ctx, path, access.Reading)
	if err != nil {
		return nil, err
	}
	file, err := store.Load(t)
	switch {
	case err != nil:
		return nil, err
	case !file.Exists:
		return nil, fs.ErrNotExist
	case file.Kind != project.Text:
		return nil, fmt.Errorf("%s is %w", file.Name, errNotText)
	}
	return file, nil
}

var errNotText = errors.New("not text")
