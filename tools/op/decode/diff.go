package decode

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"strings"
)

// A diffState follows unified diffs, such as git, svn, hg and diff -u print.
type diffState struct {
	oldPath, newPath string
	oldLeft, newLeft int // lines to come in the hunk
	hunks            int // seen so far
}

func (s *diffState) inHunk() bool { return s.oldLeft > 0 || s.newLeft > 0 }

// step moves past a line. If it holds a file's text, step returns the path and where the text starts.
func (s *diffState) step(line, before []byte) (path string, textStart int) {
	at := skipColours(line, 0)
	if at == len(line) {
		return "", 0
	}
	if s.inHunk() {
		switch line[at] {
		case '-':
			s.oldLeft--
			return s.oldPath, at + 1
		case '+':
			s.newLeft--
			return s.newPath, at + 1
		case ' ', '\n', '\r': // some tools leave out the space of an empty line
			s.oldLeft, s.newLeft = s.oldLeft-1, s.newLeft-1
			return s.newPath, at + 1
		case '\\': // No newline at end of file
			return "", 0
		}
		s.oldLeft, s.newLeft = 0, 0
	}
	switch {
	case bytes.HasPrefix(line[at:], []byte("+++ ")):
		_, previous := lastLine(before)
		newPath, oldPath := headerPath(line, "+++ "), headerPath(previous, "--- ")
		s.newPath, s.oldPath = cmp.Or(newPath, oldPath), cmp.Or(oldPath, newPath)
	case bytes.HasPrefix(line[at:], []byte("@@")) && s.newPath != "":
		if s.startHunk(string(withoutColours(line[:min(len(line), 128)]))) {
			return s.newPath, 0 // the header ends with a line of the file
		}
	}
	return "", 0
}

func (s *diffState) startHunk(header string) bool {
	s.hunks++
	if strings.HasPrefix(header, "@@@") { // a merge, which ends with the first line of another kind
		s.oldLeft, s.newLeft = math.MaxInt, math.MaxInt
		return true
	}
	fields := strings.SplitN(header, " ", 4)
	if len(fields) < 4 || !strings.HasPrefix(fields[1], "-") || !strings.HasPrefix(fields[2], "+") {
		return false
	}
	s.oldLeft, s.newLeft = lineCount(fields[1]), lineCount(fields[2])
	return true
}

// lineCount reads the 3 of "-12,3".
func lineCount(lines string) int {
	_, digits, found := strings.Cut(lines, ",")
	if !found {
		return 1
	}
	count, _ := strconv.Atoi(digits) // a hunk of no lines if it is no number
	return count
}

// headerPath returns the path in a line that starts with marker, or "".
func headerPath(line []byte, marker string) string {
	path, ok := strings.CutPrefix(string(withoutColours(line[:min(len(line), lookback)])), marker)
	path, _, _ = strings.Cut(strings.TrimRight(path, "\r\n"), "\t")
	if !ok || path == "/dev/null" {
		return ""
	}
	if unquoted, err := strconv.Unquote(path); err == nil {
		return unquoted
	}
	return path
}
