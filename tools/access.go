package tools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/disk"
)

// An intent is what a call means to do with a path.
type intent int

const (
	reading intent = iota
	writing
)

// A target is a file or directory that a call may use. It need not exist.
type target struct {
	disk.Path
	name  string // for results and messages
	isDir bool
	rule  rules.Decision
}

// resolve applies the access policy to a path as the caller gave it, and
// decides its codec.
func (w *Workspace) resolve(ctx context.Context, given string, use intent) (target, error) {
	t, err := w.locate(ctx, given, use)
	if err != nil {
		return target{}, err
	}
	t.rule, err = w.decide(t)
	return t, err
}

// resolveFile is resolve for the file_path of a tool that takes no directory.
func (w *Workspace) resolveFile(ctx context.Context, given string, use intent) (target, error) {
	if given == "" {
		return target{}, errors.New("file_path is missing. Give the path of a file.")
	}
	t, err := w.resolve(ctx, given, use)
	if err == nil && t.isDir {
		err = fmt.Errorf("%s is a directory. Give the path of a file; Glob lists them.", t.name)
	} else if err == nil && os.IsPathSeparator(given[len(given)-1]) {
		err = fmt.Errorf("%s ends in a slash, so it names a directory. Give the path of a file; Write creates its directories.", onOneLine(given))
	}
	return t, err
}

// locate is the part of resolve that holds with or without a rules file.
func (w *Workspace) locate(ctx context.Context, given string, use intent) (target, error) {
	// Taken as it stands, "~/x" would make a directory called ~ in the project.
	if strings.HasPrefix(filepath.ToSlash(given), "~/") {
		return target{}, fmt.Errorf("%s starts with ~, which only a shell expands. Give the absolute path, or start with ./~ for a directory of that name.", onOneLine(given))
	}
	path, err := disk.Resolve(w.start, given)
	if err != nil {
		return target{}, err
	}
	t := target{Path: path, name: w.display(path.Absolute)}
	if !disk.Within(w.start, path.Absolute) && disk.Within(w.start, path.Real) {
		t.name = w.display(path.Real)
	}
	info, err := os.Stat(path.Real)
	t.isDir = err == nil && info.IsDir()
	if err := w.checkDenies(t); err != nil {
		return target{}, err
	}
	if err := w.checkLinks(t); err != nil {
		return target{}, err
	}
	if err := w.checkConfinement(ctx, t); err != nil {
		return target{}, err
	}
	if use == writing {
		return t, w.checkWrite(t)
	}
	return t, nil
}

func (w *Workspace) decide(t target) (rules.Decision, error) {
	dir := t.Real
	if !t.isDir {
		dir = filepath.Dir(dir)
	}
	rulesPath, err := rules.Find(dir)
	if err != nil {
		return rules.Decision{}, err
	}
	g, granted := w.grantFor(t.Real)
	switch {
	case rulesPath == "" && !granted:
		return rules.Decision{}, fmt.Errorf("%s is not served: no %s file stands above it. "+
			"Run `codepage-bridge init` in the project's top directory, or start the server with --root DIR to serve a directory as UTF-8.",
			t.name, rules.FileName)
	case t.isRulesFile():
		return rules.ForRulesFile(t.Real), nil
	case rulesPath == "":
		return rules.Default(g.dir, t.Real), nil
	}
	file, err := rules.Load(rulesPath)
	if err != nil {
		return rules.Decision{}, fmt.Errorf("%w\n%s cannot be opened until its rules are valid. Read and Edit %s to repair them.", err, t.name, w.display(rulesPath))
	}
	return file.Decide(t.Real), nil
}

func (t target) isRulesFile() bool {
	named := func(path string) bool { return strings.EqualFold(filepath.Base(path), rules.FileName) }
	return !t.isDir && (named(t.Real) || named(t.Absolute))
}

// checkLinks refuses a link that leaves the project in which it stands.
func (w *Workspace) checkLinks(t target) error {
	for _, link := range t.Links {
		root, err := w.projectRoot(filepath.Dir(link.At))
		if err != nil {
			return err
		}
		namedByFlag := slices.ContainsFunc(w.grants, func(g grant) bool { return g.dir == link.Target && !disk.Within(g.dir, root) })
		if root != "" && !disk.Within(root, link.Target) && !namedByFlag {
			return fmt.Errorf("%s is not served: the link %s leads out of the project root %s, to %s. If that place is served too, use its own path.",
				t.name, w.display(link.At), root, link.Target)
		}
	}
	return nil
}

