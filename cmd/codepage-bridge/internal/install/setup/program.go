package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

// placeProgram decides which file the client will run.
func (p *Plan) placeProgram(executable string) error {
	name := agent.ServerName
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	// The first is usually on PATH. The second is for when the user has another version there.
	destinations := []string{filepath.Join(p.Machine.Home, ".local", "bin", name), filepath.Join(p.Machine.Data, agent.ServerName, name)}
	if i := slices.IndexFunc(destinations, func(path string) bool { return agent.SameFile(path, executable) }); i >= 0 {
		p.program = destinations[i]
	} else if p.temporary(executable) || !agent.IsBridge(executable) {
		if err := p.planCopy(executable, destinations); err != nil {
			return err
		}
	} else if onPath, err := exec.LookPath(name); err == nil && agent.SameFile(onPath, executable) {
		p.program = onPath // a package manager's link outlives the version that it leads to
	} else {
		p.program = executable
	}
	if owners, ours := p.record.Programs[p.program]; ours || p.copy != nil {
		p.record.Programs[p.program] = with(owners, p.wanted.Owner)
	}
	return nil
}

func (p *Plan) planCopy(executable string, destinations []string) error {
	content, err := os.ReadFile(executable)
	if err != nil {
		return err
	}
	for _, p.program = range destinations {
		old, err := os.ReadFile(p.program)
		_, ours := p.record.Programs[p.program]
		if bytes.Equal(old, content) {
			return nil
		}
		if ours || errors.Is(err, fs.ErrNotExist) {
			p.copy = &write{path: p.program, old: old, new: content, mode: 0o755}
			return nil
		}
	}
	const format = "This program is in a temporary place, and %s holds another version. " +
		"Remove that, or move this one to where it will stay."
	return fmt.Errorf(format, p.program)
}

// temporary reports whether a file is likely to be cleaned away: a download,
// what `go run` builds, or what npm or a plugin installs.
func (p *Plan) temporary(file string) bool {
	cache, _ := os.UserCacheDir() // "" is skipped below
	places := []string{os.TempDir(), "/tmp", "/var/tmp", cache, os.Getenv("GOCACHE"), filepath.Join(p.Machine.Home, "Downloads")}
	if runtime.GOOS == "windows" {
		places = slices.DeleteFunc(places, func(dir string) bool { return dir == cache }) // programs are installed there
	}
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		name := filepath.Base(dir)
		isPlace := slices.ContainsFunc(places, func(place string) bool { return agent.SameFile(place, dir) })
		if isPlace || name == "node_modules" || name == "plugins" || strings.HasPrefix(name, "go-build") {
			return true
		}
	}
	return false
}

// releasePrograms gives up the copies that this installation no longer runs.
func (p *Plan) releasePrograms() {
	for path, owners := range p.record.Programs {
		if path == p.program {
			continue
		}
		p.record.Programs[path] = without(owners, p.wanted.Owner)
		if len(p.record.Programs[path]) == 0 {
			delete(p.record.Programs, path)
			p.obsolete = append(p.obsolete, path)
		}
	}
	slices.Sort(p.obsolete)
}

func (p *Plan) removeObsoletePrograms() {
	for _, path := range p.obsolete {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			p.stuck = append(p.stuck, path) // Windows keeps a running program
		}
	}
}
