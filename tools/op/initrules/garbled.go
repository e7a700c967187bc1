package initrules

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/past"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
)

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
	earlier := past.New(ctx, s.store)
	defer earlier.Close()
	for _, i := range s.garbled {
		rel := s.files[i].Path
		data := legacyOriginal(earlier, filepath.Join(s.dir.Real, rel))
		if data == nil {
			continue
		}
		if original := s.hints.Examine(rel, data); original != nil {
			s.files[i] = original
			if s.withCR[rel] != nil || bytes.Contains(data, []byte("\r")) {
				s.withCR[rel] = original
			}
			s.takenFromGit = append(s.takenFromGit, report.OneLine(rel))
		}
	}
}

// legacyOriginal returns a file's last version that is not garbled, unless that is UTF-8 too. It looks at recent
// versions only: a project that has lived with the file for longer has settled on UTF-8 for it.
func legacyOriginal(earlier *past.Past, path string) []byte {
	file := &project.File{}
	file.Real = path
	for stored, err := range earlier.Versions(file, false) {
		switch {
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
	return []string{fmt.Sprintf("Another program has garbled %s. The rules go by what the history has from before that. "+
		"Run `codepage-bridge repair`, which restores the text and keeps the edits.",
		report.FirstFew(s.takenFromGit))}
}
