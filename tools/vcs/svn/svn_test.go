package svn

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// asOnWindows puts a script before svn, and sets the codepage. It returns a folder.
func asOnWindows(t *testing.T, page, script string) string {
	program, err := exec.LookPath("svn")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("needs svn and sh")
	}
	bin, before := t.TempDir(), nativePage
	must(t, os.WriteFile(filepath.Join(bin, "svn"), []byte("#!/bin/sh\n"+script+"\nexec '"+program+"' \"$@\"\n"), 0o755))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("HOME", bin)
	t.Cleanup(func() { nativePage = before })
	native, err := codec.Lookup(page)
	nativePage = func() *codec.Codec { return native }
	must(t, err)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

func TestMessageInTheSystemsCodepage(t *testing.T) {
	dir := asOnWindows(t, "gbk", `printf 'svn: E155037: \307\345\300\355' >&2; exit 1`)
	if _, err := open(t.Context(), dir, 100); err == nil || !strings.Contains(err.Error(), "E155037: 清理") {
		t.Errorf("got %v", err)
	}
}

func TestNamesAsWindowsHasThem(t *testing.T) {
	dir := asOnWindows(t, "windows-1252", `case "$*" in *订单*) echo 'svn: warning: W155010' >&2; exit 1;; esac`)
	top := filepath.Join(dir, "wc")
	shell := func(script string) {
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir, cmd.Env = dir, environment()
		_, err := vcs.Output(cmd)
		must(t, err)
	}
	shell(`svnadmin create repo; svn checkout "file://$PWD/repo" wc; cd wc; mkdir 订单
		printf 'a\r\n' >订单/a@b.c; printf 'b\n' >订单/gone.c; printf '1\n2\n3\n' >Unit1.pas
		svn add --force .; svn propset --recursive svn:eol-style CRLF .; svn revert Unit1.pas; svn add Unit1.pas; svn commit -m first
		echo changed >订单/a@b.c; mv 订单/gone.c moved.c; mv Unit1.pas unit1.pas; echo 4 >>unit1.pas`)
	history, err := open(t.Context(), top, 100)
	must(t, err)
	revision, err := history.Revision("")
	must(t, err)
	for rel, want := range map[string]string{"订单/a@b.c": "a\r\n", "moved.c": "b\r\n", "unit1.pas": "1\n2\n3\n"} {
		file := vcs.WorkingFile{Path: filepath.Join(top, rel)}
		file.Data, err = os.ReadFile(file.Path)
		must(t, err)
		if v, changed, err := revision.Base(file); string(v.Data) != want || !changed || err != nil {
			t.Errorf("%s was %q, changed: %v, %v", rel, v.Data, changed, err)
		}
	}
}
