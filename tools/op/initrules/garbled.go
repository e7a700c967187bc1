package initrules

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

// recentCommits is how far back a garbled file's encoding is looked for. A project that has
// lived with the file for longer has settled on UTF-8 for it.
const recentCommits = 50

// isGarbled reports whether data is UTF-8 in which most lines with non-ASCII text are damaged.
func isGarbled(data []byte) bool {
	if !utf8.Valid(data) {
		return false
	}
	format := codec.Format{Codec: codec.UTF8(), BOM: bytes.HasPrefix(data, codec.UTF8().BOM())}
	damaged := len(damage.Examine(data, format, false).Lines)
	if damaged == 0 {
		return false
	}
	nonASCII := 0
	for line := range bytes.Lines(data) {
		if !codec.IsASCII(line) {
			nonASCII++
		}
	}
	return 2*damaged > nonASCII
}

// takeGitsEncodings surveys garbled files as they were before the damage. People often come to
// init only after it, and repair brings a file to whatever encoding its rule names.
func (s *Survey) takeGitsEncodings(ctx context.Context) {
	repositories := git.Repositories{MaxBlobBytes: s.store.MaxTextBytes}
	defer repositories.Close()
	if len(s.garbled) == 0 || repositories.Add(ctx, s.dir.Real) != nil {
		return
	}
	for _, g := range s.garbled {
		data := legacyOriginal(repositories.Of(filepath.Join(s.dir.Real, g.rel)))
		if data == nil {
			continue
		}
		if original := s.hints.Examine(g.rel, data); original != nil {
			s.files[g.index] = original
			delete(s.withCR, g.rel) // it has git's line endings already
			s.takenFromGit = append(s.takenFromGit, report.OneLine(filepath.ToSlash(g.rel)))
		}
	}
}

// legacyOriginal returns a file's last version that is not garbled, unless that is UTF-8 too.
func legacyOriginal(r *git.Repository, rel string) []byte {
	if r == nil {
		return nil
	}
	for version := range r.Versions(rel, rel, recentCommits) {
		switch stored, err := r.Decoded(rel, version.Blob); {
		case err != nil:
			return nil
		case !utf8.Valid(stored.Data):
			return stored.Data
		case !isGarbled(stored.Data):
			return nil
		}
	}
	return nil
}

func (s *Survey) garbledNotes() []string {
	if s.takenFromGit == nil {
		return nil
	}
	return []string{fmt.Sprintf("Another program has garbled %s. The rules go by what git had before that. Run `codepage-bridge repair`, which restores the text and keeps the edits.",
		report.FirstFew(s.takenFromGit))}
}
