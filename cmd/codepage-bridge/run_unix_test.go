//go:build unix

package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/shell"
)

const printGBK = `printf '\326\320\316\304\n'` // 中文

// inGBKProject prepares a command in a new project. It is killed if it hangs.
func inGBKProject(t *testing.T, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(cmd.Environ(), scratchHome(t.TempDir())...)
	if err := os.WriteFile(filepath.Join(cmd.Dir, ".encoding-rules"), []byte("*.c gbk\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	return cmd
}

// toFile runs a command with both outputs in one file, as Claude Code does.
func toFile(t *testing.T, cmd *exec.Cmd) (output func() string) {
	file, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	cmd.Stdout, cmd.Stderr = file, file
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return func() string {
		data, _ := os.ReadFile(file.Name())
		return string(data)
	}
}

// filtered is a command in the script that Claude Code builds around it, with the filter twice in it.
func filtered(t *testing.T, sh, program, command string) *exec.Cmd {
	path, err := exec.LookPath(sh)
	if err != nil {
		t.Skip(err)
	}
	cmd, envFile := inGBKProject(t, path), filepath.Join(t.TempDir(), "env")
	if err := shell.InstallFilter(envFile, program); err != nil {
		t.Fatal(err)
	}
	lines, _ := os.ReadFile(envFile)
	quoted := "'" + strings.ReplaceAll(command, "'", `'"'"'`) + "'"
	cmd.Args = append(cmd.Args, "-c", "set -u; true && "+strings.Repeat(string(lines), 2)+": && eval "+quoted+" < /dev/null && pwd -P >| "+cmd.Dir+"/cwd")
	return cmd
}

func TestShellFilter(t *testing.T) {
	program := filepath.Join(t.TempDir(), "O'Hara $x <ENV>")
	if err := os.Symlink(binary, program); err != nil {
		t.Fatal(err)
	}
	for _, sh := range []string{"bash", "zsh"} {
		t.Run(sh, func(t *testing.T) {
			t.Parallel()
			for _, c := range []struct{ command, output, status string }{
				{printGBK + "; exit 7", "中文\n", "exit status 7"},
				{"for i in 1 2 3; do echo out; echo err >&2; done", strings.Repeat("out\nerr\n", 3), "exit status 0"},
				{printGBK + " > a.c; od -An -tx1 a.c | tr -d ' '; " + printGBK + " | wc -c | tr -d ' '", "d6d0cec40a\n5\n", "exit status 0"},
				{"trap 'echo bye' EXIT; sleep 0.01 & wait; printf 'no break'", "no breakbye\n", "exit status 0"},
				{"exec " + printGBK, "中文\n", "exit status 0"},
				{"exec >&- 2>&-; sleep 0.05; exit 3", "", "exit status 3"},
				{`printf '%s\n' 'a\\b "c" $d'; env | grep -ci 'codepage_bridge_[sf]'`, `a\\b "c" $d` + "\n0\n", "exit status 1"},
				{"yes | head -n 1", "y\n", "exit status 0"},
				{"printf dying; kill -TERM $$", "dying", "signal: terminated"},
				{"kill -KILL $$", "", "signal: killed"},
			} {
				cmd := filtered(t, sh, program, c.command)
				if got := toFile(t, cmd)(); got != c.output || cmd.ProcessState.String() != c.status {
					t.Errorf("%s: got %q, %s; want %q, %s", c.command, got, cmd.ProcessState, c.output, c.status)
				}
			}
		})
	}
}

func TestTheFilterIsTriedOnceItsBinaryChanges(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"missing": {"", "\xd6\xd0\xce\xc4\n"},
		"empty":   {"", "\xd6\xd0\xce\xc4\n"},
		"corrupt": {"\x7fELF\x00", "\xd6\xd0\xce\xc4\n"},
		"older":   {"#!/bin/sh\necho unknown command; exit 2\n", "\xd6\xd0\xce\xc4\n"},
		"newer":   {"#!/bin/sh\nexec '" + binary + "' \"$@\"\n", "中文\n"},
	} {
		program, yesterday := filepath.Join(t.TempDir(), name), time.Now().Add(-24*time.Hour)
		err := errors.Join(os.WriteFile(program, []byte("first"), 0o755), os.Chtimes(program, yesterday, yesterday))
		cmd := filtered(t, "bash", program, printGBK)
		if err = errors.Join(err, os.WriteFile(program, []byte(c.content), 0o755)); name == "missing" {
			err = os.Remove(program)
		}
		if got := toFile(t, cmd)(); got != c.want || err != nil {
			t.Errorf("with the binary %s: %q, %v", name, got, err)
		}
	}
}

func TestRunLeavesADaemonAlive(t *testing.T) {
	cmd := inGBKProject(t, binary, "run", "--", "sh", "-c", "mkfifo go; (read x <go; "+printGBK+"; echo lived) & echo started")
	output := toFile(t, cmd)
	if got := output(); got != "started\n" {
		t.Fatalf("got %q", got)
	}
	if err := os.WriteFile(filepath.Join(cmd.Dir, "go"), []byte("\n"), 0); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); output() != "started\n中文\nlived\n"; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("got %q", output())
		}
	}
}

