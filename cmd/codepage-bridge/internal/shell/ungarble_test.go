package shell

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// changedCheckout has a.pas, whose "Да" has become "Ок" since the last commit, and a denied file.
// Every program that the repository configures would leave a file called ran.
func changedCheckout(t *testing.T) Hook {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	dir := project(t, "*.pas windows-1251\n")
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-c", "user.name=x", "-c", "user.email=x@example.com"}, args...)...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	write("a.pas", "// \xc4\xe0\n")
	write("secret.pas", "key \xc4\xe0\n")
	git("init", "-q")
	git("add", ".")
	git("commit", "-qm", "first")
	write("a.pas", "// \xce\xea\n")
	write(".gitattributes", "*.pas diff=x filter=x\n")
	for _, setting := range []string{"diff.external", "diff.x.textconv", "diff.x.command", "filter.x.clean", "core.fsmonitor", "core.pager"} {
		git("config", setting, "touch ran; cat")
	}
	workspace, err := tools.New(tools.Options{HookSeconds: 3600, Start: dir, Deny: []string{"secret.pas"}})
	if err != nil {
		t.Fatal(err)
	}
	return Hook{Event: agent.Event{Dir: dir, Action: PowerShell}, Workspace: workspace}
}

func TestUngarble(t *testing.T) {
	s := changedCheckout(t)
	for _, c := range []struct{ command, output, want string }{
		{"git diff 2>&1 | Select-Object -Last 2", "-// ??\n+// ??\n", "-// Да\n+// Ок\n"},
		{"$old = git --no-pager show HEAD:a.pas; $old", "// ??", "// Да"},
		{"git status -s; git log -p -1", "+// ??", "+// Да"},
		{`Get-Content .\a.pas, other.pas`, "// ??", "// Ок"},
		{"gc *.pas", "// ??", "// Ок"},
		{"gci | Select-String /", "a.pas:1:// ??", "a.pas:1:// Ок"},

		{"git stash; Get-Content a.pas; git stash pop", "// ??", ""},
		{"git diff --output=ran", "+// ??", ""},
		{"git diff --ext-diff", "+// ??", ""},
		{"git cat-file --text HEAD:a.pas", "// ??", ""},
		{"Get-Content secret.pas", "key ??", ""},
		{"build", "// ??", ""},
	} {
		s.Command, s.Output = c.command, strings.ReplaceAll(c.output, "?", "\ufffd")
		if got := s.ungarbled(t.Context()); got != cmp.Or(c.want, s.Output) {
			t.Errorf("%s: got %q, want %q", c.command, got, c.want)
		}
		if os.Remove(filepath.Join(s.Dir, "ran")) == nil {
			t.Errorf("%s: a program was run, or a file written", c.command)
		}
	}
}

func TestCorrections(t *testing.T) {
	if got := corrections("Exit code 1\n// \ufffd\r\nint a;", "Exit code 1\n// é\r\nint a;"); !strings.HasSuffix(got, "read:\n// é") {
		t.Errorf("got %q", got)
	}
	got := corrections(strings.Repeat("\ufffd\n", 5000), strings.Repeat("é\n", 5000))
	if len(got) > 8000 || !strings.Contains(got, "and 2667 more") {
		t.Errorf("got %d bytes, ending in %q", len(got), got[len(got)-80:])
	}
}
