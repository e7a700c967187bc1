package report

import (
	"encoding/hex"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

// A name that is not UTF-8, or holds a control character, is listed in quotes with Go's escapes:
// "src/\xd6\xd0.c". In a rule, each such byte is a marker: src/⟦D6⟧⟦D0⟧.c. This file reads both back.

// FromOneLine returns the path that [OneLine] spelt, or else given itself. The quoted part may have
// directories before it and names after it. Where \ is no separator, the quotes may be left out.
func FromOneLine(given string) string {
	if first, last := strings.Index(given, `"`), strings.LastIndex(given, `"`); first < last {
		if inner, err := strconv.Unquote(given[first : last+1]); err == nil && OneLine(inner) != inner {
			return given[:first] + inner + given[last+1:]
		}
	}
	if runtime.GOOS != "windows" && strings.Contains(given, `\x`) {
		if path, err := strconv.Unquote(`"` + given + `"`); err == nil && !utf8.ValidString(path) {
			return path
		}
	}
	if path := FromMarkers(given); !utf8.ValidString(path) {
		return path
	}
	return given
}

var marker = lazy.Regexp(`⟦[0-9A-F]{2}⟧`)

// FromMarkers puts the bytes in the place of markers such as ⟦D6⟧.
func FromMarkers(text string) string {
	return marker().ReplaceAllStringFunc(text, func(one string) string {
		b, _ := hex.DecodeString(strings.Trim(one, "⟦⟧"))
		return string(b)
	})
}

// AsPattern turns the listed spelling of a name that is not UTF-8, which may have wildcards, into a
// pattern. Any other pattern stays as it is.
func AsPattern(given string) string {
	path := FromOneLine(given)
	if utf8.ValidString(path) {
		return given
	}
	var pattern strings.Builder
	for at, r := range path {
		// The second byte of a character can be one that has a meaning in a pattern.
		isTrail := at > 0 && path[at-1] >= utf8.RuneSelf && strings.ContainsRune(`\[]{}`, r)
		if isTrail || r == utf8.RuneError && !strings.HasPrefix(path[at:], string(r)) {
			fmt.Fprintf(&pattern, "⟦%02X⟧", path[at])
		} else {
			pattern.WriteRune(r)
		}
	}
	return pattern.String()
}
