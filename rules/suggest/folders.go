package suggest

import (
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// folderRules corrects the rules for kinds from the top of the tree down, so that a new file gets the format of its neighbours.
func folderRules(d draft) []*rule {
	// A codepage for the sake of stray marks would refuse the text that the folder's other files gain.
	return rulesBelow("", d.files.where(func(f *verdict) bool {
		return !f.isException() && (!f.stray || f.vendored || f.accepts(codec.UTF8()))
	}))
}

// rulesBelow takes all the files below dir, which is "" or ends in a slash.
func rulesBelow(dir string, files tree) []*rule {
	if !files.some((*verdict).unlikeItsRule) {
		return nil
	}
	d := draft{files: files}
	if dir != "" {
		d = scope{dir, true}.correct(d)
	}
	direct := scope{dir, false}.correct(draft{files: d.files.where(func(f *verdict) bool { return f.dir() == dir })})
	added := slices.Concat(d.rules, direct.rules)
	for _, below := range groupBy(d.files, func(f *verdict) string { return entry(dir, f) }) {
		if next := entry(dir, below[0]); strings.HasSuffix(next, "/") {
			added = append(added, rulesBelow(dir+next, below)...)
		}
	}
	return added
}

// entry names the file or folder in dir through which f is reached. A folder ends in a slash.
func entry(dir string, f *verdict) string {
	rest := f.Path[len(dir):]
	if slash := strings.IndexByte(rest, '/'); slash >= 0 {
		return rest[:slash+1]
	}
	return rest
}

// A scope is a folder, with or without its subfolders.
type scope struct {
	dir  string
	deep bool
}

// correct adds the rules for a scope that are worth a line, the most useful first.
func (in scope) correct(d draft) draft {
	for _, group := range largestFirst(groupBy(d.files.where((*verdict).unlikeItsRule), (*verdict).ownFormat)) {
		as := group[0].ownFormat()
		if names, covered := in.worthSwitching(d.files, as); covered != nil {
			d = d.with([]*rule{{folderHeading, inFolder(in.dir, names), settingFor(as, covered)}})
		}
	}
	return d
}

// worthSwitching returns the names to switch to a format, as a pattern that is "" for all, and the files that it covers.
func (in scope) worthSwitching(files tree, as format) (names string, covered tree) {
	var kinds []kind
	groups := files.byKind()
	for _, group := range groups {
		if in.helps(in.effect(group, as)) {
			kinds, covered = append(kinds, group[0].kind), append(covered, group...)
		}
	}
	// Kinds that have no say of their own here follow their family: the headers beside a folder's sources.
	for _, group := range groups {
		family := group[0].kind.family()
		related := family != unknown && family != modern && slices.ContainsFunc(kinds, func(k kind) bool { return k.family() == family })
		if related && as != noRule.format && as.codec.ASCIICompatible() && group.all((*verdict).undecided) {
			kinds, covered = append(kinds, group[0].kind), append(covered, group...)
		}
	}
	some, all := in.effect(covered, as), in.effect(files, as)
	// A few exceptions are better than a long list of names, which the next new file is not in.
	restIsNoWorse := in.helps(all) && 10*(all.broken-some.broken+all.modern-some.modern) < len(kinds)
	switch {
	case some.linesSaved < 2 && (in.deep || some.neighbours < 2):
		return "", nil
	case !in.deep:
		return kindsPattern(kinds, covered), covered
	case !as.bom && restIsNoWorse && (len(kinds) > 1 || len(covered) == len(files)):
		return "", files
	case covered.some(func(f *verdict) bool { return f.dir() != in.dir }):
		return "**/" + kindsPattern(kinds, covered), covered
	}
	return "", nil // the folder's own turn comes next
}

// effect is what switching some files to another format would do.
type effect struct {
	fixed, broken int
	misread       int // those of the fixed that differ in more than a BOM
	neighbours    int // those of the fixed that show how the folder is written
	switchedASCII int // ASCII files, whose new text would be in another encoding
	modern        int // those of them that should stay UTF-8
	linesSaved    int // entries of the folder with a file fixed, less those with one broken
}

func (in scope) effect(files tree, as format) (e effect) {
	fixed, broken := map[string]bool{}, map[string]bool{}
	for _, f := range files {
		switch {
		case f.damaged || f.garbled || f.rule.format == as:
		case f.unlikeItsRule() && f.resembles(as):
			e.fixed++
			fixed[entry(in.dir, f)] = true
			if f.misread() {
				e.misread++
			}
			if !f.stray && f.hasText() && (f.bom == nil || f.kind.family().needsBOM()) {
				e.neighbours++
			}
		case !f.unlikeItsRule() && !f.resembles(as):
			e.broken++
			broken[entry(in.dir, f)] = true
		case f.undecided() && f.kind.family().hasOwnEncoding() && as.codec.Legacy():
			e.switchedASCII++
			e.modern++
		case f.undecided() && !f.vendored:
			e.switchedASCII++
		}
	}
	e.linesSaved = len(fixed) - len(broken)
	return e
}

// helps refuses to let a few stray files decide for many ASCII ones. Within one folder, most of the
// files with text decide, as long as there are two.
func (in scope) helps(e effect) bool {
	if !in.deep && e.neighbours > max(1, e.broken) {
		return true
	}
	return e.fixed+e.misread > 1 && e.fixed > 2*e.broken+e.modern && 4*e.fixed >= e.switchedASCII
}
