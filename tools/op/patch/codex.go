package patch

import (
	"strings"
)

const beginCodex, endCodex = "*** Begin Patch", "*** End Patch"

func isCodexHeader(text string) bool {
	return strings.HasPrefix(text, "*** ") && strings.Contains(text, " File:")
}

// parseCodex reads the format of Codex's apply_patch. Its hunks have no numbers, but may name lines above them.
func (r *reader) parseCodex() (*Patch, error) {
	p := &Patch{}
	for !r.done() {
		number, header := r.number(), strings.TrimSpace(r.takeHeader())
		if header == endCodex && !r.skipTo(beginCodex) {
			if len(p.sections) == 0 {
				return nil, faultAt(number, "The patch names no file. Put `*** Update File: PATH` and its hunks before this line.")
			}
			return p, nil
		}
		if header == "" || header == beginCodex || header == endCodex {
			continue
		}
		verb, name, _ := strings.Cut(header, ":")
		name = strings.TrimSpace(name)
		s := &section{number: number, appends: true}
		switch verb {
		case "*** Add File":
			s.action, s.newName = create, name
		case "*** Delete File":
			s.action, s.oldName, s.anyText = remove, name, true
		case "*** Update File":
			s.oldName, s.newName = name, name
			if destination, ok := strings.CutPrefix(r.peek(0), "*** Move to:"); ok {
				s.action, s.newName = rename, strings.TrimSpace(destination)
				r.next++
			}
		default:
			return nil, strayLine(number, header)
		}
		r.takeCodexHunks(s)
		if err := s.check(); err != nil {
			return nil, err
		}
		p.sections = append(p.sections, s)
	}
	return nil, faultAt(len(r.lines), "The patch is cut short: `%s` is missing. Send all of it.", endCodex)
}

// skipTo moves on to a line, and reports whether there is one.
func (r *reader) skipTo(marker string) bool {
	for !r.done() && strings.TrimSpace(r.peek(0)) != marker {
		r.next++
	}
	return !r.done()
}

func (r *reader) takeCodexHunks(s *section) {
	for {
		h := &hunk{number: r.number()}
		for strings.HasPrefix(r.peek(0), "@@") {
			r.takeHeading(h)
		}
		for !r.done() && isHunkLine(r.peek(0)) {
			r.takeLine(h)
		}
		r.dropEmptyLines(h)
		h.atEnd = r.peek(0) == "*** End of File"
		if h.atEnd {
			r.next++
		}
		if r.number() == h.number {
			return
		}
		s.addHunk(h)
	}
}
