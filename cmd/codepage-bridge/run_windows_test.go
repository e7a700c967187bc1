package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

// runIn runs the binary in a new directory that holds the files, and returns its output and status.
func runIn(t *testing.T, files map[string]string, args ...string) (output func() string, status int, dir string) {
	dir, err := os.MkdirTemp("", "run & test") // not t.TempDir: a daemon may still be leaving it
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.ReplaceAll(content, "\n", "\r\n")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.Create(filepath.Join(dir, "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	cmd := exec.CommandContext(t.Context(), binary, append([]string{"run", "--"}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, file, file
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW} // a console of its own, for chcp
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return func() string {
		data, _ := os.ReadFile(file.Name())
		return strings.ReplaceAll(string(data), "\r\n", "\n")
	}, cmd.ProcessState.ExitCode(), dir
}

func TestRunBatchFile(t *testing.T) {
	files := map[string]string{
		".encoding-rules": "*.c gbk\n", "a.c": "// \xb9\xd8\xb1\xd5\xc1\xac\xbd\xd3\n",
		"build.bat": "@echo off\necho %1 %2\necho failed>&2\ntype a.c\nexit /b 3\n",
	}
	for _, name := range []string{"build.bat", `.\build`} {
		output, status, _ := runIn(t, files, name, "/p:a=b", "x & echo y")
		if want := "\"/p:a=b\" \"x & echo y\"\nfailed\n// 关闭连接\n"; output() != want || status != 3 {
			t.Errorf("%s: got %q, status %d", name, output(), status)
		}
	}
	if output, status, _ := runIn(t, map[string]string{"a.bat": "@echo %1\n"}, "a.bat", "%OS%"); status != 126 || !strings.Contains(output(), "would replace %OS%") {
		t.Errorf("a variable's name became %q", output())
	}
	if output, _, _ := runIn(t, nil, "cmd", "/c", `echo "a b"& echo c`); output() != "\"a b\"\nc\n" {
		t.Errorf("a script printed %q", output())
	}
}

func TestRunUsesTheConsolesPage(t *testing.T) {
	output, _, _ := runIn(t, map[string]string{"dos.txt": "\x8f\xe0\xa8\xa2\xa5\xe2 \xac\xa8\xe0\n"}, "cmd", "/c", "chcp 866 >nul& type dos.txt")
	if output() != "Привет мир\n" {
		t.Errorf("got %q", output())
	}
}

func TestRunLeavesADaemonAlive(t *testing.T) {
	output, _, dir := runIn(t, map[string]string{
		"start.bat":  "@echo off\nstart /b cmd /c daemon.bat\necho started\n",
		"daemon.bat": "@echo off\n:wait\nif not exist go goto wait\necho lived\n",
	}, "start.bat")
	if got := output(); got != "started\n" {
		t.Errorf("got %q", got)
	}
	if err := os.WriteFile(filepath.Join(dir, "go"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); output() != "started\nlived\n"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("got %q", output())
		}
	}
}