// projectRoot returns the root of the project that holds a real directory, or "".
func (w *Workspace) projectRoot(dir string) (string, error) {
	rulesPath, err := rules.Find(dir)
	if rulesPath != "" {
		return filepath.Dir(rulesPath), nil
	}
	g, _ := w.grantFor(dir)
	return g.dir, err
}

func (w *Workspace) checkConfinement(ctx context.Context, t target) error {
	if !w.confine {
		return nil
	}
	roots := w.roots(ctx)
	if slices.ContainsFunc(roots, func(root string) bool { return disk.Within(root, t.Real) }) {
		return nil
	}
	return fmt.Errorf("%s is outside the workspace (%s), and the server runs with --confine. Ask the user to add its directory to the client's roots, or with --root.",
		t.name, strings.Join(slices.Compact(roots), ", "))
}

func (w *Workspace) checkWrite(t target) error {
	if of, _, ok := disk.Leftover(filepath.Base(t.Real)); ok {
		return fmt.Errorf("%s cannot be written: that name is kept for the working files of a write to %s. Use another name.", t.name, of)
	}
	if !t.isDir && slices.Contains(strings.Split(strings.ToLower(filepath.Dir(t.Real)), string(filepath.Separator)), rules.FileName) {
		return fmt.Errorf("%s cannot be written: a directory called %s would be taken for a broken rules file. Use another name.", t.name, rules.FileName)
	}
	if g, granted := deepestGrant(slices.Concat(w.grants, w.barred), t.Real); granted && !g.writable {
		return fmt.Errorf("%s cannot be written: %s is served read-only (--read-root). Ask the user to make the change, or to grant its directory with --root.", t.name, g.dir)
	}
	for _, path := range t.spellings() {
		if source := w.firstMatch(w.writeDenies, path, t.isDir); source != "" {
			return fmt.Errorf("%s cannot be written: the user keeps it from being changed (--deny-write %s). Go on without the change, or ask the user.", t.name, source)
		}
	}
	if w.allowProtected {
		return nil
	}
	for _, path := range t.spellings() {
		if what := protectedPart(path); what != "" {
			return fmt.Errorf("%s cannot be written: %s is protected, because a change there can run code. Ask the user to make the change, or to start the server with --allow-protected.", t.name, what)
		}
	}
	return nil
}

// spellings returns each path by which the call reaches the target: as given,
// through each link on the way, and as it really is.
func (t target) spellings() []string {
	paths := []string{t.Absolute, t.Real}
	for _, link := range t.Links {
		if rest, err := filepath.Rel(link.Target, t.Real); err == nil && disk.Within(link.Target, t.Real) {
			paths = append(paths, filepath.Join(link.At, rest))
		}
	}
	// What a killed write left behind holds a file's content under another name.
	if of, _, ok := disk.Leftover(filepath.Base(t.Real)); ok {
		paths = append(paths, filepath.Join(filepath.Dir(t.Real), of))
	}
	return paths
}

// protectedPart names the part of a path that can make a program run code, or "".
func protectedPart(path string) string {
	names := strings.Split(strings.ToLower(filepath.ToSlash(path)), "/")
	for i, name := range names {
		switch {
		case name == ".git", name == ".hg", name == ".svn", name == ".mcp.json":
			return name
		case i == 0 || names[i-1] != ".claude":
		case name == "hooks", strings.HasPrefix(name, "settings") && strings.HasSuffix(name, ".json"):
			return ".claude/" + name
		}
	}
	return ""
}

// display returns a path for a result: relative to the start directory if it is
// below it, with forward slashes, and always on one line.
func (w *Workspace) display(path string) string {
	if rest, ok := strings.CutPrefix(path, w.start); ok && len(rest) > 1 && rest[0] == filepath.Separator {
		path = rest[1:] // the usual case, which a search meets once for every file
	} else if disk.Within(w.start, path) {
		if rel, err := filepath.Rel(w.start, path); err == nil {
			path = rel
		}
	}
	return onOneLine(filepath.ToSlash(path))
}

func onOneLine(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return unicode.IsControl(r) || r == unicode.ReplacementChar }) {
		return strconv.Quote(path)
	}
	return path
}
