package patch

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

var (
	hunkHeader = lazy.Regexp(`^@@ +-(\d{1,9})(?:,(\d{1,9}))? +\+(\d{1,9})(?:,(\d{1,9}))? *@@`)
	// spacedStamp matches a time or revision whose tab has become spaces.
	spacedStamp = lazy.Regexp(` +\d{4}-\d\d-\d\d \d\d:\d\d.*|  +\(.*\) *$`)
	// afterHunks matches the lines with which a mail, a log or a chat goes on after a file's last hunk.
	afterHunks = lazy.Regexp("^(```|~~~|-- ?$|diff |Index: |Property changes on: |Only in |From |commit |base-commit: |-{10}|EOF$)")
	binaryMark = lazy.Regexp(`^(GIT binary patch$|Binary files .* differ$|Files .* differ$|Cannot display: file marked as)`)
)

const gitHeader = "diff --git "

// absentStamps are how diff -N, and Subversion in each of its languages, mark the side on which a file does not exist.
var absentStamps = []string{
	"1970-01-01", "1969-12-31", " 1970\n", " 1969\n",
	"(nonexistent)", "(revision 0)", "(nicht existent)", "(finns ej)", "(不存在的)", "(\xb2\xbb\xb4\xe6\xd4\xda\xb5\xc4)",
}

func isAbsent(stamp string) bool {
	return slices.ContainsFunc(absentStamps, func(mark string) bool { return strings.Contains(stamp+"\n", mark) })
}

func (r *reader) startsSection() bool {
	text := r.peek(0)
	return strings.HasPrefix(text, gitHeader) || strings.HasPrefix(text, "diff --cc ") || r.atNames() || isBinaryMark(text)
}

func isBinaryMark(text string) bool {
	return text != "" && strings.Contains("GBFC", text[:1]) && binaryMark().MatchString(text)
}

func (r *reader) atIndex() bool {
	return strings.HasPrefix(r.peek(0), "Index: ") && strings.HasPrefix(r.peek(1), "=====")
}

func (r *reader) atNames() bool {
	return strings.HasPrefix(r.peek(0), "--- ") && strings.HasPrefix(r.peek(1), "+++ ")
}

// A unifiedParser reads the diffs of diff -u, git and Subversion, and those that a model writes.
type unifiedParser struct {
	*reader
	Patch
	open       *section // which may have more hunks
	miscounted bool     // so no program wrote this patch
	commit     int      // the index of the first section of the mail that is being read
	indexed    string   // the name in Subversion's Index line above the next section
	passedOver report.List
}

func (r *reader) parseUnified() (*Patch, error) {
	p := &unifiedParser{reader: r, passedOver: report.List{Room: 300}}
	for !p.done() {
		if err := p.step(); err != nil {
			return nil, err
		}
	}
	for _, s := range p.sections {
		s.generated = s.generated && !p.miscounted
		if err := s.check(); err != nil {
			return nil, err
		}
	}
	if p.passedOver.Count > 0 {
		p.notes = append(p.notes, fmt.Sprintf("These parts of the patch change no text, and were left out: %s.", p.passedOver.Names()))
	}
	return &p.Patch, nil
}

func (p *unifiedParser) step() error {
	switch text := p.peek(0); {
	case isBinaryMark(text):
		return faultAt(p.number(), "The patch has a binary change (%s). Copy that file by other means, and leave it out of the patch. "+
			"If it is text, make the patch with `svn diff --force` or `git diff --text`, or for UTF-16 from its decoded text.",
			report.Clip(text, 200))
	case strings.HasPrefix(text, "diff --cc "), strings.HasPrefix(text, "@@@"):
		return faultAt(p.number(), "This is the combined diff of a merge, which cannot be applied. Make a diff against one parent.")
	case p.startsSection():
		return p.takeSection()
	case strings.HasPrefix(text, "@@") && p.open != nil:
		return p.takeHunk()
	case isCodexHeader(text) && p.commit < len(p.sections):
		return mixesFormats(p.number())
	case strings.HasPrefix(text, "@@ -"), strings.HasPrefix(text, "@@") && p.commit < len(p.sections): // or it is in a commit's message
		return faultAt(p.number(), "This hunk belongs to no file. Put `--- a/PATH` and `+++ b/PATH` above it.")
	case p.atIndex():
		p.open, p.indexed = nil, text[len("Index: "):]
		if next := p.peek(2); next == "" || strings.HasPrefix(next, "Index: ") {
			return faultAt(p.number(), "The patch names %s but lacks its text, as `svn diff` does for a moved, copied or empty file. "+
				"Make it with `svn diff --git`. If that file is to stay as it is, take this line out.", report.Clip(p.indexed, 200))
		}
	case afterHunks().MatchString(text):
		p.open = nil
		if strings.HasPrefix(text, "From ") || strings.HasPrefix(text, "commit ") {
			p.commit = len(p.sections)
		} else if strings.HasPrefix(text, "Property ") || strings.HasPrefix(text, "Only in ") {
			p.passedOver.Add(report.OneLine(text))
		}
	case p.open != nil && strings.TrimSpace(text) != "":
		return p.skipProse()
	}
	p.next++
	return nil
}

