package access

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// Some clients start their servers in the home directory or in their own. A relative
// path then means one in the project, which only a root of the client's or a --root names.

// startsInProject reports whether a rules file stands above the start directory.
func (p *Policy) startsInProject() bool {
	found, _ := rules.Find(p.start)
	return found != ""
}

// resolve finds the path that the caller means.
func (p *Policy) resolve(ctx context.Context, given string) (disk.Path, error) {
	path, err := disk.Resolve(p.start, given)
	if err != nil || filepath.IsAbs(given) || strings.HasPrefix(filepath.ToSlash(given), "/") {
		return path, err
	}
	projects := p.projectsElsewhere(ctx)
	if len(projects) == 0 {
		return path, nil
	}
	// Results name paths from the start directory, so one that leads into a project stays as it is.
	if found, _ := rules.Find(path.Real); found != "" || holds(projects, path.Real) {
		return path, nil
	}
	holders := slices.DeleteFunc(slices.Clone(projects), func(dir string) bool {
		_, err := os.Lstat(filepath.Join(dir, given))
		return err != nil && len(projects) > 1
	})
	if len(holders) != 1 {
		return path, &RefusedError{report.OneLine(given), SeveralProjects, strings.Join(projects, ", ")}
	}
	return disk.Resolve(holders[0], given)
}

// projectsElsewhere returns the directories of a client that did not start the server in its project.
func (p *Policy) projectsElsewhere(ctx context.Context) (projects []string) {
	advertised, fromClient := p.clientRoots(ctx)
	if !fromClient || holds(advertised, p.start) || p.startsInProject() {
		return nil
	}
	if len(advertised) > 0 {
		return advertised
	}
	for _, g := range p.grants {
		if disk.Within(g.dir, p.start) {
			return nil
		}
		if g.project && !slices.Contains(projects, g.dir) {
			projects = append(projects, g.dir)
		}
	}
	return projects
}

func holds(dirs []string, real string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return disk.Within(dir, real) })
}
