package copilot

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestLimitsOnTheCommandLine(t *testing.T) {
	top := t.TempDir()
	for _, c := range []struct{ args, path, want string }{
		{"", "project/a.c", ""},
		{"--deny-tool write", "project/a.c", "frozen"},
		{"--deny-tool shell(rm),write(a.c)", "project/src/a.c", "frozen"},
		{"--deny-tool write(a.c)", "project/data.c", ""},
		{"--allow-tool write --deny-tool=read(*.pem) -p write", "project/key.pem", "hidden"},
		{"--disallow-temp-dir", "other/a.c", "hidden"},
		{"--disallow-temp-dir --add-dir ../other", "other/a.c", ""},
		{"--disallow-temp-dir --yolo", "other/a.c", ""},
	} {
		caller, path, got := callerWith(strings.Fields(c.args), filepath.Join(top, "project")), filepath.Join(top, c.path), ""
		if caller.Hides(path, false) != "" {
			got += "hidden"
		}
		if caller.Freezes(path) != "" {
			got += "frozen"
		}
		if got != c.want {
			t.Errorf("with %q, %s is %q, want %q", c.args, c.path, got, c.want)
		}
	}
}
