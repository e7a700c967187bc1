package suggest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
)

// kindRules gives each kind of file the format that most of its files have, or else its family's.
// Vendored files have no say in that, and get rules for their folders.
func kindRules(d draft) (added []*rule) {
	own := d.files.own()
	project, hasCodepage, treeEnding := projectEncoding(own), mainCodepage(own) != nil, usualEnding(own)
	usual := map[family]format{}
	for _, members := range groupBy(own, func(f *verdict) family { return f.kind.family() }) {
		usual[members[0].kind.family()] = familyFormat(members, project)
	}
	var settings []setting
	covered, taken := map[setting][]kind{}, map[kind]bool{}
	for _, files := range largestFirst(own.byKind()) {
		k := files[0].kind
		if hasCodepage && k.isScript() && files.all((*verdict).undecided) {
			continue // scriptRules sees to it
		}
		taken[k] = true
		s := settingFor(kindFormat(files, usual[k.family()]), files)
		s.eol = cmp.Or(s.eol, treeEnding)
		if !worthARule(files, s, len(own)) {
			continue
		}
		if covered[s] == nil {
			settings = append(settings, s)
		}
		covered[s] = append(covered[s], k)
	}
	for _, s := range settings {
		if s.codec.Legacy() || s.bom {
			covered[s] = withCompanions(covered[s], taken)
		}
		const kindsPerLine = 20
		for _, isExtension := range []bool{true, false} {
			alike := slices.DeleteFunc(slices.Clone(covered[s]), func(k kind) bool { return k.isExtension != isExtension })
			for some := range slices.Chunk(alike, kindsPerLine) {
				added = append(added, &rule{kindHeading, kindsPattern(some, own), s})
			}
		}
	}
	return added
}

// familyFormat is the format that most of a family's files have, or else the project's.
func familyFormat(members tree, project *codec.Codec) format {
	family, usual := members[0].kind.family(), project
	switch family {
	case unknown:
		return format{codec: project}
	case modern:
		return format{codec: codec.UTF8()}
	case powerShell:
		return format{codec.UTF8(), true}
	case batch:
		usual = consolePage(project) // which is not nil, as the project is never in EBCDIC
	}
	if usual.Legacy() && !members.some(func(f *verdict) bool { return f.stray || f.accepts(usual) }) {
		usual = winner(support(members))
	}
	c := elect(members, usual)
	if !c.ASCIICompatible() {
		c = project // such an encoding is not one for ASCII relatives to follow
	}
	return format{c, family.needsBOM() && formatIn(c, members).bom}
}

func kindFormat(files tree, usual format) format {
	c, family := elect(files, usual.codec), files[0].kind.family()
	// A kind that is mostly marked with a BOM, or in UTF-16, UTF-32 or EBCDIC, stays so if that misreads none of its files.
	// One file is too few to go by, unless it has a BOM or is of a kind that comes from mainframes.
	for _, alike := range groupBy(files, func(f *verdict) *codec.Codec { return f.bom }) {
		first := alike[0]
		own := cmp.Or(first.bom, first.ownFormat().codec)
		isTelling := first.bom != nil || !readsASCII(own) && (len(files) > 1 || own.EBCDIC() && family == mainframe)
		if isTelling && 2*len(alike) > len(files) && files.allAccept(own) {
			c = own
		}
	}
	as := formatIn(c, files)
	// Nothing shows which codepage such a compiler runs in, so other text is refused until someone says.
	if as.codec == codec.UTF8() && files.all(func(f *verdict) bool { return f.undecided() && f.compiler&declared.NoUTF8 != 0 }) {
		return format{codec: named("ascii")}
	}
	if as.codec == usual.codec && usual.bom && (family == powerShell || files.all((*verdict).isASCII)) {
		return usual
	}
	return as
}

func worthARule(files tree, s setting, treeSize int) bool {
	const enoughFiles = 5
	k := files[0].kind
	if s.format == noRule.format {
		// All that such a rule adds is its line ending.
		isKnown := k.family() != unknown && k.family() != modern
		return k.isExtension && (s.eol == codec.CRLF || s.eol == codec.CR) && (len(files) >= enoughFiles || isKnown)
	}
	if k.family() != unknown {
		return k.family() != modern || len(files) > 1
	}
	hasText := files.some(func(f *verdict) bool { return f.hasText() && !f.damaged })
	if len(files) >= enoughFiles {
		return k.isExtension || hasText
	}
	// In a small tree, a few files are much of the project.
	return k.isExtension && hasText && (s.codec.UnitSize() > 1 && len(files) > 1 || s.codec.Legacy() && 10*len(files) >= treeSize)
}

// withCompanions adds the companions of kinds that are not yet taken, and takes them.
func withCompanions(kinds []kind, taken map[kind]bool) []kind {
	for _, k := range kinds {
		for _, c := range k.companions() {
			if !taken[c] {
				kinds, taken[c] = append(kinds, c), true
			}
		}
	}
	return kinds
}

// scriptRules gives scripts what their interpreter needs, where no file of their kind says otherwise.
// These rules follow those for folders, so that they hold there too.
func scriptRules(d draft) (added []*rule) {
	own := d.files.own()
	codepage := mainCodepage(own)
	if codepage == nil {
		return nil
	}
	isSettled := func(k kind) bool {
		return own.some(func(f *verdict) bool { return f.kind == k && !f.undecided() }) || slices.ContainsFunc(d.rules, func(r *rule) bool {
			p, _ := pattern.Compile(r.pattern)
			return r.heading == kindHeading && p.Match("x"+k.name, false)
		})
	}
	add := func(names string, as format) {
		if kinds := slices.DeleteFunc(extensions(names), isSettled); len(kinds) > 0 {
			added = append(added, &rule{scriptHeading, kindsPattern(kinds, nil), setting{format: as, eol: codec.CRLF}})
		}
	}
	add(".bat .cmd", format{codec: cmp.Or(consolePage(codepage), codec.UTF8())})
	add(".ps1 .psm1 .psd1", format{codec.UTF8(), true})
	// Python needs UTF-8, which it has unless a whole folder has a codepage.
	isCatchAll := func(r *rule) bool { return r.codec.Legacy() && strings.ContainsAny(r.pattern[len(r.pattern)-1:], "/*") }
	python := d.files.where(func(f *verdict) bool { return f.kind.name == ".py" })
	if slices.ContainsFunc(d.rules, isCatchAll) && python.allAccept(codec.UTF8()) {
		added = append(added, &rule{scriptHeading, "*.py", settingFor(noRule.format, python)})
	}
	return added
}
