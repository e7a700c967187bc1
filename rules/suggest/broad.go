package suggest

import (
	"cmp"
	"math"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
)

// minFiles is how many files it takes for an unknown kind to get a broad rule.
const minFiles = 5

// usualEncodings gives each family the encoding that most of its files have, or else the project's.
func (d *draft) usualEncodings() map[family]*codec.Codec {
	project := projectEncoding(d.files)
	usual := map[family]*codec.Codec{modern: codec.UTF8(), unknown: project}
	for _, members := range groupBy(d.files, func(f *File) family { return f.kind.family() }) {
		family, fallback := members[0].kind.family(), project
		if family == batch {
			fallback = translate(project, ansiPage, consolePage)
		}
		if fallback.Legacy() && !slices.ContainsFunc(members, func(f *File) bool { return f.accepts(fallback) }) {
			fallback = winner(support(members))
		}
		if usual[family] == nil {
			usual[family] = elect(members, fallback)
		}
	}
	return usual
}

// addBroadRules gives each kind of file the encoding that most of its files have, or else its family's.
func (d *draft) addBroadRules() {
	usual, treeEnding := d.usualEncodings(), usualEnding(d.files)
	kinds := groupBy(d.files, byKind)
	slices.SortStableFunc(kinds, func(a, b []*File) int { return cmp.Compare(len(b), len(a)) })
	var settings []setting
	covered := map[setting][]kind{}
	for _, files := range kinds {
		k := files[0].kind
		s := kindSetting(files, usual[k.family()])
		s.eol = cmp.Or(s.eol, treeEnding)
		if !d.worthARule(files, s) {
			continue
		}
		if covered[s] == nil {
			settings = append(settings, s)
		}
		covered[s] = append(covered[s], k)
	}
	taken := map[kind]bool{}
	for _, files := range kinds {
		taken[files[0].kind] = true
	}
	for _, s := range settings {
		if s.codec.Legacy() {
			covered[s] = withCompanions(covered[s], taken)
		}
		const kindsPerLine = 16
		for _, isExtension := range []bool{true, false} {
			alike := slices.DeleteFunc(slices.Clone(covered[s]), func(k kind) bool { return k.isExtension != isExtension })
			for some := range slices.Chunk(alike, kindsPerLine) {
				d.add(broadSection, kindsPattern(some, d.files), s, d.files)
			}
		}
	}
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

func (d *draft) worthARule(files []*File, s setting) bool {
	k := files[0].kind
	if s.codec == codec.UTF8() && s.bom != rules.BOMYes {
		// All that such a rule adds is its line ending.
		return k.isExtension && s.eol != codec.LF && s.eol != "" && (len(files) >= minFiles || k.family() != unknown && k.family() != modern)
	}
	if k.family() != unknown {
		return k.family() != modern || len(files) > 1
	}
	hasText := slices.ContainsFunc(files, func(f *File) bool { return f.evidence != nil })
	if len(files) >= minFiles {
		return k.isExtension || hasText
	}
	// In a small tree, a few files are much of the project.
	return k.isExtension && hasText && s.codec.Legacy() && 10*len(files) >= len(d.files)
}

func kindSetting(files []*File, usual *codec.Codec) setting {
	c := elect(files, usual)
	// A kind that marks its files with a BOM keeps doing so, if that misreads none of the others.
	for _, marked := range groupBy(filter(files, func(f *File) bool { return f.bom != nil }), func(f *File) *codec.Codec { return f.bom }) {
		if bom := marked[0].bom; 2*len(marked) > len(files) && allAccept(files, bom) {
			c = bom
		}
	}
	// So does one that is wholly in UTF-16 or UTF-32 without.
	if wide := files[0].wants; len(files) > 1 && len(wide) > 0 && wide[0].UnitSize() > 1 && allAccept(files, wide[0]) {
		c = wide[0]
	}
	return settingFor(c, files)
}

// projectEncoding is the encoding of the tree's sources. Batch files and modern formats have their own.
func projectEncoding(files []*File) *codec.Codec {
	sources := filter(files, func(f *File) bool { return f.kind.family() != modern && f.kind.family() != batch })
	scores := support(sources)
	if len(scores) == 0 {
		scripts := filter(files, func(f *File) bool { return f.kind.family() == batch })
		return translate(winner(support(scripts)), consolePage, ansiPage)
	}
	scores[codec.UTF8()] /= 2 // newer and vendored files are UTF-8 in most legacy projects
	return winner(scores)
}

// elect picks the encoding for files. One stray file does not unseat UTF-8, nor a known family's codepage,
// and the more ASCII files there are to decide for, the more it takes.
func elect(files []*File, usual *codec.Codec) *codec.Codec {
	scores := support(files)
	ascii := len(filter(files, (*File).undecided))
	scores[usual] += 0.1 + math.Sqrt(float64(ascii))/4
	if files[0].kind.family() != unknown || !usual.Legacy() {
		scores[usual]++
	}
	return winner(scores)
}

// support scores each encoding by roughly the rule lines it would save: many files in one folder
// count for less than as many spread over the tree.
func support(files []*File) map[*codec.Codec]float64 {
	files = filter(files, func(f *File) bool { return f.evidence != nil || !f.hint.forOneFolder() })
	scores, favoured := map[*codec.Codec]float64{}, favourites(files)
	for _, folder := range groupBy(files, (*File).dir) {
		counts := demand(folder, favoured)
		for _, f := range folder {
			if f.bom == codec.UTF8() {
				counts[f.bom] += 0.05 // it reads right under any rule
			}
		}
		for c, n := range counts {
			if c.UnitSize() == 1 {
				scores[c] += min(n, math.Sqrt(n))
			}
		}
	}
	return scores
}

// favourites is the encodings that some file wants most.
func favourites(files []*File) map[*codec.Codec]bool {
	favoured := map[*codec.Codec]bool{}
	for _, f := range files {
		if len(f.wants) > 0 {
			favoured[f.wants[0]] = true
		}
	}
	return favoured
}

// demand counts the files that each of the eligible encodings reads right. First choices break ties.
func demand(files []*File, eligible map[*codec.Codec]bool) map[*codec.Codec]float64 {
	counts := map[*codec.Codec]float64{}
	for _, f := range files {
		for i, c := range f.wants {
			if eligible[c] {
				counts[c] += 1 - 0.05*float64(min(i, 1))
			}
		}
	}
	return counts
}

// winner returns the encoding with the highest score, or UTF-8 if none has any.
func winner(scores map[*codec.Codec]float64) *codec.Codec {
	best := codec.UTF8()
	for _, c := range codec.All() {
		if scores[c] > scores[best] {
			best = c
		}
	}
	return best
}

// Windows pairs each ANSI codepage with the one in which its console reads batch files.
const (
	ansiPage = iota
	consolePage
)

// translate goes from one page of such a pair to the other. It returns any other encoding as it is.
func translate(c *codec.Codec, from, to int) *codec.Codec {
	for _, pair := range [][2]string{{"windows-1250", "cp852"}, {"windows-1251", "cp866"}, {"windows-1252", "cp850"}, {"windows-1255", "cp862"}} {
		if page, err := codec.Lookup(pair[to]); err == nil && pair[from] == c.Name() {
			return page
		}
	}
	return c
}
