package walk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestEveryChangeAltersTheIdentity(t *testing.T) {
	past := time.Now().Add(-time.Hour)
	rewrite := func(path, content string) error {
		return errors.Join(os.WriteFile(path, []byte(content), 0o644), os.Chtimes(path, past, past))
	}
	for name, change := range map[string]func(path string) error{
		"same size, time restored": func(path string) error { return rewrite(path, "new") },
		"renamed over":             func(path string) error { return os.Rename(path+".twin", path) },
		"through a hard link":      func(path string) error { return rewrite(path+".link", "new") },
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "a.c")
			if err := errors.Join(rewrite(path, "old"), rewrite(path+".twin", "new"), os.Link(path, path+".link")); err != nil {
				t.Fatal(err)
			}
			if !KeepsChangeTimes(path) {
				t.Skip("the temporary folder's file system is not trusted")
			}
			before := stamp(t, &Stamper{}, path)
			time.Sleep(30 * time.Millisecond) // past a tick of the clock
			if again := stamp(t, &Stamper{}, path); again.Identity != before.Identity || before.Size != 3 {
				t.Fatalf("untouched, %+v became %+v", before, again)
			}
			if err := change(path); err != nil {
				t.Fatal(err)
			}
			if after := stamp(t, &Stamper{}, path); after.Identity == before.Identity {
				t.Errorf("still %+v", after)
			}
		})
	}
}

func TestOnlySettledStampsAreReliable(t *testing.T) {
	start, dir := time.Now(), t.TempDir()
	later := &Stamper{Now: time.Now().Add(2 * SettleTime)}
	if stamp(t, &Stamper{Now: start}, dir).Reliable {
		t.Error("a fresh change is reliable")
	}
	if got, want := stamp(t, later, dir).Reliable, KeepsChangeTimes(dir); got != want {
		t.Errorf("once settled, reliable is %v on a file system whose trust is %v", got, want)
	}
	if runtime.GOOS == "linux" && stamp(t, later, "/proc/version").Reliable {
		t.Error("a file system that is not on the list is trusted")
	}
	if _, err := later.Stamp(filepath.Join(dir, "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}

func stamp(t *testing.T, s *Stamper, path string) Stamp {
	t.Helper()
	stamp, err := s.Stamp(path)
	if err != nil {
		t.Fatal(err)
	}
	return stamp
}
