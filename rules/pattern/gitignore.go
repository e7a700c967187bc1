package pattern

import (
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A Gitignore is one .gitignore file in git's own dialect: \ escapes, braces
// are plain text, case matters, and ? matches one byte. It is safe for
// concurrent use.
type Gitignore struct{ lines []ignoreLine }

type ignoreLine struct {
	sequence
	negated bool
}

// ParseGitignore reads a .gitignore file. As in git, a malformed line matches
// nothing. So does one over 4 KiB, which is longer than a path.
func ParseGitignore(data []byte) *Gitignore {
	g := &Gitignore{}
	for line := range strings.SplitSeq(strings.TrimPrefix(string(data), "\uFEFF"), "\n") {
		line, _, _ = strings.Cut(strings.TrimSuffix(line, "\r"), "\x00")
		if parsed, ok := parseIgnoreLine(trimUnescapedSpaces(line)); ok {
			g.lines = append(g.lines, parsed)
		}
	}
	return g
}

// Match judges rel, which is relative to the directory of the file. It looks
// at the entry itself: the caller does not descend into an ignored directory.
// If no line matches, decided is false and a .gitignore further up has its say.
func (g *Gitignore) Match(rel string, isDir bool) (ignored, decided bool) {
	names := make([]string, 0, 16)
	var ends endSet
	for name := range strings.SplitSeq(bytesAsRunes(rel), "/") {
		names, ends = append(names, name), ends|endOf(name)
	}
	for i := len(g.lines) - 1; i >= 0; i-- {
		if line := &g.lines[i]; line.ends&^ends == 0 && line.matches(names, isDir) {
			return !line.negated, true
		}
	}
	return false, false
}

func parseIgnoreLine(line string) (ignoreLine, bool) {
	source, negated := strings.CutPrefix(line, "!")
	if source == "" || line[0] == '#' || len(source) > maxBytes {
		return ignoreLine{}, false
	}
	tokens, ok := scanGit([]rune(bytesAsRunes(source)))
	if !ok {
		return ignoreLine{}, false
	}
	parts, anchored, dirOnly := splitSegments(tokens)
	// For git, even a slash inside a class anchors.
	anchored = anchored || strings.Contains(source[:len(source)-1], "/")
	q, err := newSequence(parts, anchored, dirOnly)
	return ignoreLine{q, negated}, err == nil
}

func scanGit(rest []rune) (tokens []token, ok bool) {
	if slices.Equal(rest[:min(2, len(rest))], []rune(`\/`)) {
		return nil, false // git strips only a bare leading slash, and no path has one
	}
	for len(rest) > 0 {
		t, size := token{char: rest[0]}, 1
		switch rest[0] {
		case '*':
			t.kind = star
		case '?':
			t.kind = anyChar
		case '\\':
			if len(rest) == 1 || len(rest) == 2 && rest[1] == '/' {
				return nil, false
			}
			t.char, size = rest[1], 2
		case '[':
			var err error
			if t.class, size, err = scanClass(rest, true); err != nil {
				return nil, false
			}
			t.kind = inClass
		}
		if t.char == '/' {
			t.kind = separator
		}
		tokens, rest = append(tokens, t), rest[size:]
	}
	return tokens, true
}

func trimUnescapedSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && len(trimmed) < len(line) {
		return line[:len(trimmed)+1]
	}
	return trimmed
}

// bytesAsRunes makes a character of each byte, because git matches bytes and
// gobwas/glob matches characters.
func bytesAsRunes(s string) string {
	if codec.IsASCII(s) {
		return s
	}
	runes := make([]rune, len(s))
	for i := range runes {
		runes[i] = rune(s[i])
	}
	return string(runes)
}
