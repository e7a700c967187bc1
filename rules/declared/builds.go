package declared

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

func (f *settingsFile) mentions(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(f.text, []byte(word)) })
}

// addOptions takes the values of a compiler's option. Those that differ are for different targets, which we cannot tell apart.
func (f *settingsFile) addOptions(s Setting, values []Value) {
	byCodec := map[*codec.Codec]*Setting{}
	for _, v := range values {
		if byCodec[v.Codec] == nil {
			option := s
			option.Codec, byCodec[v.Codec] = v.Codec, &option
			f.found = append(f.found, &option)
		}
		byCodec[v.Codec].Values = append(byCodec[v.Codec].Values, v)
	}
	for _, option := range byCodec {
		if len(byCodec) > 1 {
			option.Partial, option.reader = true, s.reader+" "+option.Values[0].Label
		}
	}
}

// properties are the variables of a Maven or Ant build, which ${name} refers to.
type properties struct {
	file    *settingsFile
	own     map[string]codec.Span
	values  map[string]string // with those of the build files above
	readers map[string]int    // how many encoding options refer to each
}

func (f *settingsFile) properties(own map[string]codec.Span, options []codec.Span) *properties {
	p := &properties{file: f, own: own, values: map[string]string{}, readers: map[string]int{}}
	for dir := range Folders(strings.TrimSuffix(f.dir, "/")) {
		if inherited := f.variables[dir]; inherited != nil && dir != f.dir {
			p.values = maps.Clone(inherited)
			break
		}
	}
	for reference, at := range own {
		p.values[reference] = string(f.text[at.Start:at.End])
	}
	for _, at := range options {
		p.readers[string(f.text[at.Start:at.End])]++
	}
	f.variables[f.dir] = p.values
	return p
}

// resolve returns the value of an option. It stands where a property is defined if nothing else uses that
// property. Otherwise it is the reference itself, so that changing it leaves the other uses alone.
func (p *properties) resolve(at codec.Span) (v Value, ok bool) {
	v = newValue(p.file.text, at, java)
	label := v.Label
	for range 3 { // one property may name another
		if value, ok := p.values[label]; ok {
			label = value
		}
	}
	if label == "" || strings.Contains(label, "$") {
		return v, false
	}
	if definition, ok := p.own[v.Label]; ok && bytes.Count(p.file.text, []byte(v.Label)) == p.readers[v.Label] {
		v = newValue(p.file.text, definition, java)
	}
	v.Codec, _ = codec.Lookup(label)
	return v, true
}

// mavenProperties are those that Maven's plugins read the sources by, the weakest first.
var mavenProperties = []string{"project.build.sourceEncoding", "maven.compiler.encoding", "encoding"}

func parseMaven(f *settingsFile) error {
	if !f.mentions("ncoding>", "<properties>") {
		return nil
	}
	pom, err := parseXML(f.text)
	if err != nil {
		return err
	}
	own := map[string]codec.Span{}
	var options []*element
	for _, list := range pom.all("properties") {
		for _, property := range list.children {
			if property.within("profile") == nil {
				own["${"+property.Name.Local+"}"] = property.text
			}
		}
	}
	for _, name := range mavenProperties {
		options = append(options, slices.DeleteFunc(pom.all(name), func(e *element) bool { return e.parent.Name.Local != "properties" })...)
	}
	for _, e := range pom.all("encoding") {
		if e.parent.Name.Local == "configuration" && e.within("plugin") != nil {
			options = append(options, e)
		}
	}
	var places []codec.Span
	options = slices.DeleteFunc(options, func(e *element) bool { return mavenSetting(e).Tool == 0 })
	for _, e := range options {
		places = append(places, e.text)
	}
	properties := f.properties(own, places)
	for _, e := range options {
		v, ok := properties.resolve(e.text)
		// An option that refers to one of Maven's own properties follows that, which is a setting in its own right.
		if !ok || slices.Contains(mavenProperties, strings.Trim(e.value(), "${}")) {
			continue
		}
		s := mavenSetting(e)
		s.shared = s.kinds != "" && f.mentions("<packaging>pom<") // a parent may be the sibling of its modules
		s.Codec, s.Values = v.Codec, []Value{v}
		f.found = append(f.found, &s)
	}
	return nil
}

