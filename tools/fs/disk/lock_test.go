package disk

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func appendLine(path string) error {
	old, err := Load(path, noLimit)
	if err != nil {
		return err
	}
	return replaceOne(context.Background(), old, append(old.Bytes, "line\n"...))
}

func TestLockedWritersAllLand(t *testing.T) {
	path := filepath.Join(tempDir(t), "sub", "f")
	var writers sync.WaitGroup
	for range 32 {
		writers.Go(func() {
			unlock, err := Lock(t.Context(), path)
			if err == nil {
				defer unlock()
				err = appendLine(path)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	wantContent(t, path, strings.Repeat("line\n", 32))
}

// Writers through different hard links hold different path locks.
func TestWritersThroughTwoNamesLoseNothing(t *testing.T) {
	path := put(t, tempDir(t), "f", "")
	var writers sync.WaitGroup
	for _, name := range []string{path, hardLink(t, path)} {
		writers.Go(func() {
			for landed := 0; landed < 10; {
				if err := appendLine(name); err == nil {
					landed++
				} else if !errors.Is(err, ErrChanged) {
					t.Error(err)
					return
				}
			}
		})
	}
	writers.Wait()
	wantContent(t, path, strings.Repeat("line\n", 20))
}

func TestLockIsSharedAcrossEnvironmentsAndFreedByDeath(t *testing.T) {
	if path := os.Getenv("HOLD_LOCK_OF"); path != "" {
		unlock, err := Lock(t.Context(), path)
		must(t, err)
		defer unlock()
		fmt.Println("locked")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	dir, elsewhere := tempDir(t), tempDir(t)
	path := filepath.Join(dir, "f")
	holder := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	holder.Env = append(os.Environ(), "HOLD_LOCK_OF="+path)
	for _, name := range []string{"HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR", "TMP", "TEMP", "LOCALAPPDATA", "USERPROFILE"} {
		holder.Env = append(holder.Env, name+"="+elsewhere)
	}
	_, err := holder.StdinPipe()
	must(t, err)
	output, err := holder.StdoutPipe()
	must(t, err)
	must(t, holder.Start())
	if line, _ := bufio.NewReader(output).ReadString('\n'); line != "locked\n" {
		t.Fatalf("the other process said %q", line)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := Lock(ctx, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("locking a held path gave %v", err)
	}
	unlockOther, err := Lock(t.Context(), path+"2")
	must(t, err)
	unlockOther()
	wantTree(t, dir)

	must(t, holder.Process.Kill())
	_ = holder.Wait()
	unlock, err := Lock(t.Context(), path)
	must(t, err)
	unlock()
}

func TestAnotherProgramsLockDoesNotStopARead(t *testing.T) {
	t.Parallel()
	path := put(t, tempDir(t), "f", "text")
	f, err := openFile(path, os.O_RDWR)
	must(t, err)
	defer closeLocked(f)
	if !tryLock(f, exclusive) {
		t.Fatal("cannot lock the file")
	}
	if got := load(t, path); string(got.Bytes) != "text" {
		t.Errorf("loaded %q", got.Bytes)
	}
}
