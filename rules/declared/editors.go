package declared

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

// lines yields each line without the space around it, and where that starts.
func (f *settingsFile) lines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for line := range bytes.Lines(f.text) {
			at := trimmed(f.text, codec.Span{Start: start, End: start + len(line)})
			if !yield(at.Start, string(f.text[at.Start:at.End])) {
				return
			}
			start += len(line)
		}
	}
}

// parseEclipse reads lines such as encoding/<project>=GBK and encoding//src/A.java=UTF-8.
func parseEclipse(f *settingsFile) error {
	for start, line := range f.lines() {
		equals := strings.LastIndexByte(line, '=')
		if !strings.HasPrefix(line, "encoding/") || equals < 0 {
			continue
		}
		place := strings.NewReplacer(`\ `, " ", `\:`, ":", `\=`, "=").Replace(line[len("encoding/"):equals])
		if unescaped, err := strconv.Unquote(`"` + place + `"`); err == nil {
			place = unescaped
		}
		label := codec.Span{Start: start + equals + 1, End: start + len(line)}
		f.add(forPlace("eclipse", strings.TrimPrefix(place, "<project>")), java, label)
	}
	return nil
}

func parseJetBrains(f *settingsFile) error {
	project, err := parseXML(f.text)
	for _, file := range project.all("file") {
		url := file.attribute("url")
		if place, inProject := strings.CutPrefix(url, "file://$PROJECT_DIR$"); inProject {
			f.add(forPlace("jetbrains", place), java, file.attributeSpan("charset"))
		} else if url == "PROJECT" {
			f.add(forPlace("jetbrains", ""), java, file.attributeSpan("charset"))
			last := len(f.found) - 1
			f.found = append(f.found[last:], f.found[:last]...) // weaker than one for the project's folder
		}
	}
	return err
}

// forPlace is a setting for a file or folder, or for everything if place is empty.
func forPlace(reader, place string) Setting {
	place = strings.Trim(place, "/")
	return Setting{Pattern: cmp.Or(place, "*"), IsPath: place != "", reader: reader}
}

var editorConfigPair = lazy.Regexp(`(?i)^(charset|root)\s*[=:]\s*["']?([\w.-]*)`)

func parseEditorConfig(f *settingsFile) error {
	s := Setting{reader: "editorconfig"}
	for start, line := range f.lines() {
		if end := strings.LastIndexByte(line, ']'); end > 0 && line[0] == '[' {
			s.Pattern = strings.ReplaceAll(line[1:end], "**.", "**/*.") // there, ** crosses folders even inside a name
		}
		match := editorConfigPair().FindStringSubmatchIndex(line)
		if match == nil {
			continue
		}
		switch key, value := strings.ToLower(line[:match[3]]), strings.ToLower(line[match[4]:match[5]]); {
		case key == "root" && value == "true" && f.dir != "":
			f.add(Setting{Pattern: "*", reader: s.reader}, editorConfig)
		case key == "root" || s.Pattern == "":
		case value == "unset" || value == "":
			f.add(s, editorConfig)
		default:
			f.add(s, editorConfig, codec.Span{Start: start + match[4], End: start + match[5]})
		}
	}
	return nil
}

var (
	attributesPattern = lazy.Regexp(`^(?:"([^"]*)"|([^#\s]\S*))`)
	encodingAttribute = lazy.Regexp(`\s[-!]?((?:working-tree-)?encoding)(?:=(\S+)|\b)`)
)

func parseGitAttributes(f *settingsFile) error {
	for start, line := range f.lines() {
		files := attributesPattern().FindStringSubmatch(line)
		if files == nil {
			continue
		}
		for _, match := range encodingAttribute().FindAllStringSubmatchIndex(line, -1) {
			name := line[match[2]:match[3]]
			s := Setting{Pattern: strings.ReplaceAll(files[1]+files[2], "[[:space:]]", " "), Explicit: name != "encoding", reader: name}
			if match[4] < 0 {
				f.add(s, git)
			} else {
				f.add(s, git, codec.Span{Start: start + match[4], End: start + match[5]})
			}
		}
	}
	return nil
}

func (f *settingsFile) parseJSON() (hujson.Value, error) {
	return hujson.Parse(append(f.text, '\n')) // which ends a comment on the last line
}

// members yields those of a JSON object, and nothing for any other value.
func members(v *hujson.Value) iter.Seq2[string, *hujson.Value] {
	return func(yield func(string, *hujson.Value) bool) {
		if v == nil {
			return
		}
		object, ok := v.Value.(*hujson.Object)
		for i := 0; ok && i < len(object.Members); i++ {
			ok = yield(object.Members[i].Name.Value.(hujson.Literal).String(), &object.Members[i].Value)
		}
	}
}

// addJSON takes a setting whose label is a JSON string, and passes over anything else.
func (f *settingsFile) addJSON(s Setting, d dialect, label *hujson.Value) {
	if label != nil && label.Value.Kind() == '"' && label.EndOffset-label.StartOffset > 2 {
		f.add(s, d, codec.Span{Start: label.StartOffset + 1, End: label.EndOffset - 1})
	}
}

func parseVSCode(f *settingsFile) error {
	document, err := f.parseJSON()
	if err != nil {
		return err
	}
	settings := cmp.Or(document.Find("/settings"), &document) // a workspace has them one level down
	f.addJSON(Setting{Pattern: "*", reader: f.path}, vsCode, settings.Find("/files.encoding"))
	for key, scoped := range members(settings) {
		if !strings.HasPrefix(key, "[") {
			continue
		}
		for language := range strings.SplitSeq(strings.Trim(key, "[]"), "][") {
			files := "*." + cmp.Or(vsCodeExtensions[language], language)
			f.addJSON(Setting{Pattern: files, reader: f.path}, vsCode, scoped.Find("/files.encoding"))
		}
	}
	return nil
}

// vsCodeExtensions has the languages whose identifier is not their extension.
var vsCodeExtensions = map[string]string{
	"advpl": "{prw,prx,prg,tlpp,ch}", "bat": "{bat,cmd}", "c": "{c,h}", "cobol": "{cob,cbl,cpy}", "cpp": "{cpp,cc,cxx,h,hpp}",
	"csharp": "cs", "html": "{html,htm}", "javascript": "js", "markdown": "md", "objectpascal": "{pas,dpr,dpk}",
	"pascal": "{pas,dpr,dpk}", "perl": "{pl,pm}", "plaintext": "txt", "powershell": "ps1", "python": "py",
	"shellscript": "sh", "vb": "{vb,vbs,bas}",
}

// parseWindsurf takes EncodingMCP's overrides and manual entries. Its other entries are only guesses.
func parseWindsurf(f *settingsFile) error {
	config, err := f.parseJSON()
	if err != nil {
		return err
	}
	isTrue := func(v *hujson.Value) bool { return v != nil && v.Value.Kind() == 't' }
	for source, label := range members(config.Find("/overrides")) {
		f.addJSON(Setting{Pattern: source, Explicit: true, reader: f.path}, iana, label)
	}
	// A longer pattern is taken to be the more specific.
	slices.SortStableFunc(f.found, func(a, b *Setting) int { return len(a.Pattern) - len(b.Pattern) })
	for name, entry := range members(config.Find("/files")) {
		if isTrue(entry.Find("/manual")) {
			s := Setting{Pattern: name, IsPath: true, Explicit: true, BOM: isTrue(entry.Find("/hasBOM")), reader: f.path}
			f.addJSON(s, iana, entry.Find("/encoding"))
		}
	}
	return nil
}
