package summary

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
)

// A fixture is a folder and a cache whose summary of a file is its content.
type fixture struct {
	*testing.T
	*Cache[string]
	dir       string
	rule      rules.Decision
	afterRead func()
}

const summaryBytes = 10_000

func newFixture(t *testing.T, limit int) *fixture {
	f := &fixture{T: t, dir: t.TempDir(), afterRead: func() {}}
	if !walk.KeepsChangeTimes(f.dir) {
		t.Skip("the temporary folder's file system is not trusted")
	}
	f.Cache = New(limit, func() Summarizer[string] {
		return func(e walk.Entry, _ rules.Decision) (string, int, bool) {
			data, err := os.ReadFile(e.Real)
			f.afterRead()
			return string(data), summaryBytes, err == nil
		}
	})
	f.Now = func() time.Time { return time.Now().Add(2 * walk.SettleTime) }
	return f
}

func (f *fixture) write(content string, names ...string) {
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(f.dir, name), []byte(content), 0o644); err != nil {
			f.Error(err)
		}
	}
}

// search returns the summaries that it was given.
func (f *fixture) search(names ...string) (found []string) {
	pass := f.Begin(f.dir)
	for _, name := range names {
		entry := walk.Entry{Real: filepath.Join(f.dir, name)}
		if value, ok := pass.Lookup(new(walk.Stamper), entry, f.rule, func(string) bool { return true }); ok {
			found = append(found, value)
		}
	}
	pass.End()
	f.Wait()
	return found
}

// expect searches a.c once for each of the contents. "" stands for no summary.
func (f *fixture) expect(contents ...string) {
	f.Helper()
	for i, want := range contents {
		if got := append(f.search("a.c"), "")[0]; got != want {
			f.Fatalf("search %d: got %q, want %q", i+1, got, want)
		}
	}
}

func TestASummaryLastsUntilTheFileOrItsRuleChanges(t *testing.T) {
	f := newFixture(t, 1<<20)
	f.write("one", "a.c")
	f.expect("", "one", "one")
	f.write("three", "a.c")
	f.expect("", "three")
	f.rule.Line++
	f.expect("three")
	f.rule.KeepInvalid = true
	f.expect("", "three")
}

func TestAFreshFileGetsNoSummary(t *testing.T) {
	f := newFixture(t, 1<<20)
	start := time.Now()
	f.Now = func() time.Time { return start }
	f.write("one", "a.c")
	f.expect("", "")
}

func TestAChangeDuringTheReadVoidsTheSummary(t *testing.T) {
	f := newFixture(t, 1<<20)
	f.write("one", "a.c")
	f.afterRead = func() { f.write("three", "a.c"); f.afterRead = func() {} }
	f.expect("", "", "three")
}

func TestAPanicCostsOnlyTheSummary(t *testing.T) {
	f := newFixture(t, 1<<20)
	f.write("one", "a.c")
	f.afterRead = func() { f.afterRead = func() {}; panic("fault") }
	f.expect("", "", "one")
}

func TestTheLimitHoldsAndIdleSummariesGiveWay(t *testing.T) {
	const fitting = 10
	f := newFixture(t, fitting*(summaryBytes+recordBytes+len(t.TempDir())+len("/old00")))
	var old, fresh []string
	for i := range 2 * fitting {
		old, fresh = append(old, fmt.Sprint("old", 10+i)), append(fresh, fmt.Sprint("new", 10+i))
	}
	f.write("x", slices.Concat(old, fresh)...)
	f.search(old...)
	if got := len(f.search(old...)); got != fitting {
		t.Errorf("%d summaries, want %d", got, fitting)
	}
	for i := range idlePasses + 1 {
		if got := len(f.search(fresh...)); (got == fitting) != (i == idlePasses) {
			t.Errorf("search %d of other files finds %d summaries", i+1, got)
		}
	}
}
