// Package initrules looks through a tree for `init`.
//
//   - [Tree] reduces the files to a [Survey], from which package suggest proposes rules.
//   - [Survey.Report] tells the user what was found.
package initrules

import (
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/suggest"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

// A Survey is the text files of a tree, and an account of all the rest.
type Survey struct {
	store    *project.Store
	dir      access.Path
	scan     *project.Scan
	progress func(int)
	done     int
	torn     map[string]bool // see walk.Entry.MaybeTorn

	hints  *suggest.Hints
	files  []*suggest.File
	withCR map[string]*suggest.File // those whose line endings git may have changed
	binary int

	garbled      []garbledFile
	takenFromGit []string // the garbled files that were surveyed as git had them
}

type garbledFile struct {
	rel   string
	index int // in Survey.files
}

// sampleFiles is how many files of a large tree are weighed in full before the rest.
const sampleFiles = 2000

// Tree looks at every file that rules in dir would decide. progress, if set, hears how many are done.
func Tree(ctx context.Context, store *project.Store, dir access.Path, progress func(int)) (*Survey, error) {
	s := &Survey{store: store, dir: dir, torn: map[string]bool{}, withCR: map[string]*suggest.File{}, progress: progress}
	s.scan = store.NewScan(project.ScanOptions{Root: dir.Real}, dir)
	paths := s.list(ctx)
	s.hints = suggest.ReadHints(paths, func(rel string) ([]byte, error) {
		t, err := store.Policy.Locate(ctx, filepath.Join(dir.Real, rel), access.Reading)
		if err != nil {
			return nil, err
		}
		const maxSettingsBytes = 16 << 20
		settings, err := disk.Load(t.Real, func([]byte) int64 { return maxSettingsBytes })
		return settings.Bytes, err
	})
	if len(paths) > 2*sampleFiles {
		var sample []string
		sample, paths = spread(paths, sampleFiles)
		s.examine(ctx, sample, s.hints.Learn)
	}
	s.examine(ctx, paths, s.hints.Examine)
	s.takeGitsEncodings(ctx)
	s.takeGitsEndings(ctx)
	return s, ctx.Err()
}

// spread picks about n paths, always the same and from all over the list.
func spread(paths []string, n int) (picked, rest []string) {
	for _, rel := range paths {
		// Not every so many, which would fall in step with folders that are alike.
		if int(crc32.ChecksumIEEE([]byte(rel))>>1)%len(paths) < n {
			picked = append(picked, rel)
		} else {
			rest = append(rest, rel)
		}
	}
	return picked, rest
}

func (s *Survey) examine(ctx context.Context, paths []string, examine func(rel string, data []byte) *suggest.File) {
	unruled := project.Target{Rule: rules.Default(s.dir.Real, s.dir.Real)} // the present rules have no say
	type examined struct {
		rel            string
		file           *suggest.File
		hasCR, garbled bool
		err            error
	}
	entries := func(yield func(walk.Entry) bool) {
		for _, rel := range paths {
			if !yield(walk.Entry{Rel: rel, Real: filepath.Join(s.dir.Real, rel), MaybeTorn: s.torn[rel]}) {
				return
			}
		}
	}
	newWorker := func(context.Context) func(walk.Entry) examined {
		loader := walk.Loader{Limit: s.store.MaxTextBytes}
		return func(e walk.Entry) examined {
			data, err := loader.Load(e, unruled.NeverText)
			if err != nil {
				return examined{rel: e.Rel, err: err}
			}
			return examined{e.Rel, examine(e.Rel, data), bytes.IndexByte(data, '\r') >= 0, isGarbled(data), nil}
		}
	}
	for result := range walk.Each(ctx, entries, newWorker) {
		switch {
		case result.file != nil:
			if result.garbled {
				s.garbled = append(s.garbled, garbledFile{result.rel, len(s.files)})
			}
			s.files = append(s.files, result.file)
			if result.hasCR {
				s.withCR[result.rel] = result.file
			}
		case result.err == nil || errors.Is(result.err, walk.ErrBinary):
			s.binary++
		default:
			name := s.store.Policy.Display(filepath.Join(s.dir.Absolute, result.rel))
			s.scan.Skip(&project.PassedOverError{Name: name, Err: result.err})
		}
		s.done++
		if s.progress != nil {
			s.progress(s.done)
		}
	}
}

// takeGitsEndings undoes core.autocrlf, so that the rules do not depend on whose checkout this is.
func (s *Survey) takeGitsEndings(ctx context.Context) {
	if len(s.withCR) == 0 {
		return
	}
	// Git reads every file to answer, so in a large tree a few are asked about first.
	if len(s.files) > 2*sampleFiles {
		few, _ := spread(slices.Collect(maps.Keys(s.withCR)), 32)
		if !slices.Contains(slices.Collect(maps.Values(git.Endings(ctx, s.dir.Real, few...))), codec.LF) {
			return
		}
	}
	for rel, ending := range git.Endings(ctx, s.dir.Real) {
		if file := s.withCR[rel]; file != nil {
			file.SetEnding(ending)
		}
	}
}

// list returns the relative paths of the files that the new rules will decide.
func (s *Survey) list(ctx context.Context) (paths []string) {
	for f := range s.scan.Files(ctx) {
		if f.Entry.Err != nil { // the present rules have no say, so they may be broken
			s.scan.Skip(f.Err)
			continue
		}
		paths = append(paths, strings.Clone(f.Entry.Rel)) // and not the whole path that it may be part of
		if f.Entry.MaybeTorn {
			s.torn[f.Entry.Rel] = true
		}
	}
	return paths
}

// Propose returns rules for the tree.
func (s *Survey) Propose(ctx context.Context) (suggest.Proposal, error) {
	proposal, err := suggest.Rules(s.files, s.hints)
	if err != nil {
		return proposal, err
	}
	return s.withOptions(ctx, proposal)
}

// Notes says what the survey took from git, and what it left out.
func (s *Survey) Notes() []string { return append(s.garbledNotes(), s.scan.Notes()...) }