// skipProse passes over words after a hunk, unless the hunk goes on below them: then they are a line
// of it that lost its first character, or that a mailer wrapped.
func (p *unifiedParser) skipProse() error {
	number, first := p.number(), p.peek(0)
	for ; !p.done() && !p.startsSection() && !afterHunks().MatchString(p.peek(0)); p.next++ {
		if text := p.peek(0); text != "" && strings.Contains("+-@", text[:1]) {
			return strayLine(number, first)
		}
	}
	return nil
}

func strayLine(number int, text string) error {
	return faultAt(number, "%q is neither a header nor a line of a hunk. Each of those starts with a space, - or +; "+
		"add that, or join a line that was wrapped.", report.Clip(text, 100))
}

func (p *unifiedParser) takeSection() error {
	s := &section{number: p.number()}
	expectsHunks := false
	names, hasGitHeader := strings.CutPrefix(p.peek(0), gitHeader)
	if hasGitHeader {
		p.next++
		s.oldName, s.newName = gitNames(names)
		var err error
		if expectsHunks, err = p.takeGitHeaders(s); err != nil {
			return err
		}
	}
	if p.atNames() {
		expectsHunks = p.takeNames(s)
	}
	if p.indexed != "" && hasGitHeader {
		s.followSubversion(p.indexed)
	} else if s.oldName == s.newName && strings.HasSuffix(p.indexed, "/"+s.newName) { // CVS has the folder only there
		s.oldName, s.newName = p.indexed, p.indexed
	}
	p.indexed = ""
	if next := p.peek(0); expectsHunks && !strings.HasPrefix(next, "@@") && !isBinaryMark(next) &&
		!strings.HasPrefix(p.peek(1), "@@") && !strings.HasPrefix(p.peek(1), "Property changes on: ") {
		return faultAt(p.number()-1, "No @@ hunk follows this header, so the patch is cut short or malformed. "+
			"Send all of it, with a line @@ above each hunk.")
	}
	if s.action == modify && strings.HasPrefix(p.peek(1), "Property changes on: ") {
		return nil // of a file or directory that stays as it is
	}
	p.open, p.sections = s, append(p.sections, s)
	if s.action == duplicate { // git copies a file as it was before the commit
		copy(p.sections[p.commit+1:], p.sections[p.commit:])
		p.sections[p.commit] = s
	}
	return nil
}

// followSubversion adapts a section of `svn diff --git`, whose names start at the repository's root, as in trunk/a.c.
func (s *section) followSubversion(indexed string) {
	if above, found := strings.CutSuffix(cmp.Or(s.newName, s.oldName), "/"+indexed); found {
		s.oldName, s.newName = strings.TrimPrefix(s.oldName, above+"/"), strings.TrimPrefix(s.newName, above+"/")
	}
	if s.action == rename {
		s.action = duplicate // the old name is deleted in a section of its own
	}
	s.fromGit = false
}

