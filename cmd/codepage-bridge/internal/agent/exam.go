package agent

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// A Registration is our entry in an agent's list of servers.
type Registration struct {
	Client string
	Scope  Scope
	Dir    string // where setup was run, or should be
	File   string // that holds the entry; "" if a plugin brings the server
	Server        // as the agent would start it

	Shared     bool   // the file comes with the project, so it may be anyone's
	DeniesFlag string // the argument, if any, that makes the server honour the agent's path denies
}

// Find completes a registration with the entry at a place in its file. It returns none if there is no entry.
func (r Registration) Find(entry jsonfile.Path) ([]Registration, error) {
	file, err := jsonfile.Load(r.File)
	if err != nil || file.Text(entry) == "" || file.Text(entry) == "null" {
		return nil, err
	}
	err = file.Decode(entry, &r.Server)
	return []Registration{r}, err
}

// An Exam is one run of doctor. It prints a line for each check.
type Exam struct {
	Machine    Machine
	Dir        string // the project's real path
	Executable string // this program, where it will stay
	Out        io.Writer
	AfterSetup bool // the user has had no chance to take the agent's own steps
	Problems   int
}

// OK reports a check that has passed.
func (e *Exam) OK(format string, args ...any) {
	fmt.Fprintln(e.Out, "ok      ", fmt.Sprintf(format, args...))
}

// Note reports what the user should know, though nothing is wrong.
func (e *Exam) Note(format string, args ...any) {
	fmt.Fprintln(e.Out, "note    ", fmt.Sprintf(format, args...))
}

// Problem reports a fault and its fix.
func (e *Exam) Problem(fix, format string, args ...any) {
	e.Problems++
	text := fmt.Sprintf(format, args...) + "\nFix: " + fix
	fmt.Fprintln(e.Out, "PROBLEM ", strings.ReplaceAll(text, "\n", "\n         "))
}

// Step reports what only the user can do in the agent, such as trusting a folder.
func (e *Exam) Step(step, format string, args ...any) {
	if e.AfterSetup {
		fmt.Fprintf(e.Out, "NEXT     %s\n         %s\n", fmt.Sprintf(format, args...), step)
	} else {
		e.Problem(step, format, args...)
	}
}

// BrokenFiles reports the files that an error names, if there is one.
func (e *Exam) BrokenFiles(err error) {
	if err != nil {
		e.Problem("Repair the file, then run doctor again.", "%v", err)
	}
}

// Self is how the user can run this program from any directory.
func (e *Exam) Self() string {
	_, err := exec.LookPath(ServerName)
	switch {
	case err == nil:
		return ServerName
	case runtime.GOOS != "windows":
		return Quote(e.Executable)
	case strings.ContainsAny(e.Executable, " &()^'"):
		return `"` + e.Executable + `"`
	}
	return e.Executable
}

// Default is the agent that setup configures without --client.
const Default = "claude-code"

// Rerun is the advice to run setup for an installation.
func (e *Exam) Rerun(r Registration, flags ...string) string {
	words := append([]string{e.Self(), "setup"}, flags...)
	if r.Client != Default {
		words = append(words, "--client", r.Client)
	}
	if r.Scope != Local {
		words = append(words, "--scope", string(r.Scope))
	}
	return fmt.Sprintf("Run `%s` in %s.", strings.Join(words, " "), r.Dir)
}

// FindProgram looks for a program that the agent is to run, and reports a problem if it cannot.
func (e *Exam) FindProgram(command, fix string) (path string, found bool) {
	path, err := exec.LookPath(command)
	switch {
	case err == nil:
		return path, true
	case errors.Is(err, fs.ErrPermission):
		e.Problem(fmt.Sprintf("Run `chmod +x %s`.", Quote(command)), "The client is to run %s, which is not executable.", command)
	case command == ServerName:
		fix = fmt.Sprintf("Add %s to PATH, and restart the terminal.", filepath.Dir(e.Executable))
		e.Problem(fix, "%s is not on PATH, so the client cannot start it.", command)
	default:
		e.Problem(fix, "The client is to run %s, which is not a program on this machine.", command)
	}
	return "", false
}
