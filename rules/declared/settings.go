package declared

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
)

// A Setting is one statement in a settings file about the encoding of other files.
type Setting struct {
	Source string       // the settings file
	Values []Value      // each place where it has the label; all name one encoding
	Codec  *codec.Codec // nil withdraws earlier settings
	BOM    bool

	Dir     string // that Pattern is relative to: "" or with a final slash
	Pattern string // of the files that it speaks of
	IsPath  bool   // Pattern is the path of one file or folder

	Tool     Tools // whose option it is, or 0 for an editor's or git's
	Explicit bool  // a choice that tools act on, rather than an editor's default
	// Partial marks a setting that holds for some of those files, which cannot be told apart, or for a lesser
	// reader of them. It is evidence of nothing, but has to follow a conversion.
	Partial bool

	reader   string // of the settings for one reader, the last that covers a file holds
	kinds    string // of the sources that it is for, in place of a Pattern
	shared   bool   // its file may stand apart from those, as in build/ or parent/
	order    int
	compiled *pattern.Pattern
}

// Compiles reports an option of a compiler.
func (s *Setting) Compiles() bool { return s.Tool != 0 }

// CatchAll reports a pattern such as * or **/*.*.
func (s *Setting) CatchAll() bool { return !s.IsPath && strings.Trim(s.Pattern, "*/.") == "" }

// Matches reports whether the setting's pattern covers a file.
func (s *Setting) Matches(rel string) bool {
	below, ok := strings.CutPrefix(rel, s.Dir)
	return ok && !s.IsPath && s.compiled.Match(below, false)
}

// Names reports whether the setting is for this very file.
func (s *Setting) Names(rel string) bool { return s.IsPath && strings.EqualFold(s.Pattern, rel) }

// Settings is what a tree's settings files say. Paths are relative to the tree, with forward slashes.
// The zero value says nothing.
type Settings struct {
	All   []*Setting // the weakest first
	Notes []string   // on what could not be read
	Paths []string   // that they were looked for among

	lower    func() []string // the paths in lower case and in order, worked out only if asked
	patterns []*Setting
	places   map[string][]*Setting // by lower-case path
	tools    map[string]Tools      // by the folder of a project file
	used     Tools
	own      Tools // those outside vendored folders
}

// A settingsFormat is a kind of settings file.
type settingsFormat struct {
	names string // each the end of its path, which starts in the folder that it speaks for; or *.extension
	parse func(*settingsFile) error
}

// settingsFormats lists the weakest first.
func settingsFormats() []settingsFormat {
	return []settingsFormat{
		{".settings/org.eclipse.core.resources.prefs", parseEclipse},
		{".idea/encodings.xml", parseJetBrains},
		{"*.code-workspace", parseVSCode},
		{".vscode/settings.json", parseVSCode},
		{".editorconfig", parseEditorConfig},
		{"build.xml", parseAnt},
		{"*.gradle *.gradle.kts", parseGradle},
		{"pom.xml", parseMaven},
		{"WEB-INF/web.xml", parseWebXML},
		{"Makefile makefile GNUmakefile Makefile.am Makefile.in configure.ac CMakeLists.txt meson.build *.mk *.mak *.cmake " +
			"*.pro *.cbp", parseMake},
		{"*.vcproj *.vcxproj *.props", parseVisualC},
		{"*.dproj", parseDelphi},
		{"*.csproj *.vbproj", parseDotNet},
		{".gitattributes *.git/info/attributes", parseGitAttributes},
		{".windsurf-encoding.json", parseWindsurf},
	}
}

// A settingsFile is one file while it is parsed.
type settingsFile struct {
	path, dir string // dir is the folder that it speaks for
	text      []byte // in UTF-8
	found     []*Setting
	tools     Tools
	variables map[string]map[string]string // those of the files of its format so far, by folder
}

// add takes a setting whose label stands at each of these places. An empty label withdraws earlier settings.
func (f *settingsFile) add(s Setting, d dialect, places ...codec.Span) {
	for _, at := range places {
		s.Values = append(s.Values, newValue(f.text, at, d))
	}
	f.found = append(f.found, &s)
}

// among returns the format's files, the deepest last. Hidden ones are looked for at the root even if
// paths lacks them, since git often ignores them.
func (f settingsFormat) among(paths []string) (found []*settingsFile) {
	for name := range strings.FieldsSeq(f.names) {
		ending, anyName := strings.CutPrefix(name, "*")
		if name[0] == '.' {
			found = append(found, &settingsFile{path: name})
		}
		for _, rel := range paths {
			dir, ok := strings.CutSuffix(rel, ending)
			if ok && (anyName || strings.HasSuffix(dir, "/") || dir == "" && name[0] != '.') {
				found = append(found, &settingsFile{path: rel, dir: folderOf(dir)})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *settingsFile) int { return len(a.dir) - len(b.dir) })
	return found
}

// folderOf returns "" or a path with a final slash.
func folderOf(rel string) string { return rel[:strings.LastIndexByte(rel, '/')+1] }

// Folders yields the folders that hold rel, the nearest first. Each is "" or ends in a slash.
func Folders(rel string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := folderOf(rel); yield(dir) && dir != ""; {
			dir = folderOf(dir[:len(dir)-1])
		}
	}
}

