package suggest

import (
	"cmp"
	"slices"
	"strings"
)

// nameRules covers a name that is the same exception all over the tree, as generated files are.
func nameRules(d draft) (added []*rule) {
	everywhere := scope{deep: true}
	for _, files := range groupBy(d.files, func(f *verdict) string { return strings.ToLower(f.name()) }) {
		misread := files.where(func(f *verdict) bool { return f.misread() && !f.garbled })
		if len(misread) < 2 || len(misread[0].wants) == 0 {
			continue
		}
		as := misread[0].ownFormat()
		if e := everywhere.effect(files, as); e.fixed >= 2 && e.broken == 0 && everywhere.helps(e) {
			added = append(added, &rule{nameHeading, anywhere(literal(files[0].name())), settingFor(as, files)})
		}
	}
	return added
}

// fileRules names the files that are still misread, and the damaged ones. Each has a line of its own while the rules file stays short.
func fileRules(d draft) (added []*rule) {
	const maxLines = 40
	left := d.files.where(func(f *verdict) bool { return f.damaged || f.misread() && !f.garbled })
	var groups []tree
	for _, width := range []int{0, 160, 400} {
		groups = joined(left, width)
		if len(d.rules)+len(groups) <= maxLines {
			break
		}
	}
	for _, files := range groups {
		r := &rule{fileHeading, filesPattern(files), files[0].ownSetting()}
		if r.keep {
			r.heading = damagedHeading
		}
		added = append(added, r)
	}
	slices.SortStableFunc(added, func(a, b *rule) int {
		return cmp.Or(strings.Compare(b.heading, a.heading), strings.Compare(a.codec.Name(), b.codec.Name())) // the damaged last
	})
	return added
}

// garbledRules makes garbled files readable. The rules have braces, as an exact one would tell check that such text is meant.
func garbledRules(d draft) (added []*rule) {
	left := d.files.where(func(f *verdict) bool { return f.garbled && f.misread() })
	for _, files := range joined(left, 160) {
		source := filesPattern(files)
		if len(files) == 1 {
			source = inFolder(files[0].dir(), "{"+literal(files[0].name())+"}")
		}
		added = append(added, &rule{garbledHeading, source, files[0].ownSetting()})
	}
	return added
}

func (f *verdict) ownSetting() setting {
	c := cmp.Or(f.bom, f.ownFormat().codec)
	if f.bom == nil && f.accepts(f.rule.codec) {
		c = f.rule.codec
	}
	s := settingFor(formatIn(c, tree{f}), tree{f})
	s.keep = f.damaged
	return s
}

// joined groups the files that can share a rule whose pattern has at most this width.
func joined(files tree, width int) (groups []tree) {
	for _, alike := range groupBy(files, (*verdict).ownSetting) {
		for len(alike) > 0 {
			n := 1
			for n < len(alike) && len(filesPattern(alike[:n+1])) <= width {
				n++
			}
			groups, alike = append(groups, alike[:n]), alike[n:]
		}
	}
	return groups
}
