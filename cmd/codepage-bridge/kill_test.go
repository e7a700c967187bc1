package main

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/stdioclient"
)

const (
	temporaryOfBig = ".big.c.codepage-bridge-tmp"
	recoveryOfBig  = ".big.c.codepage-bridge-recovery"
)

// bigText has 8 MB of lines. They differ along their length, so a shift by one byte changes nearly all.
func bigText(firstLine string) string {
	return firstLine + "\n" + strings.Repeat("int abcdefghijklmnopqrstuvwxyz_0123456789; // \xd6\xd0\xce\xc4\n", 160_000)
}

func (p gbkProject) size(name string) int {
	info, err := os.Stat(p.path(name))
	if err != nil {
		return -1
	}
	return int(info.Size())
}

// killDuring kills the server once the moment has come, or else after the call.
// It reports whether the call was acknowledged.
func killDuring(cmd *exec.Cmd, server *stdioclient.Client, tool string, args toolArgs, moment func() bool) bool {
	acknowledged := make(chan bool, 1)
	go func() {
		result, err := server.Call(tool, args)
		acknowledged <- err == nil && !result.IsError
	}()
	for len(acknowledged) == 0 && !moment() {
		runtime.Gosched() // a sleep would miss the moment
	}
	_ = cmd.Process.Kill()
	_ = server.Close()
	return <-acknowledged
}

func TestKillDuringALargeEdit(t *testing.T) {
	before, after := bigText("old"), bigText("newer")
	writingAside := func(p gbkProject) bool { return p.size(temporaryOfBig) > 0 }
	changed := func(p gbkProject) bool { return p.size("big.c") == len(after) }
	for name, c := range map[string]struct {
		linked bool
		moment func(gbkProject) bool
	}{
		"writing the temporary file": {false, writingAside},
		"syncing the temporary file": {false, func(p gbkProject) bool { return p.size(temporaryOfBig) == len(after) }},
		"just renamed":               {false, changed},
		"writing the recovery copy":  {true, writingAside},
		"recovery copy complete":     {true, func(p gbkProject) bool { return p.size(recoveryOfBig) > 0 }},
		"writing in place":           {true, changed},
	} {
		t.Run(name, func(t *testing.T) {
			p := newGBKProject(t)
			p.put("big.c", before)
			elsewhere := newGBKProject(t)
			if c.linked && os.Link(p.path("big.c"), elsewhere.path("link.c")) != nil {
				t.Skip("hard links cannot be created here")
			}
			cmd := exec.Command(binary)
			server := p.start(cmd)
			firstLine := toolArgs{"file_path": "big.c", "limit": 1}
			p.succeeds(server, "Read", firstLine)
			acknowledged := killDuring(cmd, server, "Edit", editArgs("big.c", "old", "newer"), func() bool { return c.moment(p) })

			server = startServer(t, p.dir)
			switch now := p.get("big.c"); {
			case now == after, now == before && !acknowledged:
			case acknowledged || !c.linked:
				t.Fatalf("the file is not whole: acknowledged %v, %d bytes", acknowledged, len(now))
			default:
				t.Log("torn")
				p.wantBytes(recoveryOfBig, before)
				p.refuses(server, "Read", firstLine, recoveryOfBig)
				p.refuses(server, "Read", toolArgs{"file_path": elsewhere.path("link.c"), "limit": 1}, recoveryOfBig)
				p.succeeds(server, "Grep", toolArgs{"pattern": "int", "path": elsewhere.dir}, "link.c", recoveryOfBig)
				p.put("big.c", p.get(recoveryOfBig))
			}
			p.succeeds(server, "Read", firstLine)
			p.succeeds(server, "Edit", toolArgs{"file_path": "big.c", "start_line": 1, "end_line": 1, "new_string": "last"})
			p.wantBytes("big.c", bigText("last"))
			p.wantOnly("big.c")
		})
	}
}

func TestKillDuringALargeCreate(t *testing.T) {
	p := newGBKProject(t)
	content := strings.Repeat("int x;\n", 600_000)
	cmd := exec.Command(binary)
	acknowledged := killDuring(cmd, p.start(cmd), "Write", writeArgs("big.c", content), func() bool { return p.size(temporaryOfBig) > 0 })
	if acknowledged || p.size("big.c") >= 0 {
		p.wantBytes("big.c", content)
		p.must(os.Remove(p.path("big.c")))
	}
	p.succeeds(startServer(t, p.dir), "Write", writeArgs("big.c", "small\n"))
	p.wantOnly("big.c")
}
