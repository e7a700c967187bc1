package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/stdioclient"
)

// slots is a GBK file in which each of n edits has a line of its own.
func slots(n int, value string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "slot%d=%s; // \xd6\xd0\r\n", i, value)
	}
	return text.String()
}

func fillSlot(name string, i int) toolArgs {
	return editArgs(name, fmt.Sprintf("slot%d=0", i), fmt.Sprintf("slot%d=文", i))
}

const filledSlot = "\xce\xc4"

func TestParallelEditsAllLand(t *testing.T) {
	p := newGBKProject(t)
	p.put("a.c", slots(32, "0"))
	server := startServer(t, p.dir)
	p.succeeds(server, "Read", fileArgs("a.c"))
	var calls sync.WaitGroup
	for i := range 32 {
		calls.Go(func() { p.succeeds(server, "Edit", fillSlot("a.c", i)) })
		calls.Go(func() { p.succeeds(server, "Read", fileArgs("a.c"), "slot0=", "slot31=") })
	}
	calls.Wait()
	p.wantBytes("a.c", slots(32, filledSlot))
	p.wantOnly("a.c")
}

// editUntilAcknowledged does what a model does when told that a file has changed: it reads again.
func editUntilAcknowledged(p gbkProject, server *stdioclient.Client, edit toolArgs) {
	for range 200 {
		p.succeeds(server, "Read", toolArgs{"file_path": edit["file_path"]})
		result, err := server.Call("Edit", edit)
		if err == nil && !result.IsError {
			return
		}
		if err != nil || !strings.Contains(result.Text(), "changed") {
			p.Errorf("%v: %v %s", edit, err, result.Text())
			return
		}
	}
	p.Errorf("%v never landed", edit)
}

func TestTwoServersLoseNoAcknowledgedEdit(t *testing.T) {
	for name, second := range map[string]string{"one name": "a.c", "two hard links": "b.c"} {
		t.Run(name, func(t *testing.T) {
			const edits = 40
			p := newGBKProject(t)
			p.put("a.c", slots(edits, "0"))
			if second != "a.c" && os.Link(p.path("a.c"), p.path(second)) != nil {
				t.Skip("hard links cannot be created here")
			}
			var servers sync.WaitGroup
			for first, name := range []string{"a.c", second} {
				server := p.start(exec.Command(binary))
				servers.Go(func() {
					for i := first; i < edits; i += 2 {
						editUntilAcknowledged(p, server, fillSlot(name, i))
					}
				})
			}
			servers.Wait()
			p.wantBytes("a.c", slots(edits, filledSlot))
			p.wantBytes(second, slots(edits, filledSlot))
		})
	}
}

func TestTwoServersCreateAFileOnce(t *testing.T) {
	p := newGBKProject(t)
	servers := []*stdioclient.Client{p.start(exec.Command(binary)), p.start(exec.Command(binary))}
	for round := range 10 {
		name := fmt.Sprintf("dir%d/new.c", round)
		acknowledged := make(chan string, len(servers))
		var calls sync.WaitGroup
		for i, server := range servers {
			calls.Go(func() {
				if result, err := server.Call("Write", writeArgs(name, fmt.Sprint(i))); err == nil && !result.IsError {
					acknowledged <- fmt.Sprint(i)
				}
			})
		}
		if calls.Wait(); len(acknowledged) != 1 {
			t.Fatalf("%d servers created %s", len(acknowledged), name)
		}
		p.wantBytes(name, <-acknowledged)
	}
}
