package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/gemini"
)

// The guards that all systems share are run as the agents run them, by each shell that is here.
func TestSharedGuardsWithAndWithoutTheProgram(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for the program is a script")
	}
	top := filepath.Join(t.TempDir(), "O'Hara [1] $x")
	files := fstest.MapFS{
		"legacy/.encoding-rules": {}, "legacy/src/a.c": {}, "plain/src/a.c": {},
		"bin/" + product: {Data: []byte("#!/bin/sh\nread event; echo \"$1 $event\""), Mode: 0o755},
	}
	if err := os.CopyFS(top, files); err != nil {
		t.Fatal(err)
	}
	hasProgram := func(dir string) bool { return agent.Exists(filepath.Join(dir, product)) }
	others := strings.Join(slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), hasProgram), ":")
	plugin, geminis := blockingOnlyWithRules(product+" hook"), ""
	installation := must(gemini.New().Install(t.Context(), agent.Request{Scope: agent.Project}))
	for _, s := range installation.Settings(product) {
		if s.Path.String() == "hooks.BeforeTool" {
			geminis = s.Hook.Hooks[0].Command
		}
	}
	for _, shell := range [][]string{{"sh", "-c"}, {"bash", "-c"}, {"zsh", "-fc"}, {"pwsh", "-NoProfile", "-NonInteractive", "-Command"}} {
		t.Run(shell[0], func(t *testing.T) {
			if _, err := exec.LookPath(shell[0]); err != nil {
				t.Skip(err)
			}
			for _, c := range []struct {
				guard, path, project string
				blocks               bool
				want                 string
			}{
				{plugin, "bin", "legacy", false, "^hook 中文\n$"},
				{plugin, "nowhere", "plain/src", false, "^$"},
				{plugin, "nowhere", "legacy/src", true, "This project has encoding rules"},
				{geminis, "bin", "legacy", false, "^hook 中文\n$"},
				{geminis, "nowhere", "legacy", true, product},
			} {
				cmd := exec.Command(shell[0], append(shell[1:], c.guard)...)
				cmd.Stdin, cmd.Env = strings.NewReader("中文\n"), []string{
					"PATH=" + filepath.Join(top, c.path) + ":" + others, "CLAUDE_PROJECT_DIR=" + filepath.Join(top, c.project),
					"HOME=" + t.TempDir(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off",
				}
				out, err := cmd.CombinedOutput()
				// Gemini takes the status 1 for a warning.
				if blocks := cmd.ProcessState.ExitCode() > 1; blocks != c.blocks || !blocks && err != nil || !regexp.MustCompile(c.want).Match(out) {
					t.Errorf("%+v: got %q, %v", c, out, err)
				}
			}
		})
	}
}
