package agent

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// Ignores returns a test for [access.Caller.Hides]. It applies the files of one name in top, in the syntax
// of .gitignore, and with nested those in the folders below too.
func Ignores(top, name string, nested bool) PathTest {
	var files sync.Map // by directory
	load := func(dir string) *pattern.Gitignore {
		file, known := files.Load(dir)
		if !known {
			var data []byte
			if path := filepath.Join(dir, name); (nested || dir == top) && IsRegular(path) {
				data, _ = os.ReadFile(path) // the agent cannot read it either
			}
			file, _ = files.LoadOrStore(dir, pattern.ParseGitignore(data))
		}
		return file.(*pattern.Gitignore)
	}
	return func(path string, isDir bool) string {
		if !disk.Within(top, path) {
			return ""
		}
		for ; len(path) > len(top); path, isDir = filepath.Dir(path), true {
			for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
				rel, _ := filepath.Rel(dir, path) // dir lies above it
				ignored, decided := load(dir).Match(filepath.ToSlash(rel), isDir)
				if ignored {
					return "the agent's own tools leave out what " + filepath.Join(dir, name) + " lists"
				}
				if decided || len(dir) <= len(top) {
					break
				}
			}
		}
		return ""
	}
}
