package decode

import "bytes"

// An origin is the file that a line has to do with, if any.
type origin struct {
	file      *ruledPath
	tie       tie
	textStart int  // of the file's text, after a path or a diff's sign
	side      side // of a diff
}

// A side is the lines of one hunk that have one sign. They are all from one version of the file.
type side struct {
	hunk int
	sign byte
}

// A tie is how closely a line belongs to its file.
type tie int

const (
	nearby  tie = iota // it is printed next to the file's name, which is only a hint
	located            // it is the file's text or a message about it, or holds both
	inHunk             // it is the file's text
)

const (
	maxLocation = 512 // bytes at the start of a line that may hold a path
	maxAttempts = 4   // paths to try for one line
)

// located finds the file of a line from grep or a compiler: by the path that starts it or, for a
// line of source under a message, by the path that starts the message.
func (d *lineDecoder) located(line, before []byte) origin {
	if !hasGutter(line) {
		if found := d.startsWithPath(line); found.file != nil {
			return found
		}
		_, previous := lastLine(before)
		return origin{file: d.startsWithPath(previous).file} // clang and javac print the source bare
	}
	for len(before) > 0 {
		before, line = lastLine(before)
		if !hasGutter(line) {
			found := d.startsWithPath(line)
			return origin{file: found.file, tie: found.tie}
		}
	}
	return origin{}
}

// hasGutter recognises the likes of "   12 | int x;" and "      |     ^".
func hasGutter(line []byte) bool {
	rest := bytes.TrimLeft(withoutColours(line[:min(len(line), 48)]), " +0123456789")
	return len(line) > 0 && line[0] != '|' && (bytes.HasPrefix(rest, []byte("| ")) || bytes.HasPrefix(rest, []byte("|\t")))
}

// startsWithPath recognises path:12:, path-12-, path(12), path:text and REVISION:path:12:.
func (d *lineDecoder) startsWithPath(line []byte) (found origin) {
	head := line[:min(len(line), maxLocation)]
	start, attempts := 0, 0
	for end := 1; end < len(head) && attempts < maxAttempts; end++ {
		mark := head[end]
		if mark != ':' && mark != '(' && mark != '-' {
			continue
		}
		next := skipColours(head, end+1)
		numbered := next < len(head) && '0' <= head[next] && head[next] <= '9'
		if mark != ':' && !numbered {
			continue
		}
		path := pathIn(head[start:end])
		if !numbered && bytes.IndexByte(path, '.') < 0 {
			if len(path) > 1 { // a revision or a program's name, but not a drive
				start = end + 1
			}
			continue
		}
		attempts++
		file := d.project.namedFile(string(path))
		if file == nil {
			continue
		}
		if file.exists {
			// Microsoft's compilers print in the console's page, whatever the file is in.
			if mark == '(' && len(d.project.systemPages) > 0 {
				return origin{file: file, textStart: end}
			}
			return origin{file: file, tie: located, textStart: afterLineNumber(head, end+1)}
		}
		if mark == ':' && !numbered {
			start = end + 1
		} else if found.file == nil && mark != '-' {
			found = origin{file: file, textStart: end} // from another directory; its extension says something
		}
	}
	return found
}

// pathIn drops what build tools put before a path: indentation, "1>", "[ERROR] ".
func pathIn(text []byte) []byte {
	text = bytes.TrimLeft(withoutColours(text), " \t")
	if at := bytes.IndexByte(text, '>'); at >= 0 {
		text = text[at+1:]
	} else if _, rest, ok := bytes.Cut(text, []byte("] ")); ok && text[0] == '[' {
		text = rest
	}
	return bytes.TrimLeft(text, " ")
}

// afterLineNumber returns the offset after "12:" or "12-" at an offset, or that offset.
func afterLineNumber(line []byte, from int) int {
	at := skipColours(line, from)
	digits := at
	for at < len(line) && '0' <= line[at] && line[at] <= '9' {
		at++
	}
	if end := skipColours(line, at); at > digits && end < len(line) && (line[end] == ':' || line[end] == '-') {
		return end + 1
	}
	return from
}
