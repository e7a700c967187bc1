package copies

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
)

func TestCopiesGetTheRoomThatChangesLeave(t *testing.T) {
	history := t.TempDir()
	s := Beside(journal.New(history))
	ages := map[string]time.Duration{"/expired": 31 * 24 * time.Hour, "/old": 2 * time.Hour, "/new": time.Hour}
	for path, age := range ages {
		if err := s.Put(path, Seen, Copy{Data: make([]byte, 1000)}); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(s.place(path, Seen), time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Prune(); err != nil || s.Has("/expired", Seen) || !s.Has("/old", Seen) {
		t.Errorf("by age: %v", err)
	}
	if err := errors.Join(os.Mkdir(journal.FinishedIn(history), 0o700),
		os.WriteFile(filepath.Join(journal.FinishedIn(history), "change"), make([]byte, 2000), 0o600)); err != nil {
		t.Fatal(err)
	}
	s.bounds.Bytes = 3500
	if err := s.Prune(); err != nil || s.Has("/old", Seen) || !s.Has("/new", Seen) {
		t.Errorf("by size: %v", err)
	}
	s.bounds.Bytes, s.opened = 2500, time.Now().Add(-2*time.Hour)
	if s.Prune() == nil {
		t.Error("a copy that was just made is dropped in silence")
	}
}
