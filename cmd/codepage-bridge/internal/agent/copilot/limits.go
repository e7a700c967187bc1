package copilot

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// Known implements [agent.Limited].
func (Agent) Known(agent.Machine) bridge.Known {
	caller := sync.OnceValues(func() (access.Caller, error) {
		dir, err := agent.RealDir(".")
		return callerWith(commandLine(), dir), err
	})
	return bridge.Known{Name: "copilot-cli", ResultBytes: 19_000, Caller: func(bridge.Origin) (access.Caller, error) { return caller() }}
}

// commandLine returns that of the Copilot that started us, perhaps through launchers.
func commandLine() agent.CommandLine {
	const maxLaunchers = 3
	for _, line := range agent.Ancestors(maxLaunchers + 1) {
		if strings.HasPrefix(agent.ProgramName(line[0]), name) {
			return line
		}
	}
	return nil
}

// callerWith has the limits that arguments put on Copilot's own file tools, in the directory where it works.
func callerWith(args agent.CommandLine, dir string) access.Caller {
	rules := args.Rules("--deny-tool")
	denied := func(kind, path string) string {
		for _, rule := range rules {
			named, ok := strings.CutPrefix(rule, kind+"(")
			if rule == kind || ok && covers(strings.TrimSuffix(named, ")"), dir, path) {
				return "Copilot runs with --deny-tool " + rule
			}
		}
		return ""
	}
	outside := confinement(args, dir)
	return access.Caller{
		Hides:   func(path string, _ bool) string { return cmp.Or(denied("read", path), outside(path)) },
		Freezes: func(path string) string { return denied("write", path) },
	}
}

// covers reports whether a rule's argument names a path: all of it, or if it is relative, its last parts.
func covers(named, dir, path string) bool {
	if filepath.IsAbs(named) {
		return disk.Within(agent.RealPath(dir, named), path)
	}
	glob, err := pattern.Compile("**/" + filepath.ToSlash(filepath.Clean(named)))
	return named == "" || err != nil || glob.Match(strings.TrimLeft(filepath.ToSlash(path), "/"), false)
}

// confinement returns a test for the paths that Copilot would ask about. It runs our readers unasked.
func confinement(args agent.CommandLine, dir string) func(path string) string {
	has := func(flags ...string) bool {
		return slices.ContainsFunc(flags, func(flag string) bool { return slices.Contains(args, flag) })
	}
	if has("--allow-all-paths", "--allow-all", "--yolo") {
		return func(string) string { return "" }
	}
	allowed := append(args.Values("--add-dir"), dir)
	if !has("--disallow-temp-dir") {
		allowed = append(allowed, os.TempDir())
	}
	for _, folder := range allowed {
		allowed = append(allowed, agent.RealPath(dir, agent.Absolute(dir, folder)))
	}
	return func(path string) string {
		if slices.ContainsFunc(allowed, func(folder string) bool { return disk.Within(folder, path) }) {
			return ""
		}
		return "it lies outside Copilot's directories, to which the user can add one by starting it with --add-dir"
	}
}
