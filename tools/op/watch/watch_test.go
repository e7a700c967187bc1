package watch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

func newWatch(t *testing.T) (_ Watch, put func(name, content string)) {
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"} {
		t.Setenv(variable, t.TempDir())
	}
	dir := t.TempDir()
	put = func(name, content string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	put(".encoding-rules", "*.c gbk\n")
	policy, err := access.New(access.Config{Start: dir})
	if err != nil {
		t.Fatal(err)
	}
	root, err := policy.Locate(t.Context(), ".", access.Reading)
	if err != nil {
		t.Fatal(err)
	}
	store := &project.Store{Policy: policy, MaxTextBytes: 1 << 20, Journal: journal.New(t.TempDir())}
	return Watch{Store: store, Root: root, Limit: time.Hour}, put
}

func look(t *testing.T, w Watch) News {
	news, err := w.Look(t.Context(), Any)
	if err != nil {
		t.Fatal(err)
	}
	return news
}

const mixed = "// \xd6\xd0\xce\xc4\n// 关闭连接\n"

func TestAWatchOutOfTimeSaysSoOnce(t *testing.T) {
	w, _ := newWatch(t)
	w.Limit = 0
	if _, err := w.Begin(t.Context()); err != nil {
		t.Fatal(err)
	}
	if first, second := look(t, w), look(t, w); !strings.Contains(fmt.Sprint(first.Lines()), "too large") || second.Lines() != nil {
		t.Errorf("first %+v, then %+v", first, second)
	}
}

func TestEachSessionIsToldOfDamage(t *testing.T) {
	one, put := newWatch(t)
	two := one
	two.Conversation = "two"
	for _, w := range []Watch{one, two} {
		if _, err := w.Begin(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	put("a.c", mixed)
	for _, w := range []Watch{one, two} {
		if news := look(t, w); len(news.Files) != 1 || news.Files[0].MaybeOlder {
			t.Errorf("session %q: %+v", w.Conversation, news)
		}
	}
}

func TestAWatchWithoutAMemoryGoesByAge(t *testing.T) {
	w, put := newWatch(t)
	put("new.c", mixed)
	put("old.c", mixed)
	yesterday := time.Now().Add(-24 * time.Hour)
	if err := os.Chtimes(filepath.Join(w.Root.Real, "old.c"), yesterday, yesterday); err != nil {
		t.Fatal(err)
	}
	if news := look(t, w); len(news.Files) != 1 || news.Files[0].Findings[0].Path != "new.c" || !news.Files[0].MaybeOlder {
		t.Errorf("got %+v", news)
	}
}

const sound, lossy = "// \xb9\xd8\xb1\xd5\xc1\xac\xbd\xd3\n", "// ????\n"

func TestTheFirstReadingIsFinishedLater(t *testing.T) {
	w, put := newWatch(t)
	const files = 30
	for i := range files {
		put(fmt.Sprint(i, ".c"), sound)
	}
	err := w.withMemory(t.Context(), func(m *memory) error {
		_, err := w.start(t.Context(), m)
		return err
	})
	noTime, cancel := context.WithCancel(t.Context())
	cancel()
	if news, failure := w.catchUp(t.Context(), noTime); err != nil || failure != nil || !news.Behind {
		t.Fatal(news, err, failure)
	}
	put("0.c", mixed) // which is left to the look
	if err := w.CatchUp(t.Context()); err != nil {
		t.Fatal(err)
	}
	for i := 1; i < files; i++ {
		put(fmt.Sprint(i, ".c"), lossy)
	}
	news := look(t, w)
	if len(news.Files) != files || !news.Files[0].MaybeOlder || news.Files[1].MaybeOlder {
		t.Errorf("got %+v", news)
	}
}

func TestACopyThatCannotBeReadIsToldOnce(t *testing.T) {
	w, put := newWatch(t)
	put("a.c", sound)
	put("b.c", sound)
	if _, err := w.Begin(t.Context()); err != nil {
		t.Fatal(err)
	}
	kept, _ := filepath.Glob(filepath.Join(w.Store.Journal.Dir(), "copies", "*.seen"))
	for _, path := range kept {
		info, _ := os.Stat(path)
		if err := os.Truncate(path, info.Size()-1); err != nil {
			t.Fatal(err)
		}
	}
	put("a.c", sound+"int a;\n")
	first := look(t, w)
	put("b.c", sound+"int b;\n")
	if second := look(t, w); len(first.Lines()) != 1 || !strings.Contains(first.Notes[0], "cannot be read") || second.Lines() != nil {
		t.Fatalf("first %q, then %q", first.Lines(), second.Lines())
	}
	put("a.c", lossy+"int a;\n")
	if news := look(t, w); len(news.Files) != 1 {
		t.Errorf("no new copy was made: %+v", news)
	}
}
