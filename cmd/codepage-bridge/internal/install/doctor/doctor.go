// Package doctor checks an installation.
//
// It reads the client's configuration as the client would, looks at the
// project's rules, and ends with a trial: the registered command is started
// and made to read, search and edit a scratch file. Every problem comes with
// its fix.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/rules"
)

// Options say what to examine.
type Options struct {
	Machine    claude.Machine
	Dir        string      // the project's real path
	Client     claude.Name // "" for every client that has the bridge
	Executable string      // this program, where it will stay
}

type exam struct {
	Options
	out      io.Writer
	problems int
	mode     claude.Mode // of Claude Code's hooks; "" without any
	plugin   bool        // Claude Code has our plugin enabled
}

// Run prints a line for each check, and returns the number of problems.
func Run(ctx context.Context, o Options, out io.Writer) int {
	settings, _ := o.Machine.Settings(o.Dir) // broken files are reported with the client that reads them
	e := &exam{Options: o, out: out, mode: newPolicy(settings).mode(), plugin: claude.PluginEnabled(settings)}
	inForce := e.registrations()
	for _, r := range inForce {
		if r.Client == claude.ClaudeCode {
			e.claudeCode(r)
		}
	}
	e.rules(inForce)
	for _, r := range inForce {
		e.trial(ctx, e.runnable(r))
	}
	if len(inForce) == 0 {
		e.trial(ctx, claude.Server{Command: o.Executable})
	}
	return e.problems
}

func (e *exam) ok(format string, args ...any) {
	fmt.Fprintln(e.out, "ok      ", fmt.Sprintf(format, args...))
}

func (e *exam) note(format string, args ...any) {
	fmt.Fprintln(e.out, "note    ", fmt.Sprintf(format, args...))
}

func (e *exam) problem(fix, format string, args ...any) {
	e.problems++
	text := fmt.Sprintf(format, args...) + "\nFix: " + fix
	fmt.Fprintln(e.out, "PROBLEM ", strings.ReplaceAll(text, "\n", "\n         "))
}

func (e *exam) brokenFiles(err error) {
	if err != nil {
		e.problem("Repair the file, then run doctor again.", "%v", err)
	}
}

// self is how the user can run this program from any directory.
func (e *exam) self() string {
	_, err := exec.LookPath(claude.ServerName)
	switch {
	case err == nil:
		return claude.ServerName
	case runtime.GOOS != "windows":
		return claude.Quote(e.Executable)
	case strings.ContainsAny(e.Executable, " &()^'"):
		return `"` + e.Executable + `"`
	}
	return e.Executable
}

// rerun is the advice to run setup for an installation.
func (e *exam) rerun(t claude.Target, mode claude.Mode) string {
	command := e.self() + " setup"
	if t.Client != claude.ClaudeCode {
		command += " --client " + string(t.Client)
	} else if mode == claude.Guard {
		command += " --mode guard"
	}
	if t.Scope != claude.Local {
		command += " --scope " + string(t.Scope)
	}
	return fmt.Sprintf("Run `%s` in %s.", command, t.Dir)
}

// registrations returns the entry in force for each client under examination.
func (e *exam) registrations() (inForce []claude.Registration) {
	names := claude.Names()
	if e.Client != "" {
		names = []claude.Name{e.Client}
	}
	for _, name := range names {
		found, err := e.Machine.Registrations(name, e.Dir)
		if name == names[0] || len(found) > 0 {
			e.brokenFiles(err)
		}
		if len(found) == 0 {
			continue
		}
		inForce = append(inForce, found[0])
		e.ok("Registered with %s in %s.", name, found[0].Registry)
		if !found[0].UTF8 {
			e.problem("Save it as UTF-8.", "%s is not UTF-8, so the client finds no server in it.", found[0].Registry)
		}
		if !found[0].Whole {
			e.problem(e.rerun(found[0].Target, e.mode), "The entry is missing under the lower-case drive letter, where the VS Code extension looks for it.")
		}
		for _, hidden := range found[1:] {
			e.note("That entry takes precedence over the %s-scope one in %s.", hidden.Scope, hidden.Registry)
		}
	}
	switch {
	case len(inForce) > 0:
	case e.plugin && names[0] == claude.ClaudeCode:
		e.ok("The plugin is enabled in %s. It serves the projects that have a %s.", claude.ClaudeCode, rules.FileName)
	default:
		e.problem(e.rerun(claude.Target{Client: names[0], Scope: claude.Local, Dir: e.Dir}, e.mode), "The bridge is not registered with %s for %s.", names[0], e.Dir)
	}
	return inForce
}

// runnable returns the server to try. A project's files may come from anyone,
// so a program that they name by path is not run: this one stands in for it.
func (e *exam) runnable(r claude.Registration) claude.Server {
	path, found := e.findProgram(r.Command, e.rerun(r.Target, e.mode))
	inProject := r.Scope == claude.Project || r.Client == claude.Cursor && r.Scope == claude.Local
	if found && inProject && r.Command != claude.ServerName && path != e.Executable {
		e.note("The project names the program %s. The trial runs this one with its arguments.", path)
		found = false
	}
	server := claude.Server{Command: path, Env: r.Env}
	if !found {
		server.Command = e.Executable
	}
	if inProject {
		server.Args = []string{"serve"} // and no other command
	}
	for _, arg := range r.Args {
		if !inProject || arg != "serve" {
			server.Args = append(server.Args, expand(arg))
		}
	}
	return server
}

func (e *exam) findProgram(command, fix string) (path string, found bool) {
	path, err := exec.LookPath(expand(command))
	switch {
	case err == nil:
		return path, true
	case errors.Is(err, fs.ErrPermission):
		e.problem(fmt.Sprintf("Run `chmod +x %s`.", claude.Quote(expand(command))), "The client is to run %s, which is not executable.", command)
	case command == claude.ServerName:
		e.problem(fmt.Sprintf("Add %s to PATH, and restart the terminal.", filepath.Dir(e.Executable)), "%s is not on PATH, so the client cannot start it.", command)
	default:
		e.problem(fix, "The client is to run %s, which is not a program on this machine.", command)
	}
	return "", false
}

// expand fills in ${NAME} and ${NAME:-default}, as Claude Code does.
func expand(text string) string {
	return regexp.MustCompile(`\$\{[^}]+\}`).ReplaceAllStringFunc(text, func(reference string) string {
		name, fallback, hasFallback := strings.Cut(reference[2:len(reference)-1], ":-")
		if value, ok := os.LookupEnv(name); ok {
			return value
		} else if hasFallback {
			return fallback
		}
		return reference
	})
}

func (e *exam) rules(inForce []claude.Registration) {
	path, err := rules.Find(e.Dir)
	if err == nil && path != "" {
		_, err = rules.Load(path)
	}
	served := slices.ContainsFunc(inForce, func(r claude.Registration) bool {
		return slices.Contains(r.Values("--root"), ".") || slices.Contains(r.Values("--root"), e.Dir)
	})
	switch {
	case err != nil:
		e.problem("Repair the rules file. Until then the bridge refuses the files below it.", "%v", err)
	case path != "":
		e.ok("The rules in %s are valid.", path)
	case served && claude.SameFile(e.Dir, e.Machine.Home):
		e.note("The bridge does not serve your home directory itself. Start the client in a project.")
	case served:
		e.note("%s has no %s. Projects without one are served as strict UTF-8.", e.Dir, rules.FileName)
	default:
		e.problem(fmt.Sprintf("Run `%s init` there.", e.self()), "%s has no %s, so the bridge refuses its files.", e.Dir, rules.FileName)
	}
}
