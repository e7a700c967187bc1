package access

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// splitProtected returns the segments of each protected name. Those of version control are always among them.
func splitProtected(names []string) (protected [][]string) {
	for _, name := range append([]string{".git", ".hg", ".svn"}, names...) {
		protected = append(protected, strings.Split(name, "/"))
	}
	return protected
}

// IsProtected reports whether a relative path belongs to an agent's configuration or to version control.
func (p *Policy) IsProtected(rel string) bool { return p.protectedPart("/"+rel) != "" }

// protectedPart names the part of a path that can make a program run code, or "".
func (p *Policy) protectedPart(absolute string) string {
	slashed := strings.ToLower(filepath.ToSlash(absolute))
	for _, folder := range p.worktreeFolders { // which hold projects, although they lie among an agent's configuration
		slashed = strings.ReplaceAll(slashed, "/"+folder+"/", "/")
	}
	names := strings.Split(slashed, "/")
	for i := range names {
		for _, protected := range p.protected {
			if part := names[i:min(i+len(protected), len(names))]; slices.EqualFunc(protected, part, matchesName) {
				return strings.Join(part, "/")
			}
		}
	}
	return ""
}

// IsToolSetting reports whether a relative path is, or lies in, a file or folder that configures an agent or version control.
func (p *Policy) IsToolSetting(rel string) bool {
	for name := range strings.SplitSeq(rel, "/") {
		if slices.ContainsFunc(p.protected, func(protected []string) bool { return matchesName(protected[0], name) }) {
			return true
		}
	}
	return false
}

func matchesName(glob, name string) bool {
	if !strings.Contains(glob, "*") {
		return strings.EqualFold(glob, name)
	}
	matched, _ := path.Match(strings.ToLower(glob), strings.ToLower(name)) // the globs are our own
	return matched
}

// protectedAliases returns the other names that a real path has because a protected name is a
// link. It looks in the start directory, the home directory and each directory above the path.
func (p *Policy) protectedAliases(real string) (aliases []string) {
	dirs := []string{p.start}
	if home, err := os.UserHomeDir(); err == nil {
		dirs = append(dirs, home)
	}
	for dir := real; dir != filepath.Dir(dir); dirs = append(dirs, dir) {
		dir = filepath.Dir(dir)
	}
	for _, dir := range dirs {
		for _, link := range p.protectedLinks(dir) {
			if disk.Within(link.Real, real) {
				aliases = append(aliases, filepath.Join(link.Absolute, real[len(link.Real):]))
			}
		}
	}
	return aliases
}

// protectedLinks lists the links in dir that are protected or hold what is.
func (p *Policy) protectedLinks(dir string) (links []disk.Path) {
	if known, ok := p.knownLinks.Load(dir); ok {
		return known.([]disk.Path)
	}
	links = linksAlong(dir, p.protected)
	p.knownLinks.Store(dir, links)
	return links
}

// linksAlong lists the links on the ways from dir down some lists of segments. It looks at each name once.
func linksAlong(dir string, ways [][]string) (links []disk.Path) {
	below := map[string][][]string{}
	for _, segments := range ways {
		if len(segments) > 0 {
			for _, name := range namesMatching(dir, segments[0]) {
				below[name] = append(below[name], segments[1:])
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(below)) {
		info, err := os.Lstat(filepath.Join(dir, name))
		if err != nil {
			continue
		}
		if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 { // a junction is irregular
			link, err := disk.Resolve(dir, name)
			if err != nil {
				continue // it may lead to another machine
			}
			links = append(links, link)
		}
		links = append(links, linksAlong(filepath.Join(dir, name), below[name])...)
	}
	return links
}

func namesMatching(dir, glob string) (names []string) {
	if !strings.Contains(glob, "*") {
		return []string{glob}
	}
	entries, _ := os.ReadDir(dir) // unreadable, it shows no link
	for _, entry := range entries {
		if matchesName(glob, entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}
