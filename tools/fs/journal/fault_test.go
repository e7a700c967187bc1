package journal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

var (
	errInjected = errors.New("injected fault")

	oldTree = tree{".encoding-rules": "*.c gbk\n", "a.c": "// \xd6\xd0\r\n", "b.c": "int b; // \xce\xc4\r\n"}
	newTree = tree{".encoding-rules": "*.c utf-8\n", "a.c": "// 中\r\n", "b.c": "int b; // 文\r\n", "sub/": "", "sub/c.c": "// 新\r\n"}
)

const killedStatus = 9

func (s site) operate(ctx context.Context, undo bool) error {
	if undo {
		return s.undo(ctx, s.journal())
	}
	_, err := s.change(ctx, s.journal(), newTree)
	return err
}

// TestEveryStepOfAChangeFails fails the first I/O step of a change to three files and a rules file,
// then the second, and so on until none is left; then the same for its undo.
func TestEveryStepOfAChangeFails(t *testing.T) {
	for _, undo := range []bool{false, true} {
		for _, how := range []string{"once", "that kind from then", "kill"} {
			t.Run(fmt.Sprintf("undo=%v/%s", undo, how), func(t *testing.T) {
				t.Parallel()
				n := 0
				for failStep(t, undo, how, n) {
					n++
				}
				if n < 30 {
					t.Errorf("only %d steps could be failed", n)
				}
			})
		}
	}
}

// failStep reports whether there was a step n to fail.
func failStep(t *testing.T, undo bool, how string, n int) bool {
	s, from, to := newSite(t, oldTree), oldTree, newTree
	if undo {
		s.must(s.operate(t.Context(), false))
		from, to = to, from
	}
	picked, count := "", 0
	var err error
	if how == "kill" {
		if !s.killAt(undo, strconv.Itoa(n)) {
			return false
		}
	} else {
		err = s.operate(disk.WithFaults(t.Context(), func(step string) error {
			if count++; count-1 == n {
				picked = step
			} else if picked == "" || how == "once" || step != picked {
				return nil
			}
			return errInjected
		}), undo)
		if picked == "" {
			s.must(err)
			return false
		}
	}
	defer func() {
		if t.Failed() {
			t.Logf("after failing step %d (%s), which gave: %v", n, picked, err)
		}
	}()
	switch picked { // what could not be removed is all that these faults may leave
	case "remove directory":
		s.must(os.Remove(s.path("sub")))
	case "remove":
		for name := range newTree {
			disk.RemoveLeftovers(t.Context(), s.path(name))
		}
	}
	if failed, ok := errors.AsType[*FailedError](err); err != nil && (!ok || failed.Stuck == nil) {
		s.want(from) // as the error says, before any recovery
	}

	j := s.journal()
	for _, recovery := range j.Recover(t.Context(), s.path("")) {
		if recovery.Stuck != nil || recovery.Damaged || recovery.ChangedCount > 0 {
			t.Errorf("recovery gave %+v", recovery)
		}
	}
	if how == "kill" && maps.Equal(s.list("project"), to) || how != "kill" && err == nil {
		s.want(to)
	} else {
		s.want(from)
	}
	for name, content := range s.list("history/open") {
		if content != "" {
			t.Errorf("%s is still open", name)
		}
	}
	// The history agrees with the files, unless the fault kept the change out of it.
	if kept := len(s.list("history/done")); maps.Equal(s.list("project"), oldTree) && kept > 0 {
		t.Error("the history has a change that the files lack")
	} else if maps.Equal(s.list("project"), newTree) && (kept > 0 || undo || how == "kill") {
		s.must(s.undo(t.Context(), j))
		s.want(oldTree)
	}
	return true
}

// killAt runs the operation in a process that ends, with no cleaning up, before a step. That is
// given as its number or as, say, "rename 2". It reports whether the process got that far.
func (s site) killAt(undo bool, step string) bool {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "KILL_SITE="+s.top, "KILL_STEP="+step, "KILL_UNDO="+strconv.FormatBool(undo))
	output, err := cmd.CombinedOutput()
	if err != nil && cmd.ProcessState.ExitCode() != killedStatus {
		s.Fatalf("%v: %s", err, output)
	}
	return err != nil
}

func TestMain(m *testing.M) {
	if os.Getenv("KILL_SITE") == "" {
		os.Exit(m.Run())
	}
	count, counts := 0, map[string]int{}
	ctx := disk.WithFaults(context.Background(), func(step string) error {
		if counts[step]++; os.Getenv("KILL_STEP") == strconv.Itoa(count) || os.Getenv("KILL_STEP") == fmt.Sprint(step, " ", counts[step]) {
			os.Exit(killedStatus)
		}
		count++
		return nil
	})
	if err := (site{new(testing.T), os.Getenv("KILL_SITE")}).operate(ctx, os.Getenv("KILL_UNDO") == "true"); err != nil {
		panic(err)
	}
}

// killedSite has sub/c.c and b.c written, and a.c and the rules not.
func killedSite(t *testing.T) site {
	s := newSite(t, oldTree)
	if !s.killAt(false, "rename 3") || s.list("project")["b.c"] != newTree["b.c"] {
		t.Fatal("the change was not killed half way")
	}
	return s
}

