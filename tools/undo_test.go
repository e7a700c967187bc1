package tools

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/codepage-bridge/codepage-bridge/tools/op/edit"
	"github.com/codepage-bridge/codepage-bridge/tools/op/setrule"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// newHistoryProject returns a workspace with a history of its own, and a function that reads its whole tree.
func newHistoryProject(t *testing.T, files map[string]string) (*Workspace, func() map[string]string) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	w, err := New(Options{Start: dir, History: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return w, func() map[string]string {
		tree := map[string]string{}
		_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
			data, _ := os.ReadFile(filepath.Join(dir, name))
			tree[name] = string(data)
			return nil
		})
		return tree
	}
}

// Each Undo must give the tree as it was before the matching call, and the last one the first bytes.
func TestPropertyUndosGiveBackTheFirstBytes(t *testing.T) {
	first := map[string]string{".encoding-rules": "*.c sjis\n", "a.c": "// \xed\x40 a\r\nb\nab\r\n", "b.c": "\x95\x5c b", "w.txt": "\xff\xfea\x00\r\x00\n\x00"}
	name := rapid.SampledFrom([]string{"a.c", "b.c", "w.txt", "new/deep/c.c", "new/d.c"})
	text := rapid.SampledFrom([]string{"a", "b", "纊", "表\n", "a\r\nb", " ", ""})
	w, readTree := newHistoryProject(t, first)
	ctx, undone := t.Context(), map[string]int{}
	write := func(r *rapid.T) WriteArgs {
		args := WriteArgs{FilePath: name.Draw(r, "name"), Content: new(text.Draw(r, "content")), LineEnding: rapid.SampledFrom([]string{"", "keep", "crlf"}).Draw(r, "ending")}
		_, _ = w.Read(ctx, ReadArgs{FilePath: args.FilePath})
		return args
	}
	// A call may be refused, or change nothing. It then leaves nothing to take back either.
	calls := map[string]func(*rapid.T){
		"Write": func(r *rapid.T) { _, _ = w.Write(ctx, write(r)) },
		"WriteMany": func(r *rapid.T) {
			_, _ = w.WriteMany(ctx, WriteManyArgs{Files: []WriteArgs{write(r), write(r), write(r)}})
		},
		"Edit": func(r *rapid.T) {
			args := write(r)
			_, _ = w.Edit(ctx, EditArgs{FilePath: args.FilePath, Step: edit.Step{OldString: new(text.Draw(r, "old")), NewString: args.Content, ReplaceAll: true}})
		},
		"Replace": func(r *rapid.T) {
			args := ReplaceArgs{Pattern: text.Draw(r, "pattern"), Replacement: new(text.Draw(r, "replacement")), Glob: "!.*"}
			preview, _ := w.Replace(ctx, args)
			args.Plan = strings.TrimPrefix(regexp.MustCompile(`plan=\w+`).FindString(preview.Text()), "plan=")
			_, _ = w.Replace(ctx, args)
		},
		"SetRule": func(r *rapid.T) {
			_, _ = w.SetRule(ctx, setrule.Args{Pattern: name.Draw(r, "name"), Encoding: rapid.SampledFrom([]string{"gbk", "utf-8"}).Draw(r, "encoding")})
		},
		"convert": func(r *rapid.T) {
			_, _ = w.Convert(ctx, ConvertArgs{To: rapid.SampledFrom([]string{"utf-8-sig", "gb18030", "utf-16be"}).Draw(r, "to"), Paths: []string{"."}})
		},
	}
	history := func() string {
		var list strings.Builder
		_, _, _ = w.ListChanges(ctx, &list, "")
		return list.String()
	}
	rapid.Check(t, func(r *rapid.T) {
		var trees []map[string]string
		for _, tool := range rapid.SliceOfN(rapid.SampledFrom([]string{"Write", "WriteMany", "Edit", "Replace", "SetRule", "convert"}), 1, 5).Draw(r, "calls") {
			before, listed := readTree(), history()
			if calls[tool](r); !maps.Equal(before, readTree()) || listed != history() { // a WriteMany can change a file and change it back
				trees = append(trees, before)
				undone[tool]++
			}
		}
		for ; len(trees) > 0; trees = trees[:len(trees)-1] {
			if _, err := w.Undo(ctx, UndoArgs{}); err != nil || !maps.Equal(readTree(), trees[len(trees)-1]) {
				r.Fatalf("Undo gave %q, want %q: %v", readTree(), trees[len(trees)-1], err)
			}
		}
		if found, _, _ := w.ListChanges(ctx, io.Discard, ""); found {
			r.Fatalf("the history still has\n%s", history())
		}
	})
	if len(undone) < len(calls) {
		t.Errorf("some kinds of call never changed anything: %v", undone)
	}
}

