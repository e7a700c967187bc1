package pattern

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

// On Unix a name can hold bytes that are not UTF-8. A pattern spells one as a marker, such as ⟦D6⟧.
// For matching, the marker and the byte both become a stand-in from the last private-use plane.
const firstStandIn = 0x10FF00

var marker = lazy.Regexp(`⟦[0-9A-F]{2}⟧`)

// readMarkers prepares a pattern for matching. U+FFFD, which is what other programs leave of such a
// byte, matches any.
func readMarkers(source string) string {
	if codec.IsASCII(source) {
		return source
	}
	return marker().ReplaceAllStringFunc(strings.ReplaceAll(source, string(utf8.RuneError), "?"), func(one string) string {
		b, _ := strconv.ParseUint(strings.Trim(one, "⟦⟧"), 16, 8)
		if b < utf8.RuneSelf {
			return escape(string(rune(b)))
		}
		return string(firstStandIn + rune(b))
	})
}

// withStandIns prepares a name for matching.
func withStandIns(name string) string {
	return replaceBadBytes(name, func(b byte) string { return string(firstStandIn + rune(b)) })
}

// withMarkers spells a name's bad bytes. What only looks like a marker has its first digit spelt as one.
func withMarkers(name string) string {
	name = marker().ReplaceAllStringFunc(name, func(one string) string {
		digits := strings.TrimPrefix(one, "⟦")
		return fmt.Sprintf("⟦⟦%02X⟧%s", digits[0], digits[1:])
	})
	return replaceBadBytes(name, func(b byte) string { return fmt.Sprintf("⟦%02X⟧", b) })
}

func replaceBadBytes(name string, replacement func(byte) string) string {
	if utf8.ValidString(name) {
		return name
	}
	var out strings.Builder
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		if r == utf8.RuneError && size == 1 {
			out.WriteString(replacement(name[0]))
		} else {
			out.WriteString(name[:size])
		}
		name = name[size:]
	}
	return out.String()
}
