package disk

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestResolveReportsEveryLink(t *testing.T) {
	dir := tempDir(t)
	in := func(name string) string { return filepath.Join(dir, name) }
	put(t, dir, "a/b/f", "")
	symlink(t, filepath.FromSlash("a/b"), in("deep"))
	symlink(t, in("deep/f"), in("chain"))
	symlink(t, filepath.FromSlash("deep/../g"), in("up"))
	symlink(t, "loop", in("loop"))
	deep := Link{in("deep"), in("a/b")}
	for given, want := range map[string]Path{
		"./a//b/../b/f": {in("a/b/f"), in("a/b/f"), nil},
		"new/dir/f":     {in("new/dir/f"), in("new/dir/f"), nil},
		"deep/new":      {in("deep/new"), in("a/b/new"), []Link{deep}},
		in("chain"):     {in("chain"), in("a/b/f"), []Link{{in("chain"), in("a/b/f")}, deep}},
		"up":            {in("up"), in("a/g"), []Link{{in("up"), in("a/g")}, deep}},
	} {
		if got := resolve(t, dir, given); got.Absolute != want.Absolute || got.Real != want.Real || !slices.Equal(got.Links, want.Links) {
			t.Errorf("%s:\n got %v\nwant %v", given, got, want)
		}
	}
	_, err := Resolve(dir, "loop/f")
	wantError(t, err, "loop of symbolic links")
}

func TestResolveRefusals(t *testing.T) {
	dir := tempDir(t)
	put(t, dir, "file", "")
	for given, want := range map[string]string{
		"a\x00b":                    "NUL",
		`\\localhost\share\f`:       "UNC",
		`\\.\NUL`:                   "device",
		"file/below":                "is a file, not a directory",
		strings.Repeat("a/", 1<<20): "bytes long",
	} {
		_, err := Resolve(dir, given)
		wantError(t, err, want)
	}
}

func TestLinkToAShareIsRefused(t *testing.T) {
	dir := tempDir(t)
	symlink(t, `\\localhost\share`, filepath.Join(dir, "link"))
	_, err := Resolve(dir, "link/f")
	wantError(t, err, "UNC", "link")
}

func TestWindowsSpelling(t *testing.T) {
	for want, paths := range map[string][]string{
		"":                  {`C:\a\b.c`, `c:/a/../b`, `\a`, `a.`, `console.c`, `com10`, `com`, `a.nul`, `目录\~a`},
		"UNC":               {`//localhost/share`, `\/localhost\share`, `\\?\C:\a`, `//./C:/a`, `\??\C:\a`, `/??/UNC/localhost/share`},
		"reserves":          {`NUL`, `a\con.txt`, `aux\a`, `Com1`, `LPT¹.c`, `prn .c`, `nul.`, `CONOUT$`},
		"stream":            {`a.c:b`, `C:\a.c::$DATA`, `.git::$INDEX_ALLOCATION\config`},
		"current directory": {`C:a`, `C:`},
		"none of":           {`a*`, `a?`, `.en>`, `a<`, `"a"`, "C:\\a\tb"},
		"dots and spaces":   {`a\...\b`, `a\.. \b`},
	} {
		for _, path := range paths {
			if err := checkWindowsSpelling(path); want != "" {
				wantError(t, err, want)
			} else if err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestDriveAliases(t *testing.T) {
	devices := map[string]string{
		"C:": `\Device\HarddiskVolume3`,
		"S:": `\??\C:\src`,
		"T:": `\??\S:\lib`,
		"U:": `\??\Z:\`,
		"M:": `\Device\LanmanRedirector\;M:00000000000a1b2c\server\share\team`,
		"N:": `\Device\LanmanRedirector\;N:00000000000a1b2c\server\shared`,
		"Y:": `\Device\LanmanRedirector\;Y:00000000000a1b2c\server\share`,
		"Z:": `\Device\Mup\;LanmanRedirector\;Z:00000000000a1b2c\SERVER\Share`,
	}
	for given, want := range map[string]string{
		`c:\f`: `C:\f`, `s:\f`: `C:\src\f`, `T:\f`: `C:\src\lib\f`, `Q:\f`: `Q:\f`,
		`y:\f`: `Y:\f`, `Z:\f`: `Y:\f`, `U:\f`: `Y:\f`, `M:\f`: `Y:\TEAM\f`, `N:\f`: `N:\f`,
	} {
		if got := unaliasDrive(given, func(drive string) string { return devices[drive] }); got != want {
			t.Errorf("%s became %s, want %s", given, got, want)
		}
	}
}

func TestWithin(t *testing.T) {
	for _, c := range []struct {
		dir, path string
		want      bool
	}{
		{"/a", "/a", true},
		{"/a", "/a/b", true},
		{"/", "/a", true},
		{"/a", "/ab", false},
		{"/a/b", "/a", false},
		{"/a", "/A/b", runtime.GOOS != "linux"},
	} {
		if got := Within(filepath.FromSlash(c.dir), filepath.FromSlash(c.path)); got != c.want {
			t.Errorf("Within(%s, %s) = %v", c.dir, c.path, got)
		}
	}
}

// Whether these are two files depends on the directory, whatever the system.
func TestNamesAskTheFileSystem(t *testing.T) {
	for _, pair := range [][2]string{{"xt_MARK.h", "xt_mark.h"}, {"sinir", "sınır"}} {
		dir := t.TempDir()
		var names Names
		files := 0
		for _, name := range []string{pair[0], pair[1], pair[1]} {
			if err := os.WriteFile(filepath.Join(dir, name), nil, 0o666); err != nil {
				t.Fatal(err)
			}
			if _, isNew := names.Add(filepath.Join(dir, name)); isNew {
				files++
			}
		}
		if entries, _ := os.ReadDir(dir); files != len(entries) {
			t.Errorf("%q are %d files, not %d", pair, len(entries), files)
		}
	}
}