func TestUndoRemovesDirectoriesThatSeveralFilesMade(t *testing.T) {
	for _, names := range [][]string{{"new/a", "new/deep/b", "new/a"}, {"new/x/y/a", "new/z/b", "new/x/y/a"}} {
		w, readTree := newHistoryProject(t, map[string]string{".encoding-rules": "* gbk\n"})
		before := readTree()
		var files []WriteArgs
		for i, name := range names {
			files = append(files, WriteArgs{FilePath: name, Content: new(strings.Repeat("x", i+1))})
		}
		if result, err := w.WriteMany(t.Context(), WriteManyArgs{Files: files}); err != nil || result.Failed {
			t.Fatal(result.Text(), err)
		}
		if _, err := w.Undo(t.Context(), UndoArgs{}); err != nil || !maps.Equal(readTree(), before) {
			t.Errorf("%v: Undo left %q: %v", names, readTree(), err)
		}
	}
}

func TestAnAgentHasItsOwnChangesAndPlans(t *testing.T) {
	w, readTree := newHistoryProject(t, map[string]string{".encoding-rules": "* gbk\n", "a.c": "one\n", "b.c": "two\n"})
	ctx, first := t.Context(), readTree()
	main, _ := w.For(access.Caller{ID: "session"})
	helper, _ := w.For(access.Caller{ID: "session/agent"})
	refused := func(result report.Result, err error) func(string) {
		return func(cause string) {
			t.Helper()
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Fatalf("got %q and %v, want a refusal with %q", result.Text(), err, cause)
			}
		}
	}
	must := func(result report.Result, err error) string {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result.Text()
	}
	args := ReplaceArgs{Pattern: "one", Replacement: new("1")}
	args.Plan = regexp.MustCompile(`plan=(\w+)`).FindStringSubmatch(must(main.Replace(ctx, args)))[1]
	refused(helper.Replace(ctx, args))("not been shown")
	must(main.Replace(ctx, args))
	refused(helper.Undo(ctx, UndoArgs{}))("Other agents")

	must(helper.Write(ctx, WriteArgs{FilePath: "c.c", Content: new("three")}))
	must(main.Undo(ctx, UndoArgs{}))
	if now := readTree(); now["a.c"] != "one\n" || now["c.c"] != "three" {
		t.Errorf("the main agent's Undo left %q", now)
	}
	must(w.Undo(ctx, UndoArgs{})) // a caller that is not known takes back anyone's
	if !maps.Equal(readTree(), first) {
		t.Errorf("got %q", readTree())
	}
}

func TestUndoCountsAsReadOnlyWhatItShows(t *testing.T) {
	long := strings.Repeat("x", 600)
	w, _ := newHistoryProject(t, map[string]string{".encoding-rules": "* gbk\n", "a.c": "top\r\n" + long + " old\r\nend\r\nunread\r\n"})
	ctx := t.Context()
	_, err := w.Replace(ctx, ReplaceArgs{Pattern: long + " old", Replacement: new("new\nnew"), Command: &ReplaceCommand{Out: io.Discard}})
	if err == nil {
		_, err = w.Read(ctx, ReadArgs{FilePath: "a.c", Limit: 4})
	}
	if err == nil {
		_, err = w.Undo(ctx, UndoArgs{})
	}
	if err != nil {
		t.Fatal(err)
	}
	for old, read := range map[string]bool{"top": true, "old": false, "end": true, "unread": false} {
		if _, err := w.Edit(ctx, EditArgs{FilePath: "a.c", DryRun: true, Step: edit.Step{OldString: &old, NewString: new("")}}); (err == nil) != read {
			t.Errorf("Edit of %q: %v", old, err)
		}
	}
}
