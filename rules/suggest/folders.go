package suggest

import (
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// addFolderRules corrects the broad rules from the top of the tree down. The files are all those
// below dir, which is "" or ends in a slash.
func (d *draft) addFolderRules(dir string, files []*File) {
	if !slices.ContainsFunc(files, (*File).misread) {
		return
	}
	direct := filter(files, func(f *File) bool { return f.dir() == dir })
	if dir != "" {
		d.correct(scope{dir, files, true})
	}
	d.correct(scope{dir, direct, false})
	for _, below := range groupBy(files, func(f *File) string { return entry(dir, f) }) {
		if next := entry(dir, below[0]); strings.HasSuffix(next, "/") {
			d.addFolderRules(dir+next, below)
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

// correct adds the rules for a scope that save lines, the most useful first.
func (d *draft) correct(in scope) {
	untried := favourites(filter(in.files, (*File).misread))
	for {
		scores := demand(filter(in.files, (*File).misread), untried)
		if len(scores) == 0 {
			return
		}
		c := winner(scores)
		delete(untried, c)
		if source, covered := in.ruleFor(c); source != "" {
			d.add(exceptionSection, source, settingFor(c, covered), d.files)
		}
	}
}

// ruleFor returns a pattern that is worth switching to c, and the files that it covers, or "".
func (in scope) ruleFor(c *codec.Codec) (source string, covered []*File) {
	var kinds []kind
	for _, files := range groupBy(in.files, byKind) {
		if in.effect(files, c).helps() {
			kinds, covered = append(kinds, files[0].kind), append(covered, files...)
		}
	}
	if c.Legacy() {
		for _, files := range in.asciiRelatives(kinds) {
			kinds, covered = append(kinds, files[0].kind), append(covered, files...)
		}
	}
	some, all := in.effect(covered, c), in.effect(in.files, c)
	switch {
	case some.linesSaved < 2:
		return "", nil
	case in.deep && all.helps() && all.broken == some.broken && all.modern == some.modern && (len(kinds) > 1 || len(covered) == len(in.files)):
		return inFolder(in.dir, ""), in.files
	case in.deep && slices.ContainsFunc(covered, func(f *File) bool { return f.dir() != in.dir }):
		return inFolder(in.dir, "**/"+kindsPattern(kinds, covered)), covered
	}
	return inFolder(in.dir, kindsPattern(kinds, covered)), covered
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

// effect is what switching some files to another encoding would do.
type effect struct {
	fixed, broken int
	dragged       int // ASCII files, whose new text would be in another encoding
	modern        int // those of them that should stay UTF-8
	linesSaved    int // entries of the folder with a file fixed, less those with one broken
}

func (in scope) effect(files []*File, c *codec.Codec) (e effect) {
	fixed, broken := map[string]bool{}, map[string]bool{}
	for _, f := range files {
		switch {
		case f.damaged || f.ruled == c:
		case f.misread() && f.accepts(c):
			e.fixed++
			fixed[entry(in.dir, f)] = true
		case !f.misread() && !f.accepts(c):
			e.broken++
			broken[entry(in.dir, f)] = true
		case f.undecided():
			e.dragged++
			if f.kind.family() == modern && c.Legacy() {
				e.modern++
			}
		}
	}
	e.linesSaved = len(fixed) - len(broken)
	return e
}

// helps refuses to let a few stray files decide for many ASCII ones.
func (e effect) helps() bool { return e.fixed > 2*e.broken+e.modern && 4*e.fixed >= e.dragged }
