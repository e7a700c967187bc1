package vcs

import (
	"bytes"
	"crypto/sha256"
	"path/filepath"
	"strings"
	"sync"
)

// MovedFrom recognises the moves that version control has not been told of. The function that it returns gives the
// deleted file that a new one stands for, or "": one with the same content, or else with the same name and most of its lines.
func MovedFrom(deleted []string, read func(path string) ([]byte, error)) func(WorkingFile) string {
	byContentAndName := sync.OnceValue(func() map[string]string {
		found := map[string]string{}
		for _, path := range deleted {
			data, err := read(path)
			if err != nil {
				continue
			}
			for _, key := range []string{contentKey(data), nameKey(path)} {
				if _, taken := found[key]; taken {
					found[key] = ""
				} else {
					found[key] = path
				}
			}
		}
		return found
	})
	return func(file WorkingFile) string {
		if len(deleted) == 0 || len(file.Data) == 0 {
			return ""
		}
		if same := byContentAndName()[contentKey(file.Data)]; same != "" {
			return same
		}
		namesake := byContentAndName()[nameKey(file.Path)]
		if namesake == "" {
			return ""
		}
		if old, err := read(namesake); err != nil || !sharesMostLines(old, file.Data) {
			return ""
		}
		return namesake
	}
}

// nameKey drops letter case, which Delphi and others change when they save. Subversion then takes the file for a new one.
func nameKey(path string) string { return strings.ToLower(filepath.Base(path)) }

func sharesMostLines(old, now []byte) bool {
	has := map[string]bool{}
	for line := range bytes.Lines(now) {
		has[string(bytes.TrimSpace(line))] = true
	}
	lines, shared := 0, 0
	for line := range bytes.Lines(old) {
		lines++
		if has[string(bytes.TrimSpace(line))] {
			shared++
		}
	}
	return 2*shared > lines
}

func contentKey(data []byte) string {
	sum := sha256.Sum256(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
	return "/" + string(sum[:])
}
