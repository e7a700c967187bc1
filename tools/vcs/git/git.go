package git

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// git says how to run git. Nothing that a repository configures may run code through it.
type git struct {
	dir      string
	env      []string
	settings []string // NAME=VALUE
}

// command is the only place where the program starts git.
func (g git) command(ctx context.Context, args ...string) *exec.Cmd {
	options := []string{"--no-pager"}
	// Without a protocol, a partial clone cannot fetch what it lacks.
	always := []string{"core.fsmonitor=false", "core.hooksPath=" + os.DevNull, "protocol.allow=never"}
	for _, setting := range append(always, g.settings...) {
		options = append(options, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	// A git hook inherits these, and they hold only in its own directory.
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	cmd.Dir = g.dir
	cmd.Env = slices.Concat(inherited, []string{"GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0", "GIT_FLUSH=1"}, g.env)
	return cmd
}

func (g git) run(ctx context.Context, args ...string) (string, error) {
	out, err := vcs.Output(g.command(ctx, args...))
	return string(out), err
}

// eachField runs a command with -z, and calls visit for each field. That may read on.
func (g git) eachField(ctx context.Context, args []string, visit func(text string, out *bufio.Reader)) error {
	return vcs.Stream(g.command(ctx, args...), func(out *bufio.Reader) error {
		for text, err := field(out); err == nil; text, err = field(out) {
			visit(text, out)
		}
		return nil
	})
}

// A process is a git command that answers question after question, or whose output is read only as far as needed.
type process struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func (g git) start(ctx context.Context, args ...string) (*process, error) {
	cmd := g.command(ctx, args...)
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &process{cmd, in, bufio.NewReaderSize(out, 1<<16)}, nil
}

// field reads up to the next NUL.
func field(out *bufio.Reader) (string, error) {
	text, err := out.ReadString(0)
	return strings.TrimSuffix(text, "\x00"), err
}

func (p *process) stop() {
	if p != nil {
		_ = p.in.Close()
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
	}
}

func splitNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
