package disk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var errInjected = errors.New("injected fault")

// A failure decides, for the step that was picked and each later one, whether it fails.
type failure func(picked, step string, isPicked bool) bool

// Contents of over one piece let a fault fall between two writes.
func twoPieces(letter string, extra int) string { return strings.Repeat(letter, 128<<10+extra) }

// TestEveryStepFails fails the first I/O step of a write, then the second, and so on until none is left.
func TestEveryStepFails(t *testing.T) {
	failures := map[string]failure{
		"once":                func(_, _ string, isPicked bool) bool { return isPicked },
		"that kind from then": func(picked, step string, _ bool) bool { return step == picked },
		"everything, a crash": func(string, string, bool) bool { return true },
	}
	for _, s := range []scenario{
		{name: "new file", after: "new"},
		{name: "rename", before: "old", after: twoPieces("n", 9)},
		{name: "in place, growing", before: twoPieces("o", 5), after: twoPieces("n", 9), linked: true},
		{name: "in place, shrinking", before: "old and long", after: "new", linked: true},
	} {
		for how, fails := range failures {
			t.Run(s.name+"/"+how, func(t *testing.T) {
				t.Parallel()
				n := 0
				for s.run(t, n, fails) {
					n++
				}
				if n < 7 {
					t.Errorf("only %d steps could be failed", n)
				}
			})
		}
	}
}

type scenario struct {
	name, before, after string
	linked              bool
}

// run reports whether the write had a step n to fail.
func (s scenario) run(t *testing.T, n int, fails failure) bool {
	dir := tempDir(t)
	path := filepath.Join(dir, "sub", "f")
	if s.before != "" {
		put(t, dir, "sub/f", s.before)
	}
	if s.linked {
		hardLink(t, path)
	}
	picked, count, failed := "", 0, map[string]int{}
	err := (&commit{old: load(t, path), data: []byte(s.after), fault: func(step string) error {
		if count++; count-1 == n {
			picked = step
		}
		if picked == "" || !fails(picked, step, count-1 == n) {
			return nil
		}
		failed[step]++
		return errInjected
	}}).run(t.Context())
	if picked == "" {
		must(t, err)
		return false
	}
	defer func(failedBefore bool) {
		if t.Failed() && !failedBefore {
			t.Logf("after failing step %d (%s), which gave: %v", n, picked, err)
		}
	}(t.Failed())

	s.checkOutcome(t, path, err, len(failed) == 1 && failed[picked] == 1)
	if failed["remove"] == 0 && s.before == "" && err != nil {
		wantTree(t, dir)
	} else if failed["remove"] == 0 {
		wantTree(t, dir, "sub", "sub/f")
	}
	write(t, path, "next")
	wantContent(t, path, "next")
	wantTree(t, dir, "sub", "sub/f")
	return true
}

// checkOutcome holds the file to what the error says of it.
func (s scenario) checkOutcome(t *testing.T, path string, err error, failedOnce bool) {
	torn, isTorn := errors.AsType[*TornError](err)
	switch {
	case err == nil:
		wantContent(t, path, s.after)
	case isTorn:
		if failedOnce || !s.linked {
			t.Error("only a lasting fault during a write in place may tear a file")
		}
		wantContent(t, torn.Copy, s.before)
		if now, _ := os.ReadFile(path); string(now) != s.before && string(now) != s.after {
			_, err := Load(path, noLimit)
			wantError(t, err, torn.Copy)
			must(t, os.WriteFile(path, []byte(s.before), 0o666))
		}
	case s.before == "":
		wantError(t, err, path, "injected fault", "unchanged")
		if exists(path) {
			t.Error("the file was created")
		}
	default:
		wantError(t, err, path, "injected fault", "unchanged")
		wantContent(t, path, s.before)
	}
	if s.linked {
		load(t, path) // clears the copy of a whole file
	}
}

// tear leaves a file as a writer would that died after changing it in place, and returns the copy.
func tear(t *testing.T, path, intended, actual string) string {
	t.Helper()
	dead := false
	err := (&commit{old: load(t, path), data: []byte(intended), fault: func(step string) error {
		if dead = dead || step == "truncate"; dead {
			return errInjected
		}
		return nil
	}}).run(t.Context())
	torn, ok := errors.AsType[*TornError](err)
	if !ok {
		t.Fatalf("got %v, want a torn file", err)
	}
	must(t, os.WriteFile(path, []byte(actual), 0o666))
	return torn.Copy
}

func TestTornFileIsRefusedUnderEveryName(t *testing.T) {
	for name, repair := range map[string]func(path, recoveryCopy string) (now string, err error){
		"wholly old":   func(path, _ string) (string, error) { return "old text", os.WriteFile(path, []byte("old text"), 0o666) },
		"wholly new":   func(path, _ string) (string, error) { return "new", os.WriteFile(path, []byte("new"), 0o666) },
		"copy deleted": func(_, recoveryCopy string) (string, error) { return "new text", os.Remove(recoveryCopy) },
	} {
		t.Run(name, func(t *testing.T) {
			dir := tempDir(t)
			path := put(t, dir, "f", "old text")
			other := hardLink(t, path)
			recoveryCopy := tear(t, path, "new", "new text")
			for _, name := range []string{path, other} {
				_, err := Load(name, noLimit)
				wantError(t, err, name, recoveryCopy)
				wantError(t, replaceOne(t.Context(), Snapshot{Path: name, Exists: true, Bytes: []byte("new text")}, nil), recoveryCopy)
			}
			wantContent(t, recoveryCopy, "old text")
			if unsettled := Unsettled(); !unsettled(other) || unsettled(put(t, tempDir(t), "f", "")) {
				t.Error("a walk would misjudge which file has a copy")
			}

			want, err := repair(path, recoveryCopy)
			must(t, err)
			if got := load(t, other); string(got.Bytes) != want {
				t.Errorf("loaded %q, want %q", got.Bytes, want)
			}
			wantTree(t, dir, "f")
		})
	}
}

func TestCopyOutlivesTheFile(t *testing.T) {
	t.Parallel()
	path := put(t, tempDir(t), "f", "old text")
	hardLink(t, path)
	recoveryCopy := tear(t, path, "new", "new text")
	must(t, os.Remove(path))
	_, err := Load(path, noLimit)
	wantError(t, err, recoveryCopy)

	must(t, os.WriteFile(path, []byte("checked out again"), 0o666))
	_, err = Load(path, noLimit)
	wantError(t, err, recoveryCopy)
	wantContent(t, recoveryCopy, "old text")
}

func TestReaderWaitsForALiveWrite(t *testing.T) {
	t.Parallel()
	path := put(t, tempDir(t), "f", "old text")
	seen := make(chan string, 2)
	names := []string{path, hardLink(t, path)}
	must(t, (&commit{old: load(t, path), data: []byte("new"), fault: func(step string) error {
		if step != "truncate" {
			return nil
		}
		wantContent(t, path, "new text")
		for _, name := range names {
			go func() {
				snapshot, err := Load(name, noLimit)
				seen <- fmt.Sprintf("%s %v", snapshot.Bytes, err)
			}()
		}
		outlastShortTimeout()
		return nil
	}}).run(t.Context()))
	for range names {
		if got := <-seen; got != "new <nil>" {
			t.Errorf("a reader got %q", got)
		}
	}
}
