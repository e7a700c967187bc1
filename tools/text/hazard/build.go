package hazard

import (
	"io/fs"
	"iter"
	"path"
	"regexp"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// What the folders above a file show of the tools that read it. Looking is slow, so it only confirms a finding.

// A Memo lets the files of one folder share one look at its settings, for the length of a call.
type Memo struct{ settings sync.Map }

func (f Surroundings) readSettings() *declared.Settings {
	if f.Tree == nil {
		return &declared.Settings{}
	}
	read := sync.OnceValue(func() *declared.Settings { return declared.SettingsAbove(f.Tree, f.Path) })
	if f.Memo == nil {
		return read()
	}
	first, _ := f.Memo.settings.LoadOrStore(f.Folder, read)
	return first.(func() *declared.Settings)()
}

var (
	visualStudioProject = lazy.Regexp(`(?i)\.(?:vcx?proj|dsp|dsw|sln)$`)
	optionsFile         = lazy.Regexp(`(?i)makefile|^(?:cmakelists\.txt|configure\.ac|meson\.build|php\.ini|\.user\.ini|\.htaccess)$|` +
		`\.(?:mk|mak|inc|cmake|vfproj|sh|bat)$`)
)

// compilerKnowsCodepage is true of MSVC, which reads sources in the system's codepage, and of a compiler that is told.
func (s *subject) compilerKnowsCodepage() bool {
	if told := s.settings().Compiler(s.Path); told != nil {
		return told.Codec.Legacy()
	}
	for range s.filesAbove(visualStudioProject()) {
		return true
	}
	return false
}

// buildHas reports whether a makefile or the like has an option.
func (s *subject) buildHas(option *regexp.Regexp) bool {
	const mostBytes = 1 << 20
	for rel := range s.filesAbove(optionsFile()) {
		if info, err := fs.Stat(s.Tree, rel); err != nil || info.Size() > mostBytes {
			continue
		}
		if text, _ := fs.ReadFile(s.Tree, rel); option.Match(text) {
			return true
		}
	}
	return false
}

func (f Surroundings) filesAbove(name *regexp.Regexp) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := f.Path; f.Tree != nil && dir != path.Dir(dir); {
			dir = path.Dir(dir)
			entries, _ := fs.ReadDir(f.Tree, dir) // a new file's folder may be missing
			for _, e := range entries {
				if e.Type().IsRegular() && name.MatchString(e.Name()) && !yield(path.Join(dir, e.Name())) {
					return
				}
			}
		}
	}
}
