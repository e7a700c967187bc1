package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/ledger"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/media"
)

// A Store opens files for one caller. It is safe for concurrent use.
type Store struct {
	Policy       *access.Policy
	MaxTextBytes int64
	Caller       string // the agent that calls, or "" if the client does not say
	Journal      *journal.Journal
	Ledger       *ledger.Ledger // what the caller has been shown
	Preview      *Preview       // if set, every change is a dry run that adds to it
	call         call
}

// Resolve applies the access policy to a path as the caller gave it, and decides its rule.
func (s *Store) Resolve(ctx context.Context, given string, intent access.Intent) (Target, error) {
	path, err := s.Policy.Locate(ctx, given, intent)
	if err != nil {
		return Target{}, err
	}
	rule, err := s.Policy.Decide(path)
	return Target{path, rule}, err
}

// ResolveFile is Resolve for the file_path of a tool that takes no directory.
func (s *Store) ResolveFile(ctx context.Context, given string, intent access.Intent) (Target, error) {
	if given == "" {
		return Target{}, errors.New("file_path is missing. Give the path of a file.")
	}
	t, err := s.Resolve(ctx, given, intent)
	if err == nil && t.IsDir {
		err = fmt.Errorf("%s is a directory. Give the path of a file; Glob lists them.", t.Name)
	} else if err == nil && os.IsPathSeparator(given[len(given)-1]) {
		err = fmt.Errorf("%s ends in a slash, so it names a directory. Give the path of a file; Write creates its directories.",
			report.OneLine(given))
	}
	return t, err
}

// ResolveExisting is Resolve for a file or directory to look through. The default is the start directory.
func (s *Store) ResolveExisting(ctx context.Context, given, nextStep string) (Target, error) {
	t, err := s.Resolve(ctx, cmp.Or(given, "."), access.Reading)
	if err != nil && strings.Contains(given, "*") { // no name can hold one on Windows
		return t, fmt.Errorf("%w %s", err, nextStep)
	}
	if err != nil {
		return t, err
	}
	if _, err := os.Lstat(t.Real); errors.Is(err, fs.ErrNotExist) {
		return t, s.Missing(t, nextStep)
	}
	return t, nil
}

// ResolveAll resolves the paths of a command, which must all exist.
func (s *Store) ResolveAll(ctx context.Context, given []string) (paths []access.Path, err error) {
	if len(given) == 0 {
		given = []string{"."}
	}
	for _, one := range given {
		t, err := s.ResolveExisting(ctx, one, "Check the path.")
		if err != nil {
			return nil, err
		}
		paths = append(paths, t.Path)
	}
	return paths, nil
}

// Load reads a target, within the size limit for its kind of file. A missing file is no error.
func (s *Store) Load(t Target) (*File, error) {
	kind, f := media.None, &File{Target: t, Format: t.Rule.NewFormat()}
	snapshot, err := disk.LoadWhile(t.Real, func(head []byte) int64 {
		kind = media.Detect(t.Real, head)
		if kind != media.None {
			return media.MaxFileBytes
		}
		return s.MaxTextBytes
	}, func(data []byte) { f = t.examine(data) })
	if tooLarge, ok := errors.AsType[*disk.TooLargeError](err); ok {
		return nil, tooLargeError(t.Name, kind, tooLarge.Size, tooLarge.Limit)
	}
	if err != nil {
		return nil, err
	}
	f.snapshot = snapshot
	return f, nil
}

// examine is Classify that, for a large file, also finds out what nearly every caller asks next.
func (t Target) examine(data []byte) *File {
	if len(data) < disk.LargeFileBytes {
		return t.Classify(data)
	}
	f := t.classifyAs(data, t.Rule.Format(data))
	if f.Kind != Text || f.Malformed() != nil { // only then can FormatOf, which takes a pass of its own, differ
		return t.Classify(data)
	}
	var counting sync.WaitGroup
	counting.Go(func() { f.text.Endings() })
	f.Damage()
	counting.Wait()
	return f
}

// LoadExisting is Load for a file that has to be there.
func (s *Store) LoadExisting(t Target) (*File, error) {
	f, err := s.Load(t)
	if err == nil && !f.Exists {
		return nil, s.Missing(t, "Check the path; Glob lists files.")
	}
	return f, err
}

// Open resolves and loads a file that has to be there, for reading.
func (s *Store) Open(ctx context.Context, given string) (*File, error) {
	t, err := s.ResolveFile(ctx, given, access.Reading)
	if err != nil {
		return nil, err
	}
	return s.LoadExisting(t)
}

// Missing refuses a file that does not exist, and names a neighbour that
// differs from it only in letter case or extension.
func (s *Store) Missing(t Target, nextStep string) error {
	stem := func(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
	dir, similar := filepath.Dir(t.Real), ""
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		sameStem := similar == "" && stem(path) != "" && strings.EqualFold(stem(path), stem(t.Real))
		if (sameStem || strings.EqualFold(path, t.Real)) && s.Policy.DeniedBy(path, entry.IsDir()) == "" {
			similar = fmt.Sprintf(" Did you mean %s?", s.Policy.Display(path))
		}
	}
	return fmt.Errorf("%s %w (relative paths start at %s).%s %s", t.Name, ErrMissing, s.Policy.Start(), similar, nextStep)
}