// mavenSetting says what an option of a pom speaks of. It has no Tool if that is no source.
func mavenSetting(option *element) Setting {
	s := Setting{kinds: ".java", Tool: Javac, reader: "maven"}
	if plugin := option.within("plugin"); plugin != nil {
		switch name := plugin.childValue("artifactId"); name {
		case "maven-compiler-plugin":
		case "maven-javadoc-plugin", "maven-eclipse-plugin", "maven-checkstyle-plugin":
			s.Partial, s.reader = true, name
		case "maven-resources-plugin":
			s.Partial, s.reader, s.kinds, s.Pattern = true, name, "", "**/resources/"
		default:
			s.Tool = 0
		}
	}
	if profile := option.within("profile"); profile != nil {
		s.Partial, s.reader = true, s.reader+" "+profile.childValue("id")
	}
	return s
}

func parseAnt(f *settingsFile) error {
	if !f.mentions("<javac") {
		return nil
	}
	build, err := parseXML(f.text)
	own := map[string]codec.Span{}
	for _, property := range slices.Backward(build.all("property")) { // the first definition holds
		own["${"+property.attribute("name")+"}"] = property.attributeSpan("value")
	}
	var places []codec.Span
	tasks := build.all("javac", "javadoc")
	for _, task := range tasks {
		places = append(places, task.attributeSpan("encoding"))
	}
	properties, values := f.properties(own, places), map[string][]Value{}
	for i, task := range tasks {
		if v, ok := properties.resolve(places[i]); ok {
			values[task.Name.Local] = append(values[task.Name.Local], v)
		}
	}
	f.addJavaOptions("ant", values["javac"], values["javadoc"])
	return err
}

func (f *settingsFile) addJavaOptions(reader string, javac, javadoc []Value) {
	isModule := strings.HasPrefix(path.Base(f.path), "build.") // and not a script that modules apply
	s := Setting{kinds: ".java", shared: !isModule, Tool: Javac, reader: reader}
	f.addOptions(s, javac)
	s.Partial, s.reader = true, reader+" javadoc"
	f.addOptions(s, javadoc)
}

func (f *settingsFile) values(expression *regexp.Regexp, code []byte, d dialect) (values []Value) {
	for _, at := range captures(expression, code) {
		values = append(values, newValue(f.text, at, d))
	}
	return values
}

// blanked returns text with spaces for what an expression captures, so that offsets hold.
func blanked(expression *regexp.Regexp, text []byte) []byte {
	text = bytes.Clone(text)
	for _, at := range captures(expression, text) {
		copy(text[at.Start:at.End], bytes.Repeat([]byte(" "), at.End-at.Start))
	}
	return text
}

var (
	gradleComments = lazy.Regexp(`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(//.*|/\*(?s:.*?)\*/)`)
	gradleJavadoc  = lazy.Regexp(`((?i:javadoc)\s*[>)]?\s*(?:\(\)\s*)?\{[^}]*|(?i:javadoc)\.options.*)`)
	gradleOption   = lazy.Regexp(`(?:(?:[oO]ptions\*?\.|[oO]ptions\s*\{[^}]*?\b)encoding\s*=?|` +
		`["']-encoding["']\s*(?:,|<<))\s*["']([\w-]+)["']`)
)

func parseGradle(f *settingsFile) error {
	if !f.mentions("encoding") {
		return nil
	}
	code := blanked(gradleComments(), f.text)
	javac := f.values(gradleOption(), blanked(gradleJavadoc(), code), java)
	javadoc := slices.DeleteFunc(f.values(gradleOption(), code, java), func(v Value) bool { return slices.Contains(javac, v) })
	f.addJavaOptions("gradle", javac, javadoc)
	return nil
}

