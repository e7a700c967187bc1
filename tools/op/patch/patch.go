// Package patch applies a unified diff, or a patch in Codex's format, to files in their own encodings.
//
//   - [Parse] turns a patch into sections, one for each file: unified.go, codex.go and mail.go.
//   - A hunk finds its place in a text (locate.go), and becomes changes to it (splice.go).
//   - A [Run] takes the sections through a tree in memory, and stages what differs in the end.
//   - Git's hashes settle what text cannot: a BOM, and a file in another encoding (blob.go).
//
// The parser leaves a line's bytes as they are, since only its file can tell what they mean.
package patch

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// MaxBytes is the size of the largest patch.
const MaxBytes = 64 << 20

// A Patch is a list of sections, which apply in order.
type Patch struct {
	sections []*section
	notes    []string // on what the patch holds that is not applied
}

// An action is what a section does to its file.
type action int

const (
	modify action = iota
	create
	remove
	rename
	duplicate
)

// A section is the part of a patch for one file.
type section struct {
	number           int // of its first line in the patch
	action           action
	oldName, newName string
	oldMode, newMode fs.FileMode // 0 if the patch does not say
	oldBlob, newBlob string      // the start of git's hash of each side, or ""
	hunks            []*hunk

	fromGit   bool // so its names start at the top of a checkout
	generated bool // by a program, whose counts and context can be relied on
	appends   bool // a hunk that says nothing of its place goes to the end, as Codex has it
	anyText   bool // it removes the file whatever that holds
	rewrites  bool // its lines take the place of all that the file holds
}

// A hunk is a run of lines to keep, remove and add.
type hunk struct {
	number             int
	numbered           bool
	oldStart, newStart int      // if numbered, how many lines come before it
	headings           []string // lines that stand above it in the file, in order
	looseHeading       bool     // it may be a remark, or out of date, and so need not be in the file
	atEnd              bool
	lines              []line

	// mayBeCut marks the end of a patch that has fewer lines than its counts say, and lacks missingOld old ones.
	mayBeCut   bool
	missingOld int
}

// The kinds of line in a hunk.
const (
	kept, removed, added = ' ', '-', '+'
)

// A line is one line of a hunk.
type line struct {
	number  int
	kind    byte
	text    string // without its ending
	crlf    bool
	unended bool // the last of a file, with no line break
}

// An Error is a fault in a patch, or the reason why one of its lines cannot be applied.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("Line %d of the patch: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

func faultAt(number int, format string, args ...any) error {
	return &Error{number, fmt.Errorf(format, args...)}
}

// Parse reads a patch. It passes over the text around it, such as a mail's.
func Parse(data string) (*Patch, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("The patch is over the limit of %d MiB. Split it.", MaxBytes>>20)
	}
	if marked := codec.DetectBOM([]byte(data[:min(len(data), 4)])); marked != nil {
		data = data[len(marked.BOM()):]
		if marked != codec.UTF8() { // as Windows PowerShell saves what a command prints
			data = string(marked.AppendDecoded(nil, []byte(data)))
		}
	}
	data, err := decodeMail(data)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(data, "\n") {
		data = strings.ReplaceAll(data, "\r", "\n")
	}
	r := &reader{lines: withoutMargin(strings.Split(strings.TrimSuffix(data, "\n"), "\n"))}
	r.skipToPatch()
	if r.atCodex() {
		return r.parseCodex()
	}
	if !r.done() {
		return r.parseUnified()
	}
	return nil, fmt.Errorf("The patch names no file. Give a unified diff without colours, with `--- a/PATH` and `+++ b/PATH` "+
		"above the @@ hunks of each file, or a patch that starts with `%s`.", beginCodex)
}

// withoutMargin frees a patch that is indented as a whole, as in a list, or quoted in a reply.
func withoutMargin(lines []string) []string {
	margin := ""
	for _, text := range lines {
		header := strings.TrimLeft(text, " \t>")
		if !strings.HasPrefix(header, "+++ ") && !strings.HasPrefix(header, gitHeader) && !isCodexHeader(header) {
			continue
		}
		if header == text {
			return lines
		}
		margin = cmp.Or(margin, text[:len(text)-len(header)])
	}
	for i, text := range lines {
		lines[i] = text[codec.SharedPrefix(text, margin):]
	}
	return lines
}

// Paths returns the paths that a patch names, as it spells them but for git's a/ and b/.
func Paths(data string) ([]string, error) {
	p, err := Parse(data)
	if err != nil {
		return nil, err
	}
	var paths []string
	seen := map[string]bool{"": true}
	for _, s := range p.sections {
		for _, name := range []string{s.oldName, s.newName} {
			if !seen[name] {
				paths, seen[name] = append(paths, name), true
			}
		}
	}
	return paths, nil
}

