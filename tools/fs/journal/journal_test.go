package journal

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

func numberedLines(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "\tint value_%d = compute(%d); // \xd6\xd0\xce\xc4\r\n", i, i*7919)
	}
	return text.String()
}

func TestPropertyHunksLeadBothWays(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"a", "\n", "\xff", strings.Repeat("x", 40), numberedLines(9), numberedLines(2)}))
	rapid.Check(t, func(t *rapid.T) {
		before, after := []byte(strings.Join(pieces.Draw(t, "before"), "")), []byte(strings.Join(pieces.Draw(t, "after"), ""))
		var hunks bytes.Buffer
		writeHunks(&hunks, compare(before, after))
		forward, _ := patch(before, hunks.Bytes(), After)
		back, _ := patch(after, hunks.Bytes(), Before)
		if !bytes.Equal(forward, after) || !bytes.Equal(back, before) {
			t.Fatalf("got %q and %q", forward, back)
		}
	})
}

func TestHistoryStoresChangesForTheUserAlone(t *testing.T) {
	before := numberedLines(20_000)
	s := newSite(t, tree{"big.c": before})
	after := strings.NewReplacer("value_7 ", "first\r\n\r\n", "000 = ", "000 := ", "\tint value_19990", "").Replace(before)
	_, err := s.change(t.Context(), s.journal(), tree{"big.c": after})
	s.must(err)
	for name, content := range s.list("history") {
		info, err := os.Stat(filepath.Join(s.top, "history", name))
		if s.must(err); len(content) > 1000 || info.Mode()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has %d bytes and mode %v", name, len(content), info.Mode())
		}
	}
	s.must(s.undo(t.Context(), s.journal()))
	s.want(tree{"big.c": before})
}

func TestBoundsDropTheOldest(t *testing.T) {
	for name, bounds := range map[string]Bounds{
		"changes": {Age: time.Hour, Bytes: 1 << 20, Changes: 2},
		"bytes":   {Age: time.Hour, Bytes: 25_000, Changes: 100},
		"age":     {Age: time.Minute, Bytes: 1 << 20, Changes: 100},
	} {
		s := newSite(t, tree{"f": ""})
		for i, letter := range []string{"a", "b", "c", "d"} {
			j := s.journal()
			j.bounds = bounds
			_, err := s.change(t.Context(), j, tree{"f": strings.Repeat(letter, 5000)})
			s.must(err)
			for id := range s.list("history/done") {
				if past := time.Now().Add(-2 * time.Minute); i == 1 {
					s.must(os.Chtimes(j.donePath(id), past, past))
				}
			}
		}
		for s.undo(t.Context(), s.journal()) == nil {
		}
		if got := s.list("project")["f"]; got[0] != 'b' {
			t.Errorf("%s: went back to %.1s", name, got)
		}
	}
}

func TestChangeGoesAheadWithoutAHistory(t *testing.T) {
	for name, spoil := range map[string]func(site, *Journal){
		"off":        func(_ site, j *Journal) { j.dir = "" },
		"unwritable": func(s site, j *Journal) { s.must(os.WriteFile(j.dir, nil, 0o600)) },
		"too small":  func(_ site, j *Journal) { j.bounds.Bytes = 10 },
		"no spare either": func(s site, j *Journal) {
			s.must(errors.Join(os.WriteFile(j.dir, nil, 0o600), os.WriteFile(filepath.Join(s.top, "spare"), nil, 0o600)))
		},
	} {
		for _, files := range []tree{newTree, {"a.c": "one file"}} {
			s, want := newSite(t, oldTree), maps.Clone(oldTree)
			j := s.journal()
			spoil(s, j)
			d, err := s.change(t.Context(), j, files)
			s.must(err)
			maps.Copy(want, files)
			s.want(want)
			if left := len(s.list("spare/open")) + len(s.list("history/open")) + len(s.list("history/done")); left > 0 || (d.NotKept() == nil) != (name == "off") {
				t.Errorf("%s: %d records are left, and NotKept is %v", name, left, d.NotKept())
			}
		}
	}
}

func TestAChangedFileStopsTheWhole(t *testing.T) {
	before, after := tree{}, tree{}
	for i := range 40 { // enough for them to be written in parallel
		before[fmt.Sprint(i)], after[fmt.Sprint(i)] = "old", "new"
	}
	for _, when := range []int{0, 3} {
		s, want := newSite(t, before), maps.Clone(before)
		d := s.stage(t.Context(), s.journal(), after)
		d.Progress = func(files int) {
			if files == when {
				want["1"] = "the user's"
				s.put("1", want["1"])
			}
		}
		d.Progress(0)
		err := d.Commit(t.Context())
		d.Close(t.Context())
		if _, wrote := errors.AsType[*FailedError](err); !errors.Is(err, disk.ErrChanged) || wrote != (when > 0) {
			t.Errorf("changed after %d files: %v", when, err)
		}
		s.want(want)
	}
}

func TestRecoveryWaitsForALiveChange(t *testing.T) {
	s := newSite(t, oldTree)
	d, seen := s.stage(t.Context(), s.journal(), newTree), make(chan tree)
	d.Progress = func(files int) {
		if files == 2 {
			s.journal().Recover(t.Context(), filepath.Join(s.top, "elsewhere"))
			go func() {
				s.journal().Recover(t.Context(), s.path(""))
				seen <- s.list("project")
			}()
			time.Sleep(50 * time.Millisecond)
		}
	}
	s.must(d.Commit(t.Context()))
	if got := <-seen; !maps.Equal(got, newTree) {
		t.Errorf("another server went on with %q", got)
	}
}

func TestTwoNamesOfOneFile(t *testing.T) {
	s := newSite(t, tree{"a": "old"})
	if os.Link(s.path("a"), s.path("b")) != nil {
		t.Skip("hard links cannot be created here")
	}
	_, err := s.change(t.Context(), s.journal(), tree{"a": "newer", "b": "newer"})
	s.must(err)
	s.want(tree{"a": "newer", "b": "newer"})
	s.must(s.undo(t.Context(), s.journal()))
	s.want(tree{"a": "old", "b": "old"})
}

// FuzzRecord checks that no bytes make the parser panic, or allocate far more than they are.
func FuzzRecord(f *testing.F) {
	var seed, hunks bytes.Buffer
	before, after := []byte(numberedLines(4)), []byte(numberedLines(3)[5:])
	Header{Label: "Edit", Project: "/p", Undoes: []string{"1"}}.writeTo(&seed)
	Delta{Path: filepath.Join(os.TempDir(), "a.c")}.writeTo(&seed, compare(before, after))
	writeEnd(&seed)
	writeHunks(&hunks, compare(before, after))
	f.Add(seed.Bytes())
	f.Add(hunks.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		if patched, ok := patch(before, data, After); ok {
			if back, _ := patch(patched, data, Before); !bytes.Equal(back, before) {
				t.Errorf("the hunks lead to %q, and back to %q", patched, back)
			}
		}
		// The checksums would keep the fuzzer out of the fields, so the data goes in sound frames too.
		framed := bytes.NewBufferString(signature)
		for part := range bytes.SplitSeq(data, []byte{0xFF, 0xFF}) {
			writeFrame(framed, writing(part))
		}
		for _, stored := range [][]byte{data, framed.Bytes()} {
			r, err := readRecord(bytes.NewReader(stored), int64(len(stored)))
			if err != nil {
				continue
			}
			for file, err := range r.Files() {
				if err == nil && (!filepath.IsAbs(file.Path) || len(file.hunks.decode().rest) > len(stored)) {
					t.Errorf("got %+v", file)
				}
			}
		}
	})
}
