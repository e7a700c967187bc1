package suggest

import (
	"cmp"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// minFiles is how many files it takes for an unknown kind to get a broad rule.
const minFiles = 5

// usualFormats gives each family the format that most of its files have, or else the project's.
func usualFormats(own []*File) map[family]format {
	project := projectEncoding(own)
	usual := map[family]format{modern: {codec: codec.UTF8()}, unknown: {codec: project}, powerShell: {codec.UTF8(), true}}
	for _, members := range groupBy(own, func(f *File) family { return f.kind.family() }) {
		family, fallback := members[0].kind.family(), project
		if family == batch {
			fallback = consolePage(project) // which is not nil, as the project is never in EBCDIC
		}
		if fallback.Legacy() && !slices.ContainsFunc(members, func(f *File) bool { return f.stray || f.accepts(fallback) }) {
			fallback = winner(support(members))
		}
		if _, fixed := usual[family]; fixed {
			continue
		}
		c := elect(members, fallback)
		if !c.ASCIICompatible() {
			c = project // such an encoding is not one for ASCII relatives to follow
		}
		usual[family] = format{codec: c}
		if family.needsBOM() && slices.ContainsFunc(members, func(f *File) bool { return !f.isASCII() }) {
			usual[family] = formatIn(c, members)
		} else if family.needsBOM() {
			usual[family] = formatIn(c, filter(own, func(f *File) bool { return f.kind.family().needsBOM() }))
		}
	}
	return usual
}

// addBroadRules gives each kind of file the format that most of its files have, or else its family's.
// Vendored files have no say in that, and get rules for their folders.
func (d *draft) addBroadRules() {
	own := filter(d.files, func(f *File) bool { return !f.vendored })
	usual, treeEnding := usualFormats(own), usualEnding(own)
	d.mainCodepage = mainCodepage(own)
	kinds := groupBy(own, byKind)
	slices.SortStableFunc(kinds, func(a, b []*File) int { return cmp.Compare(len(b), len(a)) })
	var settings []setting
	covered, taken := map[setting][]kind{}, map[kind]bool{}
	for _, files := range kinds {
		k := files[0].kind
		if d.mainCodepage != nil && k.isScript() && !slices.ContainsFunc(files, func(f *File) bool { return !f.undecided() }) {
			continue // addReaderRules sees to it
		}
		taken[k] = true
		s := kindSetting(files, usual[k.family()])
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
				d.add(broadSection, kindsPattern(some, d.files), s, filter(d.files, func(f *File) bool { return slices.Contains(some, f.kind) }))
			}
		}
	}
	d.settledKinds = taken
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

func worthARule(files []*File, s setting, treeSize int) bool {
	k := files[0].kind
	if s.format == (format{codec: codec.UTF8()}) {
		// All that such a rule adds is its line ending.
		return k.isExtension && (s.eol == codec.CRLF || s.eol == codec.CR) && (len(files) >= minFiles || k.family() != unknown && k.family() != modern)
	}
	if k.family() != unknown {
		return k.family() != modern || len(files) > 1
	}
	hasText := slices.ContainsFunc(files, func(f *File) bool { return !f.isASCII() && !f.damaged })
	if len(files) >= minFiles {
		return k.isExtension || hasText
	}
	// In a small tree, a few files are much of the project.
	return k.isExtension && hasText && (s.codec.UnitSize() > 1 && len(files) > 1 || s.codec.Legacy() && 10*len(files) >= treeSize)
}

func kindSetting(files []*File, usual format) setting {
	c := elect(files, usual.codec)
	// A kind that marks its files with a BOM keeps doing so, if that misreads none of the others.
	for _, marked := range groupBy(filter(files, func(f *File) bool { return f.bom != nil }), func(f *File) *codec.Codec { return f.bom }) {
		if bom := marked[0].bom; 2*len(marked) > len(files) && allAccept(files, bom) {
			c = bom
		}
	}
	// So does one that is wholly in UTF-16 or UTF-32 without, or in EBCDIC. One file is too few to go by,
	// unless it is of a kind that comes from mainframes.
	if first := files[0].firstChoice(); first != nil && !readsASCII(first) && allAccept(files, first) {
		if len(files) > 1 || first.EBCDIC() && files[0].kind.family() == mainframe {
			c = first
		}
	}
	// Nothing shows which codepage such a compiler runs in, so other text is refused until someone says.
	if c == codec.UTF8() && count(files, func(f *File) bool { return f.undecided() && f.compiler == takesNoUTF8 }) == len(files) {
		c = named("ascii")
	}
	as := formatIn(c, files)
	noneWithoutBOM := !slices.ContainsFunc(files, func(f *File) bool { return f.bom == nil && !f.isASCII() && f.accepts(c) })
	if c == usual.codec && (noneWithoutBOM || files[0].kind.family() == powerShell) {
		as.bom = as.bom || usual.bom
	}
	return settingFor(as, files)
}
