package suggest

import (
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// addFolderRules corrects the broad rules from the top of the tree down, so that a new file gets the
// format of its neighbours.
func (d *draft) addFolderRules() {
	c := corrector{draft: d}
	// A codepage for the sake of stray marks would refuse the text that the folder's other files gain.
	c.visit("", filter(d.files, func(f *File) bool {
		return !f.isException() && (!f.stray || f.vendored || f.accepts(codec.UTF8()))
	}))
	d.addJoined(c.shallow)
}

// A corrector adds the rules for folders.
type corrector struct {
	*draft
	shallow []folderRule // for single folders; these never overlap, so they can be joined in the end
}

type folderRule struct {
	dir, names string
	setting
}

// visit takes all the files below dir, which is "" or ends in a slash.
func (c *corrector) visit(dir string, files []*File) {
	if !slices.ContainsFunc(files, (*File).unlikeItsRule) {
		return
	}
	direct := filter(files, func(f *File) bool { return f.dir() == dir })
	if dir != "" {
		c.correct(scope{dir, files, true})
	}
	c.correct(scope{dir, direct, false})
	for _, below := range groupBy(files, func(f *File) string { return entry(dir, f) }) {
		if next := entry(dir, below[0]); strings.HasSuffix(next, "/") {
			c.visit(dir+next, below)
		}
	}
}

// entry names the file or folder in dir through which f is reached. A folder ends in a slash.
func entry(dir string, f *File) string {
	rest := f.path[len(dir):]
	if slash := strings.IndexByte(rest, '/'); slash >= 0 {
		return rest[:slash+1]
	}
	return rest
}

// scope is the files of a folder, with or without those of its subfolders.
type scope struct {
	dir   string
	files []*File
	deep  bool
}

// correct adds the rules for a scope that are worth a line, the most useful first.
func (c *corrector) correct(in scope) {
	groups := groupBy(filter(in.files, (*File).unlikeItsRule), (*File).ownFormat)
	slices.SortStableFunc(groups, func(a, b []*File) int { return len(b) - len(a) })
	for _, group := range groups {
		as := group[0].ownFormat()
		if as.codec == nil {
			as.codec = codec.UTF8() // ASCII under a rule that would misread it
		}
		names, covered := in.ruleFor(as)
		if covered == nil {
			continue
		}
		s := settingFor(as, covered)
		if !apply(inFolder(in.dir, names), s, in.files) {
			continue
		}
		c.hasCatchAll = c.hasCatchAll || names == "" && as != format{codec: codec.UTF8()}
		if names == "" || strings.HasPrefix(names, "**/") {
			c.sections[folderSection] = append(c.sections[folderSection], s.rule(inFolder(in.dir, names)))
		} else {
			c.shallow = append(c.shallow, folderRule{in.dir, names, s})
		}
	}
}

// addJoined writes one line for several folders that need the same rule, if there are many such rules.
func (d *draft) addJoined(all []folderRule) {
	const fewRules, width = 8, 100
	joinable := len(all) > fewRules
	for len(all) > 0 {
		first, dirs := all[0], []string{all[0].dir}
		all = slices.DeleteFunc(all[1:], func(r folderRule) bool {
			joins := joinable && first.dir != "" && r.dir != "" && r.names == first.names && r.setting == first.setting &&
				len(foldersPattern(append(dirs, r.dir), r.names)) <= width
			if joins {
				dirs = append(dirs, r.dir)
			}
			return joins
		})
		d.sections[folderSection] = append(d.sections[folderSection], first.rule(foldersPattern(dirs, first.names)))
	}
}

// ruleFor returns the names in the scope that are worth switching to a format, as a pattern that is ""
// for all, and the files that it covers.
func (in scope) ruleFor(as format) (names string, covered []*File) {
	var kinds []kind
	for _, files := range groupBy(in.files, byKind) {
		if in.helps(in.effect(files, as)) {
			kinds, covered = append(kinds, files[0].kind), append(covered, files...)
		}
	}
	if as != (format{codec: codec.UTF8()}) && as.codec.ASCIICompatible() {
		for _, files := range in.asciiRelatives(kinds) {
			kinds, covered = append(kinds, files[0].kind), append(covered, files...)
		}
	}
	some, all := in.effect(covered, as), in.effect(in.files, as)
	switch {
	case some.linesSaved < 2 && (in.deep || some.neighbours < 2):
		return "", nil
	case in.deep && !as.bom && in.helps(all) && all.broken == some.broken && all.modern == some.modern && (len(kinds) > 1 || len(covered) == len(in.files)):
		return "", in.files
	case in.deep && slices.ContainsFunc(covered, func(f *File) bool { return f.dir() != in.dir }):
		return "**/" + kindsPattern(kinds, covered), covered
	case in.deep:
		return "", nil // the folder's own turn comes next
	}
	return kindsPattern(kinds, covered), covered
}

// asciiRelatives groups the files of the kinds that have no say of their own here, and are of one
// family with some of kinds: the headers beside a folder's sources.
func (in scope) asciiRelatives(kinds []kind) [][]*File {
	return slices.DeleteFunc(groupBy(in.files, byKind), func(files []*File) bool {
		family := files[0].kind.family()
		related := family != unknown && family != modern && slices.ContainsFunc(kinds, func(k kind) bool { return k.family() == family })
		return !related || slices.ContainsFunc(files, func(f *File) bool { return !f.undecided() })
	})
}