var (
	buildComments = lazy.Regexp(`(?m)(^[ \t]*#.*|<!--(?s:.*?)-->)`)
	msvcInUse     = lazy.Regexp(`MSVC(?:[^A-Z]|$)|\bcl\.exe|/nologo`) // not MinGW's MSVCRT
	gccOption     = lazy.Regexp(`-finput-charset=["']?([\w-]+)`)
	msvcOption    = lazy.Regexp(`[/-]source-charset:["']?(\.?[\w-]+)`)
	msvcUTF8      = lazy.Regexp(`[\s>":;=(][/-](utf-8)(?:[\s<">;)]|$)`)
	javacOption   = lazy.Regexp(`(?i:javac|jflags).*?[ \t]-encoding[ \t]+["']?([\w-]+)`)
)

// parseMake reads the options in a makefile, or in what generates one.
func parseMake(f *settingsFile) error {
	switch {
	case f.mentions("Developer Studio Generated NMAKE File"):
		f.tools = VisualC6
	case f.mentions("MSVC", "cl.exe", "/nologo") && msvcInUse().Match(blanked(buildComments(), f.text)):
		f.tools = GCC | MSVC
	default:
		f.tools = GCC
	}
	if !f.mentions("-charset", "utf-8", "-encoding") {
		return nil
	}
	code, name := blanked(buildComments(), f.text), path.Base(f.path)
	f.addOptions(Setting{kinds: CSources, shared: true, Tool: GCC, reader: "gcc " + name}, f.values(gccOption(), code, iconv))
	f.addOptions(Setting{kinds: CSources, shared: true, Tool: MSVC, reader: "cl " + name}, f.msvcValues(code))
	f.addJavaOptions(name, f.values(javacOption(), code, java), nil)
	return nil
}

func (f *settingsFile) msvcValues(code []byte) []Value {
	return append(f.values(msvcOption(), code, msvc), f.values(msvcUTF8(), code, fixed)...)
}

// parseVisualC takes an option on one item for that file, and any other for the project's folder and the items outside it.
func parseVisualC(f *settingsFile) error {
	if !f.mentions("-charset", "utf-8 ", "/utf-8", "-utf-8") {
		return nil
	}
	project, err := parseXML(f.text)
	general, reader := f.msvcValues(blanked(buildComments(), f.text)), "cl "+path.Base(f.path)
	var outside []string
	for _, item := range project.all("ClCompile", "ClInclude", "File") {
		name := item.attribute("Include") + item.attribute("RelativePath")
		if name == "" {
			continue
		}
		var own []Value
		general = slices.DeleteFunc(general, func(v Value) bool {
			inside := item.content.Start <= v.Offset && v.Offset < item.content.End
			if inside {
				own = append(own, v)
			}
			return inside
		})
		f.addOptions(Setting{Pattern: name, IsPath: true, Tool: MSVC, reader: reader}, own)
		if own == nil && strings.HasPrefix(name, "..") {
			outside = append(outside, name)
		}
	}
	f.addOptions(Setting{kinds: CSources, shared: true, Tool: MSVC, reader: reader}, general)
	for _, name := range outside {
		f.addOptions(Setting{Pattern: name, IsPath: true, Tool: MSVC, reader: reader}, general)
	}
	return err
}

func parseDelphi(f *settingsFile) error {
	project, err := parseXML(f.text)
	const firstWithUnicode = 12 // Delphi 2009
	f.tools = OldDelphi
	for _, e := range project.all("ProjectVersion") {
		if version, _ := strconv.ParseFloat(e.value(), 64); version >= firstWithUnicode {
			f.tools = Delphi
		}
	}
	s := Setting{kinds: ".pas .dpr .dpk .inc", Tool: Delphi, reader: "dcc " + path.Base(f.path)}
	f.addOptions(s, project.values("DCC_CodePage", number))
	return err
}

func parseDotNet(f *settingsFile) error {
	return f.addElements("CodePage", number, Setting{kinds: ".cs .vb", Tool: DotNet, reader: "csc " + path.Base(f.path)})
}

// parseWebXML reads the encoding that a Java web application gives its pages, which has to be the one that they declare.
func parseWebXML(f *settingsFile) error {
	return f.addElements("page-encoding", java, Setting{kinds: ".jsp .jspf .jspx", Partial: true, reader: "web.xml"})
}

func (f *settingsFile) addElements(name string, d dialect, s Setting) error {
	if !f.mentions("<" + name) {
		return nil
	}
	document, err := parseXML(f.text)
	f.addOptions(s, document.values(name, d))
	return err
}
