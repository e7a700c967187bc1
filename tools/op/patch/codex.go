package patch

import (
	"strings"
)

const beginCodex, endCodex = "*** Begin Patch", "*** End Patch"

func isCodexHeader(text string) bool {
	return strings.HasPrefix(text, "*** ") && strings.Contains(text, " File:")
}

func (r *reader) atCodex() bool {
	return strings.TrimSpace(r.peek(0)) == beginCodex || isCodexHeader(r.peek(0))
}

// parseCodex reads the format of Codex's apply_patch. Its hunks have no numbers, but may name lines above them.
func (r *reader) parseCodex() (*Patch, error) {
	p := &Patch{}
	for !r.done() {
		number, header := r.number(), strings.TrimSpace(r.takeHeader())
		if header == endCodex {
			r.skipToPatch()
			switch {
			case !r.done() && !r.atCodex():
				return nil, mixesFormats(r.number())
			case r.done() && len(p.sections) == 0:
				return nil, faultAt(number, "The patch names no file. Put `*** Update File: PATH` and its hunks before this line.")
			case r.done():
				return p, nil
			}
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

func mixesFormats(number int) error {
	return faultAt(number, "The patch goes on in another format here. Write all of it as a unified diff, or all in Codex's format.")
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
