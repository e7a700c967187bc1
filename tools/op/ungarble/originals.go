package ungarble

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/op/decode"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
)

// maxBytes is how much one lookup may read. Lines beyond that stay garbled, as they do once its context has ended.
const maxBytes = 16 << 20

// A Command is one program of a script.
type Command struct {
	Program   string // in lower case, without folder or extension
	Arguments []string
}

// Script returns the output of a script that ran in dir, with its real text.
func Script(ctx context.Context, store *project.Store, dir string, commands []Command, text string) string {
	if isPlain(text) {
		return text
	}
	f := finder{store: store, dir: dir, pages: decode.SystemPages(), room: maxBytes, files: map[string]*Original{}}
	named, ok := f.named(ctx, commands)
	if !ok {
		return text
	}
	return Lookup{
		Named: named,
		Open:  func(path string) *Original { return f.file(ctx, path) },
		Wraps: slices.ContainsFunc(commands, func(c Command) bool { return c.Program == "select-string" || c.Program == "sls" }),
	}.Output(text)
}

type finder struct {
	store *project.Store
	dir   string
	pages []*codec.Codec
	room  int                  // bytes still to be read
	files map[string]*Original // by absolute path; nil for what is none
}

// named returns the originals that the commands name. It fails if version control may have changed files
// since they were printed, as in `git stash; cat a.c; git stash pop`.
func (f *finder) named(ctx context.Context, commands []Command) (originals []*Original, ok bool) {
	for _, c := range commands {
		system := slices.IndexFunc(checkout.Systems, func(s *vcs.System) bool { return s.Program == c.Program })
		switch {
		case system >= 0:
			original, ok := f.reprinted(ctx, checkout.Systems[system], c.Arguments)
			if !ok {
				return nil, false
			}
			originals = append(originals, original)
		case slices.Contains([]string{"cd", "pushd", "set-location", "push-location", "sl"}, c.Program) && len(c.Arguments) > 0:
			// Some clients report the folder that the script ended in, where this path leads nowhere.
			dir := f.absolute(c.Arguments[len(c.Arguments)-1])
			if target, err := f.store.ResolveExisting(ctx, dir, ""); err == nil && target.IsDir {
				f.dir = dir
			}
		default:
			for _, path := range f.paths(c.Arguments) {
				originals = append(originals, f.file(ctx, path))
			}
		}
	}
	return originals, true
}

// reprinted asks version control for the same text again, since only that has the right version of each line.
func (f *finder) reprinted(ctx context.Context, system *vcs.System, arguments []string) (_ *Original, ok bool) {
	raw, ok := system.Reprint(ctx, f.dir, arguments, int64(f.room))
	f.room -= len(raw)
	var text bytes.Buffer
	decoder := decode.NewWriter(&text, decode.Options{Dir: f.dir, Command: arguments})
	_, _ = decoder.Write(raw) // a buffer takes everything
	_ = decoder.Close()
	return NewOriginal(raw, text.String(), f.pages), ok
}

// paths returns what arguments may name. PowerShell separates several by commas, and leaves wildcards to the command.
func (f *finder) paths(arguments []string) (paths []string) {
	for _, argument := range arguments {
		for word := range strings.SplitSeq(argument, ",") {
			paths = append(paths, word)
			if strings.ContainsAny(word, "*?") && filepath.IsLocal(strings.NewReplacer("*", "x", "?", "x").Replace(word)) {
				matches, _ := filepath.Glob(f.absolute(word)) // a malformed pattern names nothing
				paths = append(paths, matches...)
			}
		}
	}
	return paths
}

func (f *finder) absolute(path string) string {
	path = strings.ReplaceAll(path, `\`, string(os.PathSeparator)) // PowerShell takes both on every system
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(f.dir, path)
}

// file returns the original of a path, or nil. A denied file is none, since its text would be shown.
func (f *finder) file(ctx context.Context, path string) *Original {
	path = f.absolute(path)
	original, known := f.files[path]
	if known || f.room <= 0 || ctx.Err() != nil {
		return original
	}
	file, err := f.store.Open(ctx, path)
	if err == nil && file.Kind == project.Text && len(file.Data) <= f.room {
		f.room -= len(file.Data)
		original = NewOriginal(file.Data, string(file.Format.Codec.AppendDecoded(nil, file.Data)), f.pages)
	}
	f.files[path] = original
	return original
}
