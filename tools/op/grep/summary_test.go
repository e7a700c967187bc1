package grep

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/text/search"
)

var histories = flag.Int("histories", 4, "random histories of searches and changes")

// tick stands in for walk.SettleTime. It is still longer than a tick of the file system's clock.
const tick = 25 * time.Millisecond

// words are nearly all eight bytes long, so that a change often keeps a file's size: in
// ASCII, GBK (连接超时), UTF-8, with an escape, with a bad byte, and with NUL.
var words = []string{
	"alphabet", "ALPHABET", "betatron", "get_name", "set_name", "one two ", "\xc1\xac\xbd\xd3\xb3\xac\xca\xb1", "连接  ", "déjà  ",
	`\u8fde\u63a5`, "bad \xff   ", "nul \x00   ", "\r\n\r\n\r\n\r\n", "a\nb\nc\nd\n",
}

var patterns = []string{
	"alphabet", "betatron", "alphabetbetatron", "(get|set)_name", "one two", "连接", "连", "连接超时|déjà", "absent", `\w{12}`, `name\s+a`, "bad ⟦FF⟧",
}

// TestSummariesChangeNoAnswer interleaves searches with changes from outside, and
// compares each answer with that of a search which remembers nothing.
func TestSummariesChangeNoAnswer(t *testing.T) {
	for seed := range *histories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := history{newTree(t), rand.New(rand.NewPCG(1, uint64(seed)))}
			if !walk.KeepsChangeTimes(h.dir) {
				t.Skip("the temporary folder's file system is not trusted")
			}
			cache := NewCache(h.store, 1<<20)
			cache.Now = func() time.Time { return time.Now().Add(walk.SettleTime - tick) }
			defer cache.Wait()
			for range 12 {
				h.rewrite(h.name())
			}
			for range 40 {
				for range h.IntN(3) {
					h.change()
				}
				if h.IntN(2) == 0 {
					time.Sleep(2 * tick)
				}
				query := h.query()
				want := h.grep(query)
				if query.Cache = cache; h.grep(query) != want {
					t.Fatalf("%+v:\n%s\nwithout summaries:\n%s", query, h.grep(query), want)
				}
				if h.IntN(2) == 0 { // or else the next changes race with the making of summaries
					cache.Wait()
				}
			}
			h.expectAllSummarized(cache)
		})
	}
}

type history struct {
	tree
	*rand.Rand
}

func (h history) pick(from ...string) string { return from[h.IntN(len(from))] }
func (h history) name() string               { return h.pick("a", "b", "c", "d") + h.pick(".c", ".h") }

func (h history) query() Query {
	return Query{
		Pattern: h.pick(patterns...), Mode: h.pick(filesMode, countMode, contentMode),
		Options: search.Options{IgnoreCase: h.IntN(3) == 0, Multiline: h.IntN(3) == 0},
	}
}

// rewrite keeps the inode and the modification time, and mostly the size.
func (h history) rewrite(name string) {
	content := h.pick("", "", "", "", "", "\xef\xbb\xbf")
	for range 4 {
		content += h.pick(words...)
	}
	h.write(name, content)
	past := time.Unix(1e9, 0)
	h.must(os.Chtimes(h.path(name), past, past))
}

// change ignores the errors of moving a file that is missing, or on Windows open.
func (h history) change() {
	switch name := h.name(); h.IntN(8) {
	case 0:
		h.rewrite("next")
		_ = os.Rename(h.path("next"), h.path(name))
	case 1:
		_ = os.Rename(h.path(h.name()), h.path(name))
	case 2:
		_ = os.Remove(h.path(name))
	case 3:
		if os.Link(h.path(name), h.path("link")) == nil {
			h.rewrite("link")
			_ = os.Remove(h.path("link"))
		}
	case 4:
		h.write(".encoding-rules", fmt.Sprintf("* gbk\n%s %s\n", h.pick("*.c", "*.h", "/"+name), h.pick("utf-8", "windows-1252", "utf-16le", "gbk", "gbk invalid=keep")))
	default:
		h.rewrite(name)
	}
}

// expectAllSummarized shows that the comparisons were not all between two plain searches.
func (h history) expectAllSummarized(cache *Cache) {
	time.Sleep(2 * tick)
	cache.Wait()
	h.grep(Query{Pattern: strings.Repeat("absent", 3) + " from every file", Cache: cache})
	cache.Wait()
	pass := cache.Begin(h.dir)
	defer pass.End()
	entries := slices.Collect(walk.Tree(h.Context(), h.store.Policy, h.target(".").Path, walk.Options{}))
	for _, e := range entries {
		t, err := h.store.TargetOf(e)
		h.must(err)
		if _, ok := pass.Lookup(new(walk.Stamper), e, t.Rule, func(fileSummary) bool { return true }); !ok {
			h.Errorf("%s has no summary", t.Name)
		}
	}
}
