package access

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// CheckWrite refuses a path that may be read but not changed.
func (p *Policy) CheckWrite(t Path) error {
	if of, _, ok := disk.Leftover(filepath.Base(t.Real)); ok {
		return &RefusedError{t.Name, WorkingFileName, of}
	}
	if !t.IsDir && slices.Contains(strings.Split(strings.ToLower(filepath.Dir(t.Real)), string(filepath.Separator)), rules.FileName) {
		return &RefusedError{t.Name, RulesFileName, rules.FileName}
	}
	if g, granted := deepestGrant(slices.Concat(p.grants, p.barred), t.Real); granted && !g.writable {
		return &RefusedError{t.Name, ReadOnlyRoot, g.dir}
	}
	for _, path := range t.Spellings() {
		if source := p.firstMatch(p.writeDenies, path, t.IsDir); source != "" {
			return &RefusedError{t.Name, WriteDenied, source}
		}
	}
	if !p.allowProtected {
		for _, path := range slices.Concat(t.Spellings(), p.protectedAliases(t.Real)) {
			if part := protectedPart(path); part != "" {
				return &RefusedError{t.Name, Protected, part}
			}
		}
	}
	return nil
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
		for _, link := range protectedLinks(dir) {
			if target, err := disk.Resolve(dir, link); err == nil && disk.Within(target.Real, real) {
				aliases = append(aliases, filepath.Join(link, real[len(target.Real):]))
			}
		}
	}
	return aliases
}

// protectedLinks lists the links in dir that are protected or hold what is.
func protectedLinks(dir string) (links []string) {
	exists := func(names ...string) bool {
		path := filepath.Join(dir, filepath.Join(names...))
		info, err := os.Lstat(path)
		if err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 { // a junction is irregular
			links = append(links, path)
		}
		return err == nil
	}
	exists(".mcp.json")
	if exists(".claude") {
		if _, err := disk.Resolve(dir, ".claude"); err == nil { // or it may lead to another machine
			exists(".claude", "settings.json")
			exists(".claude", "settings.local.json")
			exists(".claude", "hooks")
		}
	}
	return links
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
