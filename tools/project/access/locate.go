package access

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// An Intent is what a call means to do with a path.
type Intent int

// The intents.
const (
	Reading Intent = iota
	Writing
)

// A Path is a file or directory that a call may use. It need not exist.
type Path struct {
	disk.Path
	Name  string // for results and messages
	IsDir bool
}

// Locate applies the policy to a path as the caller gave it.
func (p *Policy) Locate(ctx context.Context, given string, intent Intent) (Path, error) {
	// Taken as it stands, "~/x" would make a directory called ~ in the project.
	if strings.HasPrefix(filepath.ToSlash(given), "~/") {
		return Path{}, &RefusedError{Name: report.OneLine(given), Cause: Tilde}
	}
	if meant := report.FromOneLine(given); meant != given && !p.exists(given) {
		given = meant
	}
	path, err := p.resolve(ctx, given)
	if err != nil {
		return Path{}, err
	}
	t := Path{Path: path, Name: p.Display(p.Nearer(path))}
	info, err := os.Stat(path.Real)
	t.IsDir = err == nil && info.IsDir()
	if err := p.CheckDenies(t); err != nil {
		return Path{}, err
	}
	if err := p.checkLinks(t); err != nil {
		return Path{}, err
	}
	if err := p.checkConfinement(ctx, t); err != nil {
		return Path{}, err
	}
	if intent == Writing {
		return t, p.CheckWrite(t)
	}
	return t, nil
}

// Nearer returns the path as it was given, unless only its real path lies below the start directory.
func (p *Policy) Nearer(path disk.Path) string {
	if !disk.Within(p.start, path.Absolute) && disk.Within(p.start, path.Real) {
		return path.Real
	}
	return path.Absolute
}

// Dir returns the real directory that the path is, or is in.
func (t Path) Dir() string {
	if t.IsDir {
		return t.Real
	}
	return filepath.Dir(t.Real)
}

// IsRulesFile reports whether the path names a rules file, itself or through a link.
func (t Path) IsRulesFile() bool {
	named := func(path string) bool { return strings.EqualFold(filepath.Base(path), rules.FileName) }
	return !t.IsDir && (named(t.Real) || named(t.Absolute))
}

// Spellings returns each path by which the call reaches the file: as given,
// through each link on the way, and as it really is.
func (t Path) Spellings() []string {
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

// checkLinks refuses a link that leaves the project in which it stands.
func (p *Policy) checkLinks(t Path) error {
	for _, link := range t.Links {
		root, _, err := p.findRoot(filepath.Dir(link.At))
		if err != nil {
			return err
		}
		namedByFlag := slices.ContainsFunc(p.grants, func(g grant) bool { return g.dir == link.Target && !disk.Within(g.dir, root) })
		if root != "" && !disk.Within(root, link.Target) && !namedByFlag {
			return fmt.Errorf("%s is not served: the link %s leads out of the project root %s, to %s. "+
				"If that place is served too, use its own path.", t.Name, p.Display(link.At), root, link.Target)
		}
	}
	return nil
}

func (p *Policy) checkConfinement(ctx context.Context, t Path) error {
	if !p.confine {
		return nil
	}
	roots := p.Roots(ctx)
	if holds(roots, t.Real) {
		return nil
	}
	return &RefusedError{t.Name, Outside, strings.Join(slices.Compact(roots), ", ")}
}

// Display returns a path for a result: relative to the start directory if it is
// below it, with forward slashes, and always on one line.
func (p *Policy) Display(path string) string {
	if rest, ok := strings.CutPrefix(path, p.start); ok && len(rest) > 1 && rest[0] == filepath.Separator {
		path = rest[1:] // the usual case, which a search meets once for every file
	} else if disk.Within(p.start, path) {
		if rel, err := filepath.Rel(p.start, path); err == nil {
			path = rel
		}
	}
	return report.OneLine(filepath.ToSlash(path))
}
