package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

const Bash, PowerShell = agent.RunsBash, agent.RunsPowerShell

func TestNonASCIISearch(t *testing.T) {
	for _, c := range []struct {
		tool             agent.Action
		command, pattern string
	}{
		{Bash, `grep -rn 中文 src`, "中文"},
		{Bash, `cd src && LC_ALL=C /usr/bin/grep -A 3 "a 中文" . 2>&1 | head`, "a 中文"},
		{Bash, `git -C sub grep -n -e plain -e 'été'`, "été"},
		{Bash, `rg -g '*.c' --regexp=中文`, "中文"},
		{Bash, `grep -e中文 a.c`, "中文"},
		{Bash, `git diff | grep 中文`, "中文"},
		{Bash, `find . -name '*.c' | xargs grep -l 中文`, "中文"},
		{Bash, `find . -exec grep 中文 {} +`, "中文"},
		{Bash, `ls || grep 中文 a.c`, "中文"},
		{Bash, "for f in *.c; do grep \\\n 中文 $f; done", "中文"},
		{PowerShell, `findstr.exe /s /n /c:"中 文" src\*.c`, "中 文"},
		{PowerShell, `gci -Recurse | Select-String -Pattern '中文'`, "中文"},
		{Bash, `sed -i 's/乙/丙/' a.c`, "s/乙/丙/"},
		{Bash, `sed -i '' -n -E '/乙/p' a.c`, "/乙/p"},
		{Bash, `awk -F , '/重试/' a.c`, "/重试/"},
		{Bash, `awk -v word=重试 '$0 ~ word' a.c`, "word=重试"},
		{Bash, `perl -lne 'print if /重试/' a.c`, "print if /重试/"},
		{Bash, `perl -pi.bak -e 's/乙/丙/' a.c`, "s/乙/丙/"},
		{Bash, `git log -S重试`, "重试"},
		{Bash, `git -C sub log -p -G '重.' | head`, "重."},
		{Bash, `git log -L '/重试/,+3:a.c'`, "/重试/,+3"},
		{PowerShell, `Get-Content a.c | Where-Object { $_ -cmatch '重试' }`, "重试"},
		{PowerShell, `(Get-Content a.c) -replace '乙'`, "乙"},

		{Bash, `sed -n 1,5p 源码.c; awk -f x.awk 源码.c; git log -L1,5:源码.c`, ""},
		{Bash, `perl -e 'print "中文"'; git log --grep=重试; git commit -S -m 重试`, ""},
		{PowerShell, `gci | ? { $_.Name -match '中文' }`, ""},
		{PowerShell, `Get-Content -Encoding 936 a.c | ? { $_ -match '中文' }`, ""},
		{Bash, `grep -rn main 源码/`, ""},
		{Bash, `rg -g '*中文*' main`, ""},
		{Bash, `rg -E gbk 中文`, ""},
		{Bash, `codepage-bridge grep 中文`, ""},
		{Bash, `git diff | codepage-bridge decode | sort | grep 中文`, ""},
		{Bash, `ls | grep 中文`, ""},
		{Bash, `git commit -m 'grep 中文'`, ""},
		{Bash, `echo grep 中文 # ; grep 中文`, ""},
		{Bash, "cat >notes <<E\ngrep 中文\nE", ""},
		{Bash, `grep "" ; '' ; A=1 ; grep -e`, ""},
	} {
		if got := nonASCIISearch(split(c.command, c.tool)); got != c.pattern {
			t.Errorf("%s: got %q, want %q", c.command, got, c.pattern)
		}
	}
}

func project(t *testing.T, rules string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, ".encoding-rules"), []byte(rules), 0o644); err != nil {
		t.Fatal(err)
	}
	return dir
}

func ran(shell agent.Action, command, output string) agent.Event {
	return agent.Event{Action: shell, Command: command, Output: output}
}

func TestHintsOnOutput(t *testing.T) {
	t.Setenv("PATH", "")
	for _, c := range []struct {
		filtered bool
		call     agent.Event
		want     string
	}{
		{false, ran(PowerShell, "git diff", "+// \ufffd\ufffd"), "`& '/O''Hara/codepage-bridge' run -- "},
		{false, ran(Bash, "git diff", `{"stdout":"\ufffd"}`), "`'/O'\\''Hara/codepage-bridge' run -- "},
		{true, ran(Bash, "git diff", "\ufffd"), ""},
		{false, ran(PowerShell, `& 'C:\bin\codepage-bridge.exe' run -- git diff`, "\ufffd"), ""},
		{false, ran(PowerShell, "git diff", "中文"), ""},
		{true, ran(Bash, "grep -n puts a.c", "grep: a.c: binary file matches"), "Give it -a"},
		{true, ran(Bash, "git diff | grep puts", "Binary file (standard input) matches"), "Give it -a"},
		{false, ran(PowerShell, "git log -S重试", ""), "start it as `& '/O''Hara/codepage-bridge' run -- "},
		{true, ran(Bash, "cat build.log", "grep: a.c: binary file matches"), ""},
	} {
		got := ""
		for _, h := range hints(c.call, Hook{Program: "/O'Hara/codepage-bridge"}.invocation(c.call.Action), c.filtered) {
			got += h.text
		}
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v: got %q, want %q", c.call, got, c.want)
		}
	}
}

func TestGuidanceNeedsALegacyRule(t *testing.T) {
	if got := (Hook{Event: agent.Event{Dir: project(t, "*.c utf-8\n!*.h\n")}}).guidance(); got != "" {
		t.Errorf("in a UTF-8 project: %q", got)
	}
	if got := (Hook{Event: agent.Event{Dir: project(t, "*.c gbk\n")}}).guidance(); !strings.Contains(got, " run --") {
		t.Errorf("in a GBK project: %q", got)
	}
}

func TestCommandWords(t *testing.T) {
	t.Setenv(scriptVariable, `source x && { 'eval' 'y'; } && eval 'cd sub && cat '"'"'a b.c'"'"'' < /dev/null && pwd -P >| /tmp/cwd`)
	if got, want := CommandWords([]string{"bash", "-c", "eval"}), []string{"cd", "sub", "cat", "a b.c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
