package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

// spellings returns different paths that Windows takes for one existing file.
func (p gbkProject) spellings(name string) []string {
	path := p.path(name)
	short := make([]uint16, 1024)
	_, err := windows.GetShortPathName(windows.StringToUTF16Ptr(path), &short[0], uint32(len(short)))
	p.must(err)
	spellings := []string{
		name, filepath.FromSlash(name), strings.ToUpper(name), name + ".", name + " ", strings.ReplaceAll(name, "/", `.\`),
		path, path[2:], strings.ToLower(path), filepath.ToSlash(path), windows.UTF16ToString(short),
	}
	// Wine's cmd has no junctions.
	if junction := p.path("junction"); exec.Command("cmd", "/c", "mklink", "/j", junction, filepath.Dir(path)).Run() == nil {
		if _, err := os.Stat(filepath.Join(junction, filepath.Base(path))); err == nil {
			spellings = append(spellings, filepath.Join(junction, filepath.Base(path)))
		}
	}
	return spellings
}

func TestEverySpellingSharesRuleCoverageAndLock(t *testing.T) {
	const name = "Source Files/Main Window.cplusplus"
	p := newGBKProject(t)
	p.put(".encoding-rules", `"/`+name+`" gbk`)
	p.put(name, "")
	spellings := p.spellings(name)
	p.put(name, slots(len(spellings), "0"))
	server := startServer(t, p.dir)
	p.succeeds(server, "Read", fileArgs(name))
	var edits sync.WaitGroup
	for i, spelling := range spellings {
		edits.Go(func() { p.succeeds(server, "Edit", fillSlot(spelling, i)) })
	}
	edits.Wait()
	p.wantBytes(name, slots(len(spellings), filledSlot))
}

func TestNoSpellingEscapesADenyOrProtection(t *testing.T) {
	for name, c := range map[string]struct{ deny, tool, want string }{
		"Secret Files/api token.json": {"Secret Files/*.json", "Read", "denied"},
		"config/.env.production":      {".env*", "Read", "denied"},
		".git/config":                 {"nothing", "Write", "protected"},
		".claude/settings.local.json": {"nothing", "Write", "protected"},
	} {
		p := newGBKProject(t)
		p.put(name, "")
		server := startServer(t, p.dir, "--deny", c.deny)
		for _, spelling := range p.spellings(name) {
			args := fileArgs(spelling)
			if c.tool == "Write" {
				args = writeArgs(spelling, "x")
			}
			p.refuses(server, c.tool, args, c.want)
		}
		p.refuses(server, "Read", fileArgs(name+"::$DATA"), "stream")
		p.wantBytes(name, "")
	}
}

func TestEverySpellingOfAnAbsoluteDenyHolds(t *testing.T) {
	p := newGBKProject(t)
	p.put("Secret Files/key.pem", "key")
	dir := filepath.ToSlash(p.path("Secret Files"))
	for _, deny := range []string{dir, strings.ToLower(dir), filepath.FromSlash(dir), dir[2:], "/" + dir, "/" + dir[:1] + dir[2:]} {
		p.refuses(startServer(t, p.dir, "--deny", deny+"/*.pem"), "Read", fileArgs("secret files/KEY.pem"), "denied")
	}
}

func TestReservedNamesAreRefused(t *testing.T) {
	p := newGBKProject(t)
	server := startServer(t, p.dir)
	for path, want := range map[string]string{"nul": "device", "src/aux.c": "device", "a.c:b": "stream", `\\?\` + p.path("a.c"): "device"} {
		p.refuses(server, "Write", writeArgs(path, "x"), want)
	}
	p.wantOnly()
}

func TestPatchIsWholeOrRefused(t *testing.T) {
	p := newGBKProject(t)
	for _, name := range []string{"Src/a.c", "held.c", "locked.c"} {
		p.put(name, "old\n")
	}
	held, err := os.Open(p.path("held.c")) // as an editor does, which lets nobody delete it
	p.must(err)
	defer held.Close()
	p.must(os.Chmod(p.path("locked.c"), 0o444))
	server := startServer(t, p.dir)
	for sections, want := range map[string]string{
		"Update File: Src/a.c\n*** Move to: Src/A.c":                           "letter case",
		"Update File: Src/a.c\n*** Move to: src\\a.c":                          "letter case",
		"Add File: k.c\n+x\n*** Add File: K.c\n+y":                             "exists already",
		"Delete File: src\\A.c\n*** Delete File: locked.c":                     "read-only",
		"Delete File: src\\A.c\n*** Update File: held.c\n*** Move to: New/h.c": "Another program holds",
	} {
		p.refuses(server, "Patch", toolArgs{"patch": "*** Begin Patch\n*** " + sections + "\n*** End Patch\n"}, want)
	}
	p.wantOnly("Src", "held.c", "locked.c")
	if found, _ := filepath.Glob(p.path("Src/*.c")); len(found) != 1 || filepath.Base(found[0]) != "a.c" {
		t.Errorf("the folder holds %q", found)
	}
}

func TestPathPast260Characters(t *testing.T) {
	p := newGBKProject(t)
	name := strings.Repeat(strings.Repeat("d", 60)+"/", 6) + "a.c"
	server := startServer(t, p.dir)
	p.succeeds(server, "Write", writeArgs(name, "中\n"))
	p.succeeds(server, "Edit", editArgs(strings.ToUpper(name), "中", "文"))
	p.succeeds(server, "Grep", toolArgs{"pattern": "文"}, name)
	p.wantBytes(name, "\xce\xc4\n")
}

// The test runs itself again in a console of its own, whose code page it may change.
func TestUnicodeOnALegacyConsole(t *testing.T) {
	const text = "café Привет"
	if os.Getenv("OWN_CONSOLE") == "" {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "OWN_CONSOLE=1", "CODEPAGE_BRIDGE_TEST_BINARY="+binary)
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
		if output, err := cmd.Output(); err != nil || !strings.Contains(string(output), "screen: "+text) {
			t.Errorf("%v\n%s", err, output)
		}
		return
	}
	p := newGBKProject(t)
	p.put("a.c", "caf\xa8\xa6 \xa7\xb1\xa7\xe2\xa7\xda\xa7\xd3\xa7\xd6\xa7\xe4\n")
	console, err := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	p.must(err)
	defer console.Close()
	p.must(windows.SetConsoleOutputCP(437))
	cat := exec.Command(binary, "cat", "a.c")
	cat.Dir, cat.Stdout = p.dir, console
	p.must(cat.Run())

	var screen [40]uint16
	var count uint32
	if ok, _, err := windows.NewLazySystemDLL("kernel32.dll").NewProc("ReadConsoleOutputCharacterW").Call(
		console.Fd(), uintptr(unsafe.Pointer(&screen[0])), uintptr(len(screen)), 0, uintptr(unsafe.Pointer(&count))); ok == 0 {
		t.Fatal(err)
	}
	fmt.Println("screen:", windows.UTF16ToString(screen[:count]))
}
