package main

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestFullDiskChangesNothing(t *testing.T) {
	p := gbkProject{t, t.TempDir()}
	if err := unix.Mount("tmpfs", p.dir, "tmpfs", 0, "size=128k"); err != nil {
		t.Skipf("cannot mount a small disk: %v", err)
	}
	t.Cleanup(func() { p.must(unix.Unmount(p.dir, 0)) })
	p.put(".encoding-rules", "*.c gbk\n")
	p.put("a.c", "old \xd6\xd0\n")
	server := startServer(t, p.dir)
	p.succeeds(server, "Read", fileArgs("a.c"))
	if os.WriteFile(p.path("filler"), make([]byte, 128<<10), 0o666) == nil {
		t.Fatal("the disk is not full")
	}
	p.refuses(server, "Edit", editArgs("a.c", "old", "new"), "no space left", "unchanged")
	p.refuses(server, "Write", writeArgs("new/dir/b.c", strings.Repeat("x", 5000)), "no space left")
	p.wantBytes("a.c", "old \xd6\xd0\n")
	p.wantOnly("a.c", "filler")

	p.must(os.Remove(p.path("filler")))
	p.succeeds(server, "Edit", editArgs("a.c", "old", "new"))
	p.wantBytes("a.c", "new \xd6\xd0\n")
}

func TestNoToolBlocksOnAFIFO(t *testing.T) {
	p := newGBKProject(t)
	p.put("sub/a.c", "x\n")
	for _, name := range []string{"pipe.c", ".gitignore", "sub/.encoding-rules"} {
		p.must(unix.Mkfifo(p.path(name), 0o666))
	}
	server := startServer(t, p.dir)
	p.refuses(server, "Read", fileArgs("pipe.c"), "FIFO")
	p.refuses(server, "Edit", editArgs("pipe.c", "", "x"), "FIFO")
	p.refuses(server, "Write", writeArgs("pipe.c", "x"), "FIFO")
	p.refuses(server, "Grep", toolArgs{"pattern": "x", "path": "pipe.c"}, "FIFO")
	p.refuses(server, "Read", fileArgs("sub/a.c"), ".encoding-rules")
	p.succeeds(server, "Grep", toolArgs{"pattern": "x"}, "pipe.c")
}
