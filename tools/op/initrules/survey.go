// Package initrules looks through a tree for `init`.
//
//   - [Tree] reduces the files to a [Survey], from which package suggest proposes rules.
//   - [Survey.Report] tells the user what was found.
package initrules

import (
	"bytes"
	"context"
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
	leftOut  project.LeftOut
	progress func(int)
	done     int

	hints  *suggest.Hints
	files  []*suggest.File
	withCR map[string]*suggest.File // those whose line endings git may have changed
	binary int

	garbled      []int    // in files
	takenFromGit []string // the garbled files that were surveyed as git had them
}

// sampleFiles is how many files of a large tree are weighed in full before the rest.
const sampleFiles = 2000

// Tree looks at every file that rules in dir would decide. progress, if set, hears how many are done.
func Tree(ctx context.Context, store *project.Store, dir access.Path, progress func(int)) (*Survey, error) {
	s := &Survey{store: store, dir: dir, withCR: map[string]*suggest.File{}, progress: progress}
	none, _ := rules.Parse(filepath.Join(dir.Real, rules.FileName), nil) // the present rules have no say, and may be broken
	paths := s.list(ctx, none)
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
		s.examine(ctx, none, sample, s.hints.Learn)
	}
	s.examine(ctx, none, paths, s.hints.Examine)
	s.takeGitsEncodings(ctx)
	s.takeGitsEndings(ctx)
	return s, ctx.Err()
}

// spread picks about n paths, always the same and from all over the list.
func spread(paths []string, n int) (picked, rest []string) {
	picked = []string{} // to a scan, nil is all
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

// scan takes the tree as some rules would decide it. Unless only is nil, it takes just those files.
func (s *Survey) scan(under *rules.File, only []string) *project.Scan {
	options := project.ScanOptions{Options: walk.Options{Only: only}, Root: s.dir.Real, Rules: map[string]*rules.File{s.dir.Real: under}}
	return s.store.NewScan(options, s.dir)
}

func (s *Survey) examine(ctx context.Context, none *rules.File, paths []string, examine func(rel string, data []byte) *suggest.File) {
	type examined struct {
		file                      *suggest.File
		hasCR, garbled, isSetting bool
	}
	results := project.Examine(ctx, s.scan(none, paths), func(f project.Listed, file *project.File) examined {
		if file.Kind == project.Binary && file.Data == nil {
			return examined{}
		}
		rel := strings.Clone(f.Entry.Rel)                                // and not the whole path that it may be part of
		if codec.IsASCII(file.Data) && s.store.Policy.IsProtected(rel) { // it needs no rule, and setup may have put it there
			return examined{isSetting: true}
		}
		return examined{file: examine(rel, file.Data), hasCR: bytes.IndexByte(file.Data, '\r') >= 0, garbled: isGarbled(file.Data)}
	})
	for f, result := range results {
		switch {
		case f.Err != nil:
			s.leftOut.Skip(f.Err)
		case result.isSetting:
		case result.file == nil:
			s.binary++
		default:
			if result.garbled {
				s.garbled = append(s.garbled, len(s.files))
			}
			if result.hasCR {
				s.withCR[result.file.Path] = result.file
			}
			s.files = append(s.files, result.file)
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
			file.Ending = ending
		}
	}
}

// list returns the relative paths of the files that the new rules will decide.
func (s *Survey) list(ctx context.Context, none *rules.File) []string {
	scan, paths := s.scan(none, nil), []string{}
	for f := range scan.Files(ctx) {
		if f.Err != nil {
			scan.Skip(f.Err)
		} else {
			paths = append(paths, strings.Clone(f.Entry.Rel))
		}
	}
	s.leftOut = scan.LeftOut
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
func (s *Survey) Notes() []string { return append(s.garbledNotes(), s.leftOut.Notes()...) }
