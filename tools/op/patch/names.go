package patch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
)

// findBase settles where the patch's names start. Git's start at the top of the checkout wherever it was run, and
// others at the start directory. If no file of the patch is there, the project's root is tried too.
func (r *Run) findBase(ctx context.Context) {
	start, root := r.Store.Policy.Start(), r.Store.ProjectRoot()
	r.bounds = append(r.Store.Policy.Roots(ctx), root)
	bases := []string{start, root}
	if slices.ContainsFunc(r.patch.sections, func(s *section) bool { return s.fromGit }) {
		bases = []string{root, start}
		if c, found := checkout.Find(start); found && r.staysInBounds(c.Top) {
			bases = []string{c.Top, root, start}
		}
	}
	for _, r.base = range slices.Compact(slices.Clone(bases)) {
		if slices.ContainsFunc(r.patch.sections, func(s *section) bool { return s.action != create && r.exists(s.oldName) }) {
			return
		}
	}
	r.base = bases[0]
}

func (r *Run) staysInBounds(base string) bool {
	return !slices.ContainsFunc(r.patch.sections, func(s *section) bool {
		return s.newName != "" && !r.inBounds(filepath.Join(base, s.newName))
	})
}

func (r *Run) inBounds(path string) bool {
	return slices.ContainsFunc(r.bounds, func(dir string) bool { return disk.Within(dir, path) })
}

// given spells a name of the patch as the argument of a tool.
func (r *Run) given(name string) string {
	if filepath.IsAbs(name) || r.base == r.Store.Policy.Start() {
		return name
	}
	return filepath.Join(r.base, name)
}

func (r *Run) exists(name string) bool {
	path, err := disk.Resolve(r.base, name)
	if err != nil || name == "" {
		return false
	}
	if e := r.byKey[r.keyOf(path.Real)]; e != nil {
		return e.now.Exists
	}
	_, err = os.Lstat(path.Real)
	return err == nil
}

func (r *Run) keyOf(real string) string {
	first, _ := r.names.Add(real)
	return first
}

// meant returns a name that is not there as one that is, if it has Windows' separators or an a/ or b/ that the other name lacks.
func (r *Run) meant(name string) string {
	slashed := strings.ReplaceAll(name, `\`, "/")
	others := []string{slashed, strings.TrimPrefix(slashed, "a/"), strings.TrimPrefix(slashed, "b/")}
	for _, other := range others {
		if other != name && !r.exists(name) && r.exists(other) {
			return other
		}
	}
	return name
}

// nameOf picks the file that a section is for. Outside git, its two names are those of two copies:
// main.c.orig and main.c, or old/main.c and new/main.c.
func (r *Run) nameOf(s *section) (string, error) {
	oldName, newName := s.oldName, s.newName
	if !s.generated && s.action == modify || strings.Contains(oldName, `\`) {
		oldName, newName = r.meant(oldName), r.meant(newName)
	}
	switch {
	case s.action == rename || s.action == duplicate || oldName == newName || newName == "":
		return oldName, nil
	case oldName == "":
		return newName, nil
	}
	oldTop, oldRest, _ := strings.Cut(filepath.ToSlash(oldName), "/")
	_, newRest, _ := strings.Cut(filepath.ToSlash(newName), "/")
	names := []string{newName, oldName}
	switch {
	case oldRest == newRest && oldRest != "" && oldTop != "":
		if !r.exists(filepath.Dir(newName)) || r.exists(newRest) {
			return newRest, nil
		}
	case strings.HasPrefix(newName, oldName):
		slices.Reverse(names)
	case !s.generated && !strings.HasPrefix(oldName, newName):
		return "", fmt.Errorf("The header names two files, %s and %s. Give one name twice or, to rename, put `diff --git`, "+
			"`rename from %[1]s` and `rename to %[2]s` above it.", oldName, newName)
	}
	if !r.exists(names[0]) && r.exists(names[1]) {
		return names[1], nil
	}
	return names[0], nil
}

// resolve finds the file of a name. Outside git, tools on Windows spell names in the system's codepage.
func (r *Run) resolve(ctx context.Context, s *section, name string) (project.Target, error) {
	t, err := r.Store.ResolveFile(ctx, r.given(name), access.Reading) // the change checks the files that it writes
	if err != nil || utf8.ValidString(name) || s.fromGit || r.exists(name) {
		return t, err
	}
	if c := t.Rule.Codec; c.ASCIICompatible() && c.FirstInvalid([]byte(name)) < 0 {
		return r.resolve(ctx, s, string(c.AppendDecoded(nil, []byte(name))))
	}
	return t, fmt.Errorf("The name %q is neither UTF-8 nor in the encoding of its rule. Type it again, and save the patch as UTF-8.", name)
}

// open returns the entry for a name, and loads its file the first time.
func (r *Run) open(ctx context.Context, s *section, name string) (*entry, error) {
	t, err := r.resolve(ctx, s, name)
	if t.Real != "" && !r.inBounds(t.Real) {
		return nil, fmt.Errorf("%s leaves the project, %s. Correct the path, or leave the file out of the patch.",
			name, r.Store.ProjectRoot())
	}
	if err != nil {
		return nil, err
	}
	if e := r.byKey[r.keyOf(t.Real)]; e != nil {
		return e, nil
	}
	e := &entry{number: s.number}
	if len(r.patch.sections) == 1 && s.action == modify { // then parallel calls take turns, as Edits do
		e.original, err = r.Change.Load(ctx, t)
	} else {
		e.original, err = r.Store.Load(t)
	}
	if err != nil {
		return nil, err
	}
	e.now = e.original
	r.byKey[r.keyOf(t.Real)], r.entries = e, append(r.entries, e)
	return e, nil
}