// ReadSettings reads the settings files among paths. read returns nil for a missing file. The offsets of
// values hold in what it returned if that is UTF-8 without a BOM.
func ReadSettings(paths []string, read func(rel string) ([]byte, error)) *Settings {
	s := &Settings{Paths: paths, places: map[string][]*Setting{}, tools: map[string]Tools{}}
	s.lower = sync.OnceValue(func() (lower []string) {
		for _, rel := range paths {
			lower = append(lower, strings.ToLower(rel))
		}
		slices.Sort(lower)
		return lower
	})
	for _, rel := range paths {
		s.addTools(folderOf(rel), toolsByKind[KindOf(rel)])
	}
	for _, format := range settingsFormats() {
		variables := map[string]map[string]string{}
		for _, file := range format.among(paths) {
			file.variables = variables
			if err := file.load(read, format.parse); err != nil {
				s.Notes = append(s.Notes, fmt.Sprintf("%s gave no hints: %v.", file.path, err))
			}
			s.addTools(file.dir, file.tools)
			for _, setting := range file.found {
				if err := s.add(setting, file); err != nil {
					s.Notes = append(s.Notes, fmt.Sprintf("Ignored the hint for %q in %s. %v", setting.Pattern, file.path, err))
				}
			}
		}
	}
	return s
}

func (f *settingsFile) load(read func(string) ([]byte, error), parse func(*settingsFile) error) error {
	data, err := read(f.path)
	if len(data) == 0 {
		return err
	}
	if f.text, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data); err != nil {
		return err
	}
	if !bytes.Contains(f.text, []byte("\n")) {
		f.text = bytes.ReplaceAll(f.text, []byte("\r"), []byte("\n"))
	}
	return parse(f)
}

func (s *Settings) add(setting *Setting, file *settingsFile) (err error) {
	setting.Source, setting.Dir, setting.order = file.path, file.dir, len(s.All)
	if setting.kinds != "" {
		setting.Pattern = AnyOf(setting.kinds)
	}
	if setting.shared {
		setting.Dir = s.nearestWith(file.dir, setting.kinds)
	}
	if setting.Dir != file.dir {
		setting.order = -1 // weaker than a build file that stands above the sources
	}
	if len(setting.Values) > 0 && setting.Codec == nil {
		label := setting.Values[0]
		if setting.Codec, err = label.lookUp(); err != nil {
			return err
		}
		setting.BOM = setting.BOM || codec.ImpliesBOM(label.Label)
	}
	if setting.IsPath {
		place, err := s.locate(file.dir, setting.Pattern)
		if err != nil {
			return err
		}
		key := strings.ToLower(place)
		setting.Dir, setting.Pattern, s.places[key] = "", place, append(s.places[key], setting)
	} else {
		if setting.compiled, err = pattern.Compile(setting.Pattern); err != nil {
			return err
		}
		s.patterns = append(s.patterns, setting)
	}
	s.All = append(s.All, setting)
	return nil
}

// locate takes an absolute path, which may be from another machine, for the longest end of it that
// is a file of the tree.
func (s *Settings) locate(dir, name string) (string, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	if !strings.HasPrefix(name, "/") && strings.Index(name, ":/") != 1 {
		return path.Join(dir, name), nil
	}
	for more := true; more; _, name, more = strings.Cut(name, "/") {
		if _, present := slices.BinarySearch(s.lower(), strings.ToLower(path.Join(dir, name))); present {
			return path.Join(dir, name), nil
		}
	}
	return "", errors.New("It names no file of this tree.")
}

// nearestWith returns the nearest folder at or above dir that has sources of some kinds somewhere below, or else dir.
func (s *Settings) nearestWith(dir, kinds string) string {
	for above := range Folders(dir) {
		paths, prefix := s.lower(), strings.ToLower(above)
		for i, _ := slices.BinarySearch(paths, prefix); i < len(paths) && strings.HasPrefix(paths[i], prefix); i++ {
			if KindOf(paths[i]).In(kinds) {
				return above
			}
		}
	}
	return dir
}

// Covering returns every setting that speaks of a file, the strongest first: one for that very file, then the explicit
// ones and the compilers', then those for a folder above it, then any other.
func (s *Settings) Covering(rel string) (found []*Setting) {
	for _, setting := range s.patterns {
		if setting.Matches(rel) {
			found = append(found, setting)
		}
	}
	if len(s.places) > 0 {
		place := strings.ToLower(rel)
		found = append(found, s.places[place]...)
		for dir := range Folders(place) {
			found = append(found, s.places[strings.TrimSuffix(dir, "/")]...)
		}
	}
	slices.SortFunc(found, func(a, b *Setting) int { return slices.Compare(b.strength(rel), a.strength(rel)) })
	return found
}

func (s *Setting) strength(rel string) []int {
	switch {
	case s.Explicit:
		return []int{4, s.order}
	case s.Names(rel):
		return []int{3, s.order}
	case s.Compiles():
		return []int{2, s.order}
	case s.IsPath:
		return []int{1, len(s.Pattern), s.order}
	}
	return []int{0, s.order}
}

// Holds reports whether no stronger setting for the same reader overrides s. covering is from [Settings.Covering].
func (s *Setting) Holds(covering []*Setting) bool {
	return covering[slices.IndexFunc(covering, func(other *Setting) bool { return other.reader == s.reader })] == s
}

// For returns the setting that says most about a file's encoding, or nil.
func (s *Settings) For(rel string) *Setting {
	return s.strongest(rel, func(*Setting) bool { return true })
}

// Compiler returns the option that tells a file's compiler how to read it, or nil.
func (s *Settings) Compiler(rel string) *Setting { return s.strongest(rel, (*Setting).Compiles) }

func (s *Settings) strongest(rel string, eligible func(*Setting) bool) *Setting {
	covering := s.Covering(rel)
	for _, setting := range covering {
		if setting.Codec != nil && !setting.Partial && eligible(setting) && setting.Holds(covering) {
			return setting
		}
	}
	return nil
}
