package codex

import (
	"path/filepath"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/tomlfile"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// Hidden stands in for the sandbox, of which a hook is told nothing. The
// user can switch profiles at any time, so it hides what any profile denies.
func (event) Hidden(m agent.Machine, dir string) agent.PathTest {
	box := sandbox{places: map[string]clearance{"": read}}
	dir = agent.RealPath(dir, dir)
	for _, path := range deniedPaths(m, dir) {
		path = agent.InHome(m.Home, path)
		e := sandboxEntry{Access: "deny"}
		e.Path.Path = agent.Absolute(dir, path)
		if strings.ContainsAny(path, "*?[") {
			e.Path.Pattern = agent.Absolute(pattern.Literal(filepath.ToSlash(dir)), path)
		}
		if !disk.Within(e.Path.Path, dir) { // Codex works here, so that profile makes an exception or is not in use
			_ = box.add(m, dir, e) // a bad pattern is the server's to report
		}
	}
	return box.hides
}

// deniedPaths lists the paths and patterns in the user's, the project's and the administrator's files. Relative ones start in dir.
func deniedPaths(m agent.Machine, dir string) (paths []string) {
	system := "/etc/codex"
	if m.Windows {
		system = filepath.Join(m.Folder("ProgramData"), "OpenAI", "Codex")
	}
	files := []string{filepath.Join(system, configFile), filepath.Join(system, "requirements.toml")}
	for _, layer := range places.Layers(m, dir, configFile) {
		files = append(files, layer.File)
	}
	for _, name := range files {
		file, err := tomlfile.Load(name)
		if err != nil {
			continue // Codex does not start with it
		}
		var required []string
		var profiles map[string]struct{ Filesystem map[string]any }
		_ = file.Decode(jsonfile.Path{"permissions", "filesystem", "deny_read"}, &required) // nor with values of another shape
		_ = file.Decode(jsonfile.Path{"permissions"}, &profiles)
		paths = append(paths, required...)
		for _, profile := range profiles {
			paths = append(paths, deniedIn("", profile.Filesystem)...)
		}
	}
	return paths
}

// deniedIn walks a table that gives each path an access, or a table of the paths below it.
func deniedIn(base string, table map[string]any) (paths []string) {
	for path, value := range table {
		if path == ":workspace_roots" || path == ":project_roots" {
			path = "."
		}
		below, _ := value.(map[string]any)
		paths = append(paths, deniedIn(path, below)...)
		if value == "deny" || value == "none" {
			paths = append(paths, filepath.Join(base, path))
		}
	}
	return paths
}
