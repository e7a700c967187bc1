package main

import (
	"debug/buildinfo"
	"encoding/hex"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// cappedServer has less memory than any oversized file here would take. Only Linux
// enforces such a cap, and the race detector cannot live under one.
func cappedServer() *exec.Cmd {
	built, err := buildinfo.ReadFile(binary)
	if runtime.GOOS != "linux" || err == nil && slices.Contains(built.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return exec.Command(binary)
	}
	return exec.Command("sh", "-c", `ulimit -d 250000 && GOMAXPROCS=2 exec "$0"`, binary)
}

// putSparse makes a file of the given size that takes no space past its head.
func (p gbkProject) putSparse(name, head string, size int64) {
	p.put(name, head)
	p.must(os.Truncate(p.path(name), size))
}

func TestLimitsAreRefusedByName(t *testing.T) {
	const mib = 1 << 20
	p := newGBKProject(t)
	p.put("small.c", "fine\n")
	p.putSparse("big/huge.c", strings.Repeat("int x;\n", 50_000), 256*mib+1)
	p.putSparse("huge.pdf", "%PDF-1.7\n", 256*mib+1)
	// The signature and header of a PNG of 20,000 by 20,000 pixels.
	png, _ := hex.DecodeString("89504e470d0a1a0a0000000d4948445200004e2000004e200806000000e3704639")
	p.put("huge.png", string(png))
	p.putSparse("rules/.encoding-rules", "*.c gbk\n", 256*mib)
	p.put("barely/.encoding-rules", strings.Repeat("#", mib)+"\n")
	server := p.start(cappedServer())
	refuses := func(tool string, args toolArgs, limit ...string) {
		t.Helper()
		p.refuses(server, tool, args, limit...)
		p.succeeds(server, "Read", fileArgs("small.c"), "fine")
	}

	const textLimit = "CODEPAGE_BRIDGE_MAX_TEXT_FILE_MIB"
	refuses("Read", toolArgs{"file_path": "big/huge.c", "limit": 1}, "256 MiB", textLimit)
	refuses("Edit", editArgs("big/huge.c", "x", "y"), "256 MiB", textLimit)
	refuses("Write", writeArgs("big/huge.c", "y"), "256 MiB", textLimit)
	refuses("Grep", toolArgs{"pattern": "x", "path": "big/huge.c"}, "256 MiB")
	p.succeeds(server, "Grep", toolArgs{"pattern": "x", "path": "big"}, "huge.c", "256 MiB")
	refuses("Read", fileArgs("huge.pdf"), "PDF", "256 MiB")
	refuses("Read", fileArgs("huge.png"), "100 megapixels")
	refuses("Read", fileArgs("rules/a.c"), ".encoding-rules", "1 MiB")
	refuses("Read", fileArgs("barely/a.c"), ".encoding-rules", "1 MiB")

	for pattern, limit := range map[string]string{
		strings.Repeat("a", 4097):   "4 KiB",
		strings.Repeat("*a", 7):     "wildcards",
		strings.Repeat("{a,b}", 10): "1,000",
		strings.Repeat("{a,b}", 99): "1,000",
	} {
		refuses("Glob", toolArgs{"pattern": pattern}, limit)
		refuses("Grep", toolArgs{"pattern": "x", "glob": pattern}, limit)
		p.put("pattern/.encoding-rules", pattern+" gbk\n")
		refuses("Read", fileArgs("pattern/a.c"), "line 1", limit)
	}

	p.put("many.c", strings.Repeat("x\n", 1000))
	p.succeeds(server, "Read", fileArgs("many.c"))
	refuses("Edit", toolArgs{"file_path": "many.c", "old_string": "x", "new_string": strings.Repeat("y", mib), "replace_all": true}, "256 MiB")
}

func TestTextLimitCanBeSet(t *testing.T) {
	p := newGBKProject(t)
	atLimit := strings.Repeat("1234567\n", 1<<17)
	p.put("at.c", atLimit)
	p.put("over.c", atLimit+"x")
	server := p.start(exec.Command(binary), "CODEPAGE_BRIDGE_MAX_TEXT_FILE_MIB=1")
	p.succeeds(server, "Read", toolArgs{"file_path": "at.c", "limit": 1})
	p.refuses(server, "Read", toolArgs{"file_path": "over.c", "limit": 1}, "1 MiB")
	p.refuses(server, "Edit", toolArgs{"file_path": "at.c", "start_line": 1, "end_line": 1, "new_string": "12345678"}, "1 MiB")
	p.wantBytes("at.c", atLimit)
}

func TestOversizedRequestIsNotKept(t *testing.T) {
	p := newGBKProject(t)
	input := []io.Reader{strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"Write","arguments":{"file_path":"a.c","content":"`)}
	megabyte := strings.Repeat("x", 1<<20)
	for range 300 {
		input = append(input, strings.NewReader(megabyte))
	}
	input = append(input, strings.NewReader(`"}}}`+"\n"+`{"jsonrpc":"2.0","id":2,"method":"ping"}`+"\n"))
	cmd := cappedServer()
	cmd.Dir, cmd.Stdin = p.dir, io.MultiReader(input...)
	output, err := cmd.Output()
	p.must(err)
	refusal, next, _ := strings.Cut(string(output), "\n")
	if !strings.Contains(refusal, `"id":1`) || !strings.Contains(refusal, "64 MiB") || !strings.Contains(next, `"id":2,"result"`) {
		t.Errorf("the server answered:\n%s", output)
	}
	p.wantOnly()
}