// takeGitHeaders reads the lines between "diff --git" and the names.
func (p *unifiedParser) takeGitHeaders(s *section) (expectsHunks bool, err error) {
	const emptyBlob, emptyBlob256 = "e69de29", "473a0f4"
	for ; ; p.next++ {
		words := strings.Fields(p.peek(0))
		if len(words) < 2 {
			return expectsHunks, nil
		}
		last, rest := words[len(words)-1], strings.TrimPrefix(p.peek(0), words[0]+" "+words[1]+" ")
		switch key := words[0] + " " + words[1]; {
		case key == "old mode":
			s.oldMode, err = p.parseMode(last)
		case key == "new mode":
			s.newMode, err = p.parseMode(last)
		case key == "new file":
			s.action = create
			s.newMode, err = p.parseMode(last)
		case key == "deleted file":
			s.action = remove
			s.oldMode, err = p.parseMode(last)
		case key == "rename from", key == "copy from":
			s.oldName, s.fromGit = unquote(rest), true
		case key == "rename to":
			s.action, s.newName = rename, unquote(rest)
		case key == "copy to":
			s.action, s.newName = duplicate, unquote(rest)
		case words[0] == "index":
			s.fromGit, s.generated = true, true
			s.oldBlob, s.newBlob, _ = strings.Cut(words[1], "..")
			expectsHunks = !strings.Contains(words[1], emptyBlob) && !strings.Contains(words[1], emptyBlob256) || s.action == modify
			if len(words) > 2 {
				_, err = p.parseMode(last)
			}
		case words[1] != "index": // similarity and dissimilarity
			return expectsHunks, nil
		}
		if err != nil {
			return false, err
		}
	}
}

func (p *unifiedParser) parseMode(mode string) (fs.FileMode, error) {
	switch {
	case mode == "100755":
		return 0o777, nil
	case strings.HasPrefix(mode, "100"):
		return 0o666, nil
	}
	return 0, faultAt(p.number(), "Mode %s is not that of a plain file: links and submodules cannot be patched. "+
		"Leave this file out, and change it with git.", report.Clip(mode, 20))
}

// takeNames reads the --- and +++ lines, and reports whether hunks must follow.
func (p *unifiedParser) takeNames(s *section) bool {
	oldName, oldStamp := splitStamp(p.takeHeader()[len("--- "):])
	newName, newStamp := splitStamp(p.takeHeader()[len("+++ "):])
	s.generated = s.generated || oldStamp != "" && newStamp != ""
	if s.action == rename || s.action == duplicate {
		return true
	}
	// A file can really have the time 0, so its hunk has to agree.
	ranges := p.peek(0)
	switch {
	case oldName == "/dev/null":
		s.action, oldName = create, ""
	case newName == "/dev/null":
		s.action, newName = remove, ""
	case isAbsent(oldStamp) && strings.HasPrefix(ranges, "@@ -0,0 "):
		s.action = create
	case isAbsent(newStamp) && strings.Contains(ranges, " +0,0 @@"):
		s.action = remove
	}
	if s.oldName == "" || s.oldName != s.newName { // or "diff --git" has given the one name
		s.oldName, s.newName = withoutPrefixes(oldName, newName)
	}
	return true
}

// splitStamp parts a name from the time or revision after it.
func splitStamp(text string) (name, stamp string) {
	name, stamp, hasTab := strings.Cut(text, "\t")
	if at := spacedStamp().FindStringIndex(text); at != nil && !hasTab {
		name, stamp = text[:at[0]], text[at[0]:]
	}
	return unquote(strings.TrimSpace(name)), stamp
}

func unquote(name string) string {
	if !strings.HasPrefix(name, `"`) {
		return name
	}
	unquoted, err := strconv.Unquote(name)
	if err != nil {
		return strings.Trim(name, `"`) // a Windows path, whose backslashes are no escapes
	}
	return unquoted
}

// gitNames finds the one name in a "diff --git" line, which has it twice, behind any two prefixes of
// one length. Where the names differ, later lines give them.
func gitNames(both string) (oldName, newName string) {
	half := len(both) / 2
	if len(both)%2 == 0 || both[half] != ' ' {
		return "", ""
	}
	oldName, newName = unquote(both[:half]), unquote(both[half+1:])
	if oldName == newName {
		return oldName, newName
	}
	_, oldName, _ = strings.Cut(oldName, "/")
	_, newName, _ = strings.Cut(newName, "/")
	if oldName != newName {
		return "", ""
	}
	return oldName, newName
}

// withoutPrefixes takes a/ and b/ off two names, of which one may be "". A reversed diff has b/ and a/.
func withoutPrefixes(oldName, newName string) (string, string) {
	for _, prefixes := range [][2]string{{"a/", "b/"}, {"b/", "a/"}} {
		oldRest, oldHas := strings.CutPrefix(oldName, prefixes[0])
		newRest, newHas := strings.CutPrefix(newName, prefixes[1])
		if (oldHas || oldName == "") && (newHas || newName == "") {
			return oldRest, newRest
		}
	}
	return oldName, newName
}