func started(t *testing.T, script string) (cmd *exec.Cmd, stdin io.Writer, stdout io.ReadCloser) {
	cmd = inGBKProject(t, binary, "run", "--", "sh", "-c", script)
	stdin, _ = cmd.StdinPipe()
	stdout, _ = cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return cmd, stdin, stdout
}

func TestRunPassesOnInputAndSignals(t *testing.T) {
	cmd, stdin, stdout := started(t, `trap 'echo caught; exit 9' TERM; printf '\326\320?'; read answer; echo "$answer"; while :; do sleep 0.01; done`)
	reader := bufio.NewReader(stdout)
	prompt, _ := reader.ReadString('?')
	_, _ = io.WriteString(stdin, "yes\n")
	answer, _ := reader.ReadString('\n')
	_ = cmd.Process.Signal(syscall.SIGTERM)
	last, _ := io.ReadAll(reader)
	if err := cmd.Wait(); prompt+answer+string(last) != "中?yes\ncaught\n" || cmd.ProcessState.ExitCode() != 9 {
		t.Errorf("got %q %q %q, %v", prompt, answer, last, err)
	}
}

func TestRunPassesOnAnAlarm(t *testing.T) {
	cmd, _, stdout := started(t, `trap 'exit 7' ALRM; echo; for i in $(seq 3000); do sleep 0.01; done`)
	_, _ = stdout.Read(make([]byte, 1))
	_ = cmd.Process.Signal(syscall.SIGALRM)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 7 {
		t.Errorf("got %v", err)
	}
}

func TestRunPassesOnAClosedPipe(t *testing.T) {
	cmd, _, stdout := started(t, "yes; exit 5")
	_, _ = stdout.Read(make([]byte, 1))
	stdout.Close()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 5 {
		t.Errorf("got %v", err)
	}
}

func TestRunWaitsForASlowReader(t *testing.T) {
	// The command ends while the pipes on both sides of the filter are full, and a daemon keeps the first one open.
	cmd, stdin, stdout := started(t, "exec 3<&0; (read x <&3) & yes | head -n 50000")
	time.Sleep(200 * time.Millisecond)
	_, _ = io.WriteString(stdin, "\n")
	got, _ := io.ReadAll(stdout)
	if err := cmd.Wait(); err != nil || string(got) != strings.Repeat("y\n", 50000) {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestRunKeepsASignalIgnored(t *testing.T) {
	cmd := inGBKProject(t, "sh", "-c", `trap '' HUP INT; exec "$0" run sh -c 'kill -HUP $$; kill -INT $$; echo alive'`, binary)
	if got := toFile(t, cmd)(); got != "alive\n" {
		t.Errorf("got %q", got)
	}
}
