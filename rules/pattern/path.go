package pattern

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A Path is a relative path, folded and split once for [Pattern.MatchPath].
type Path struct {
	names []string
	ends  endSet
}

// An endSet is a Bloom filter of how names end. A pattern that needs an end
// which the path lacks is dismissed in one step, as most are.
type endSet uint64

// endOf hashes the last two bytes of a name, or of a suffix that long.
func endOf(name string) endSet {
	if n := len(name); n >= 2 {
		return 1 << ((name[n-2]*7 + name[n-1]) % 64)
	}
	return 0
}

// NewPath prepares rel, which has forward slashes. The root is "" or ".",
// and no pattern matches it.
func NewPath(rel string) Path {
	if rel == "" || rel == "." {
		return Path{}
	}
	path := Path{names: strings.Split(fold(rel), "/")}
	for _, name := range path.names {
		path.ends |= endOf(name)
	}
	return path
}

// fold gives one spelling to names that differ only in letter case, normal
// form or kind of space. The result is composed, so that ? matches é on every
// file system.
func fold(s string) string {
	if codec.IsASCII(s) {
		return strings.ToLower(s)
	}
	return norm.NFC.String(strings.Map(foldRune, norm.NFD.String(withStandIns(s))))
}

// foldRune goes through upper case to unite letters such as σ and ς. Spaces are
// united because nobody can see which kind an editor or input method put.
func foldRune(r rune) rune {
	if r >= utf8.RuneSelf && unicode.Is(unicode.Zs, r) {
		return ' '
	}
	return unicode.ToLower(unicode.ToUpper(r))
}