// takeHunk reads as far as lines look like a hunk's. The counts only settle what is in doubt at its end.
func (p *unifiedParser) takeHunk() error {
	h := &hunk{number: p.number(), looseHeading: true}
	oldLeft, newLeft := 0, 0
	if found := hunkHeader().FindStringSubmatch(p.peek(0)); found != nil {
		h.numbered = true
		h.oldStart, oldLeft = parseRange(found[1], found[2])
		h.newStart, newLeft = parseRange(found[3], found[4])
	}
	p.takeHeading(h)
	for !p.done() && isHunkLine(p.peek(0)) && !p.endsHunk(oldLeft, newLeft) {
		p.takeLine(h)
		kind := h.lines[len(h.lines)-1].kind
		if kind != added {
			oldLeft--
		}
		if kind != removed {
			newLeft--
		}
	}
	count := len(h.lines)
	if h.numbered && oldLeft == newLeft && oldLeft <= 0 {
		h.dropBlankLines(-oldLeft)
	} else {
		p.dropEmptyLines(h)
	}
	oldLeft, newLeft = oldLeft+count-len(h.lines), newLeft+count-len(h.lines)
	isShort := len(h.lines) == 0 || h.numbered && oldLeft >= 0 && newLeft >= 0 && oldLeft+newLeft > 0
	if next := p.peek(0); isShort && !p.done() && !p.startsSection() && !strings.HasPrefix(next, "@@") && !afterHunks().MatchString(next) {
		return strayLine(p.number(), next)
	}
	if len(h.lines) == 0 {
		return faultAt(h.number, "This hunk has no lines, so the patch is cut short or malformed. Send all of it.")
	}
	p.open.addHunk(h)
	if h.numbered && oldLeft == 0 && newLeft == 0 {
		return nil
	}
	leading, trailing := h.context()
	h.mayBeCut = isShort && p.done() && !p.miscounted && (p.open.generated || trailing < leading)
	h.missingOld, p.miscounted = oldLeft, true
	return nil
}

// endsHunk reports whether the next line only looks like one of the hunk: the names of the next file, or a signature.
func (p *unifiedParser) endsHunk(oldLeft, newLeft int) bool {
	text := p.peek(0)
	switch {
	case !strings.HasPrefix(text, "--"):
		return false
	case p.open.generated && !p.miscounted && oldLeft > 0:
		return false
	case p.atNames():
		return oldLeft <= 0 || newLeft <= 0 || strings.HasPrefix(p.peek(2), "@@")
	case oldLeft == 0 && newLeft == 0 && p.open.generated && !p.miscounted:
		return true
	}
	isVersion := p.peek(1) != "" && '0' <= p.peek(1)[0] && p.peek(1)[0] <= '9'
	return strings.TrimSpace(text) == "--" && isVersion
}

// parseRange reads "12,3" as the number of lines before a hunk, and the number in it.
func parseRange(start, count string) (before, lines int) {
	before, _ = strconv.Atoi(start)
	lines, _ = strconv.Atoi(cmp.Or(count, "1"))
	if lines > 0 {
		before = max(before-1, 0)
	}
	return before, lines
}

// check refuses a section that does not say what to do.
func (s *section) check() error {
	needsOld, needsNew := s.action != create, s.action != remove
	switch {
	case needsOld && s.oldName == "" || needsNew && s.newName == "":
		return faultAt(s.number, "This header lacks the file's name, so the patch is cut short or malformed. Send all of it.")
	case s.action == modify && len(s.hunks) == 0 && s.oldMode == s.newMode:
		return faultAt(s.number, "No hunk follows this header, so the patch is cut short or malformed. Send all of it.")
	case s.anyText && len(s.hunks) > 0:
		s.anyText = false
	}
	for _, h := range s.hunks {
		for i, l := range h.lines {
			if s.action == create && l.kind == kept && l.text == "" && !s.generated {
				h.lines[i].kind = added
			} else if s.action == create && l.kind != added {
				return faultAt(l.number, "Each line of a new file starts with +. Add that here.")
			}
		}
	}
	return nil
}
