package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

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
	return Watch{Store: &project.Store{Policy: policy, MaxTextBytes: 1 << 20}, Root: root, Limit: time.Minute}, put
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