func (s site) recoverOne() Recovery {
	s.Helper()
	recoveries := s.journal().Recover(s.Context(), s.path(""))
	if len(recoveries) != 1 {
		s.Fatalf("got %+v, want one recovery", recoveries)
	}
	return recoveries[0]
}

func TestRecoveryKeepsWhatSomeoneChanged(t *testing.T) {
	for _, name := range []string{"a.c", "b.c", "sub/c.c"} {
		s := killedSite(t)
		s.put(name, "the user's")
		// A caller in another project restores the others, and leaves the telling to this one.
		if recoveries := s.journal().Recover(t.Context(), filepath.Join(s.top, "elsewhere")); len(recoveries) > 0 {
			t.Errorf("another project heard of %+v", recoveries)
		}
		want := maps.Clone(oldTree)
		if want[name] = "the user's"; name == "sub/c.c" {
			want["sub/"] = ""
		}
		s.want(want)
		if recovery := s.recoverOne(); recovery.ChangedCount != 1 || recovery.Changed[0] != s.path(name) {
			t.Errorf("%s: %+v", name, recovery)
		}
		s.want(want)
	}
}

// A file with a second hard link is written in place, so a kill can leave it neither old nor new.
func TestRecoveryMendsATornFile(t *testing.T) {
	for _, edited := range []bool{false, true} {
		s := newSite(t, oldTree)
		if os.Link(s.path("a.c"), filepath.Join(s.top, "link")) != nil {
			t.Skip("hard links cannot be created here")
		}
		if !s.killAt(false, "write 6") || s.list("project")["a.c"] != oldTree["a.c"]+"\n" {
			t.Fatalf("a.c was not torn: %q", s.list("project"))
		}
		if !edited {
			s.must(s.recoverOne().Stuck)
			s.want(oldTree)
			continue
		}
		s.put("a.c", "// mine")
		if _, torn := errors.AsType[*disk.TornError](s.recoverOne().Stuck); !torn || s.list("project")["a.c"] != "// mine" {
			t.Errorf("the user's text became %q", s.list("project")["a.c"])
		}
	}
}

func TestRecoveryIsTriedAgain(t *testing.T) {
	s := killedSite(t)
	s.must(os.Chmod(s.path("b.c"), 0o444))
	if recovery := s.recoverOne(); recovery.StuckPath != s.path("b.c") || recovery.Record == "" {
		t.Errorf("got %+v", recovery)
	}
	s.must(os.Chmod(s.path("b.c"), 0o666))
	s.must(s.recoverOne().Stuck)
	s.want(oldTree)
}

func TestDamagedRecordCostsNoFile(t *testing.T) {
	s := killedSite(t)
	half := s.list("project")
	for name, whole := range s.list("history/open") {
		for at := 0; at < len(whole); at += 41 {
			for _, damaged := range []string{whole[:at], whole[:at] + string([]byte{whole[at] ^ 4}) + whole[at+1:]} {
				s.put("b.c", half["b.c"])
				s.must(os.WriteFile(filepath.Join(s.top, "history", "open", name), []byte(damaged), 0o600))
				recoveries := s.journal().Recover(t.Context(), s.path(""))
				now := s.list("project")
				for name, content := range oldTree {
					if now[name] != content && now[name] != half[name] {
						t.Fatalf("damage at %d made %s %q", at, name, now[name])
					}
				}
				if now["b.c"] != oldTree["b.c"] && (len(recoveries) != 1 || !recoveries[0].Damaged) {
					t.Fatalf("damage at %d was not told: %+v", at, recoveries)
				}
			}
		}
	}
}

func TestRecoveryRestoresOnlyWhatTheDeadProcessWrote(t *testing.T) {
	s := newSite(t, oldTree)
	if !s.killAt(false, "create 3") { // of a.c's temporary file
		t.Fatal("the change was not killed half way")
	}
	s.put("a.c", newTree["a.c"])
	if recovery := s.recoverOne(); recovery.ChangedCount != 1 || recovery.Changed[0] != s.path("a.c") {
		t.Errorf("got %+v", recovery)
	}
	want := maps.Clone(oldTree)
	want["a.c"] = newTree["a.c"]
	s.want(want)
}

func TestAProjectIsToldOnceOfARecoveryFromElsewhere(t *testing.T) {
	s := killedSite(t)
	s.journal().Recover(t.Context(), filepath.Join(s.top, "elsewhere"))
	s.want(oldTree)
	s.put("b.c", newTree["b.c"]) // which this time is the user's doing
	if recovery := s.recoverOne(); recovery.Label != "test" || s.list("project")["b.c"] != newTree["b.c"] {
		t.Errorf("got %+v and %q", recovery, s.list("project"))
	}
	if !s.journal().IsIdle() {
		t.Error("the record is still open")
	}
}

func TestRecoveryFollowsAMovedProject(t *testing.T) {
	s := killedSite(t)
	moved := filepath.Join(s.top, "moved")
	s.must(os.Rename(s.path(""), moved))
	if recoveries := s.journal().Recover(t.Context(), filepath.Join(s.top, "elsewhere")); len(recoveries) > 0 {
		t.Errorf("another project heard of %+v", recoveries)
	}
	if recoveries := s.journal().Recover(t.Context(), moved); len(recoveries) != 1 || !maps.Equal(s.list("moved"), oldTree) {
		t.Errorf("got %+v and %q", recoveries, s.list("moved"))
	}
}
