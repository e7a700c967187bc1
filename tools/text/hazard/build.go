package hazard

import (
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// What the folders near a file show of the tools that read it. Looking is slow, so it only confirms a finding.

// A Memo lets the files of one folder share one look at its settings, for the length of a call.
type Memo struct{ settings sync.Map }

func (f Surroundings) readSettings() *declared.Settings {
	if f.Tree == nil {
		return &declared.Settings{}
	}
	read := sync.OnceValue(func() *declared.Settings { return declared.SettingsNear(f.Tree, f.Path) })
	if f.Memo == nil {
		return read()
	}
	first, _ := f.Memo.settings.LoadOrStore(f.Folder, read)
	return first.(func() *declared.Settings)()
}

// compilerKnowsCodepage is true of MSVC, which reads sources in the system's codepage, and of a compiler that is told.
func (s *subject) compilerKnowsCodepage() bool {
	if told := s.settings().Compiler(s.Path); told != nil {
		return told.Codec.Legacy()
	}
	return slices.ContainsFunc(s.settings().Paths, func(rel string) bool {
		return declared.KindOf(rel).In(".vcproj .vcxproj .dsp .dsw .sln .bpr .cbproj")
	})
}

var optionsFile = lazy.Regexp(`(?i)makefile|^(?:cmakelists\.txt|configure\.ac|meson\.build|php\.ini|\.user\.ini|\.htaccess)$|` +
	`\.(?:mk|mak|inc|cmake|vfproj|sh|bat)$`)

// buildHas reports whether a makefile or the like has an option.
func (s *subject) buildHas(option *regexp.Regexp) bool {
	return slices.ContainsFunc(s.settings().Paths, func(rel string) bool {
		return optionsFile().MatchString(path.Base(rel)) && option.Match(declared.ReadSmall(s.Tree, rel))
	})
}