// Reverse turns the patch into the one that takes it back.
func (p *Patch) Reverse() error {
	slices.Reverse(p.sections)
	for _, s := range p.sections {
		switch {
		case s.anyText || s.action == duplicate:
			return faultAt(s.number, "A deletion or a copy without the file's text cannot be reversed. Use Undo, or version control.")
		case s.action == create:
			s.action = remove
		case s.action == remove:
			s.action = create
		}
		if s.action != modify {
			s.oldName, s.newName = s.newName, s.oldName
		}
		s.oldMode, s.newMode = s.newMode, s.oldMode
		s.oldBlob, s.newBlob = s.newBlob, s.oldBlob
		for _, h := range s.hunks {
			h.oldStart, h.newStart = h.newStart, h.oldStart
			for i, l := range h.lines {
				if l.kind != kept {
					h.lines[i].kind = added + removed - l.kind
				}
			}
		}
	}
	return nil
}

// addHunk drops an empty hunk. One that only adds lines, and says nothing of where, continues one that only has context.
func (s *section) addHunk(h *hunk) {
	last := len(s.hunks) - 1
	switch {
	case len(h.lines) == 0:
	case last >= 0 && h.isAdrift() && !slices.ContainsFunc(s.hunks[last].lines, func(l line) bool { return l.kind != kept }):
		s.hunks[last].lines = append(s.hunks[last].lines, h.lines...)
	default:
		s.hunks = append(s.hunks, h)
	}
}

// isAdrift reports whether nothing in a hunk says where it goes.
func (h *hunk) isAdrift() bool {
	return !h.numbered && !h.atEnd && len(h.headings) == 0 && len(h.side(added)) == 0
}

// side returns the hunk's lines but for one kind: without the added ones they are the old text.
func (h *hunk) side(without byte) []line {
	return slices.DeleteFunc(slices.Clone(h.lines), func(l line) bool { return l.kind == without })
}

// context counts the kept lines before the first change, and after the last.
func (h *hunk) context() (leading, trailing int) {
	for leading < len(h.lines) && h.lines[leading].kind == kept {
		leading++
	}
	for trailing < len(h.lines)-leading && h.lines[len(h.lines)-1-trailing].kind == kept {
		trailing++
	}
	return leading, trailing
}

// A reader goes through the lines of a patch.
type reader struct {
	lines []string // without their LF
	next  int
	// crlf is set while the headers end in CRLF. One CR on each line is then the patch's own, and not its file's.
	crlf bool
}

func (r *reader) done() bool  { return r.next >= len(r.lines) }
func (r *reader) number() int { return r.next + 1 }

// peek returns a coming line without its ending, or "" past the end.
func (r *reader) peek(ahead int) string {
	if r.next+ahead >= len(r.lines) {
		return ""
	}
	return strings.TrimRight(r.lines[r.next+ahead], "\r")
}

// skipToPatch passes over prose.
func (r *reader) skipToPatch() {
	for !r.done() && !r.atCodex() && !r.startsSection() && !r.atIndex() {
		r.next++
	}
}

// takeHeader moves past a line of the patch's own, and learns from it how such lines end.
func (r *reader) takeHeader() string {
	header := r.peek(0)
	r.crlf = strings.HasSuffix(r.lines[r.next], "\r")
	r.next++
	return header
}

// takeHeading moves past a line that starts with @@, and gives a hunk the heading in it. That follows
// the ranges and a second @@, or stands in their place.
func (r *reader) takeHeading(h *hunk) {
	heading, after, closed := strings.Cut(r.peek(0)[len("@@"):]+" ", "@@ ")
	heading, after = strings.TrimSpace(heading), strings.TrimSpace(after)
	if after != "" || strings.HasPrefix(heading, "-") && closed || strings.Trim(heading, ".…") == "" {
		heading = after
	}
	if heading != "" {
		h.headings, h.looseHeading = append(h.headings, heading), h.looseHeading || closed
	}
	r.next++
}

// takeLine adds the next line to a hunk. Editors and mailers strip the space from an empty kept line.
func (r *reader) takeLine(h *hunk) {
	text := r.lines[r.next]
	if r.crlf {
		text = strings.TrimSuffix(text, "\r")
	}
	l := line{number: r.number(), kind: kept}
	if r.peek(0) != "" {
		l.kind, text = text[0], text[1:]
	}
	r.next++
	l.unended = strings.HasPrefix(r.peek(0), `\ `)
	if l.unended { // "No newline at end of file", in any language
		l.text = text
		r.next++
	} else {
		l.text, l.crlf = strings.CutSuffix(text, "\r")
	}
	h.lines = append(h.lines, l)
}

func isHunkLine(text string) bool {
	return text == "" || text[0] == kept || text[0] == removed || text[0] == added
}

// dropEmptyLines drops the lines at the end of a hunk that are wholly empty in the patch.
func (r *reader) dropEmptyLines(h *hunk) {
	for len(h.lines) > 0 && strings.TrimRight(r.lines[h.lines[len(h.lines)-1].number-1], "\r") == "" {
		h.lines = h.lines[:len(h.lines)-1]
	}
}

// dropBlankLines drops the blank kept lines at the end of a hunk, up to most of them.
func (h *hunk) dropBlankLines(most int) {
	_, trailing := h.context()
	for range min(most, trailing) {
		if strings.TrimSpace(h.lines[len(h.lines)-1].text) == "" {
			h.lines = h.lines[:len(h.lines)-1]
		}
	}
}
