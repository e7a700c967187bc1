package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const convertedFiles, beforeConversion, afterConversion = 60, "// \xd6\xd0\xce\xc4\r\n", "// 中文\r\n"

// A conversion is a project in which convert can be stopped half way.
type conversion struct {
	gbkProject
	names         []string
	history, home string
}

func newConversion(t *testing.T) conversion {
	c := conversion{gbkProject: newGBKProject(t), history: "CODEPAGE_BRIDGE_HISTORY=" + t.TempDir(), home: t.TempDir()}
	for i := range convertedFiles {
		c.names = append(c.names, fmt.Sprintf("%02d.c", i))
		c.put(c.names[i], beforeConversion)
	}
	return c
}

func (c conversion) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env = c.dir, slices.Concat(os.Environ(), scratchHome(c.home), []string{c.history, "CLAUDE_PROJECT_DIR="})
	return cmd
}

// interrupt signals a conversion once it has written its first file, and tries again if that comes too late.
// It returns what the command said.
func (c conversion) interrupt(signal os.Signal) string {
	const writtenTogether = 8
	rules := c.get(".encoding-rules")
	for range 20 {
		convert, ended := c.command("convert", "--to", "utf-8", "."), make(chan error, 1)
		var said strings.Builder
		convert.Stderr = &said
		c.must(convert.Start())
		go func() { ended <- convert.Wait() }()
		for len(ended) == 0 && c.size(c.names[0]) != len(afterConversion) {
			runtime.Gosched()
		}
		_ = convert.Process.Signal(signal)
		<-ended
		if c.get(".encoding-rules") == rules {
			return said.String()
		}
		if name := c.names[convertedFiles-writtenTogether]; c.get(name) != afterConversion {
			c.Fatalf("the rules were written before %s", name)
		}
		c.must(c.command("undo").Run())
	}
	c.Fatal("the conversion was never stopped before its rules were written")
	return ""
}

func (c conversion) wantUnconverted() {
	c.Helper()
	for _, name := range c.names {
		c.wantBytes(name, beforeConversion)
	}
	c.wantOnly(c.names...)
}

func TestHangUpTakesAConversionBack(t *testing.T) {
	if runtime.GOOS == "windows" || signal.Ignored(syscall.SIGHUP) {
		t.Skip("no SIGHUP can be sent here")
	}
	c := newConversion(t)
	if said := c.interrupt(syscall.SIGHUP); !strings.HasPrefix(said, "codepage-bridge: Interrupted") {
		t.Errorf("it said %q", said)
	}
	c.wantUnconverted()
}

// A killed conversion would leave converted files under their old rule, had the next call not taken it back.
func TestKillDuringAConversion(t *testing.T) {
	for _, next := range []string{"call", "cat", "run", "hook", "doctor", "setup", "call that cannot restore"} {
		p := newConversion(t)
		names := p.names
		server := p.start(exec.Command(binary), p.history) // running already, so that only its next call can recover
		p.interrupt(os.Kill)

		if next == "call that cannot restore" {
			p.must(os.Chmod(p.path(names[0]), 0o444))
			p.succeeds(server, "Glob", toolArgs{"pattern": "*.c"}, "Some files still hold that change", names[0]+" is read-only")
			p.refuses(server, "Write", writeArgs("new.c", "x"), "Nothing was written", names[0]+" is read-only")
			p.must(os.Chmod(p.path(names[0]), 0o666))
		}
		commands := map[string][]string{
			"cat": {"cat", names[0]}, "run": {"run", "--", binary, "--version"}, "hook": {"hook", "--shell", "off"},
			"doctor": {"doctor", "--client", "cursor"}, "setup": {"setup", "--dry-run"},
		}
		if args := commands[next]; args == nil {
			p.succeeds(server, "Read", toolArgs{"file_path": names[0]}, "// 中文", "convert", "taken back")
		} else {
			cmd := p.command(args...)
			cmd.Stdin = strings.NewReader(`{"hook_event_name": "PostToolUseFailure", "tool_name": "Bash"}`)
			output, err := cmd.CombinedOutput()
			if err != nil && next != "doctor" || !strings.Contains(string(output), "taken back") { // doctor finds nothing set up
				t.Errorf("%s: %v: %s", next, err, output)
			}
		}
		p.wantUnconverted()
	}
}
