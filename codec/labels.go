package codec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var pagePrefixes = []string{"cp", "windows-", "win", "ms", "ibm", "dos-", "oem", "x-cp", "x-windows-", "x-mswin-", "x-ibm", ""}

func (c *Codec) labels() []string {
	labels := append([]string{c.name}, strings.Fields(c.aliases)...)
	if part, ok := strings.CutPrefix(c.name, "iso-8859-"); ok {
		labels = append(labels, "8859_"+part) // as Java spells it
	}
	if c.page != 0 {
		for _, prefix := range pagePrefixes {
			labels = append(labels, prefix+strconv.Itoa(c.page))
		}
	}
	return labels
}

var codecsByLabel = sync.OnceValue(func() map[string]*Codec {
	byLabel := map[string]*Codec{}
	for _, c := range codecs {
		for _, label := range c.labels() {
			byLabel[foldLabel(label)] = c
		}
	}
	return byLabel
})

func foldLabel(label string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(label))
}

// Lookup returns the codec for a label, ignoring case, "-" and "_". Its error
// says why a label is refused, or gives the nearest valid one.
func Lookup(label string) (*Codec, error) {
	folded := foldLabel(label)
	if c, ok := codecsByLabel()[folded]; ok {
		return c, nil
	}
	if reason := whyUnsupported(folded); reason != "" {
		return nil, fmt.Errorf("encoding %q is not supported: %s", label, reason)
	}
	if nearest := nearestLabel(folded); nearest != "" {
		return nil, fmt.Errorf("unknown encoding %q; the nearest valid name is %q", label, nearest)
	}
	return nil, fmt.Errorf("unknown encoding %q; valid names include %s", label, commonLabels)
}

// HasLabel reports whether [Lookup] gives c for a label.
func (c *Codec) HasLabel(label string) bool { return codecsByLabel()[foldLabel(label)] == c }

const commonLabels = "utf-8, gbk, big5, shift_jis, euc-jp, euc-kr, windows-1251, windows-1252 and cp437"

// ImpliesBOM reports whether a label means UTF-8 with a byte order mark.
func ImpliesBOM(label string) bool {
	return slices.ContainsFunc(strings.Fields(utf8WithBOM), func(withBOM string) bool {
		return foldLabel(withBOM) == foldLabel(label)
	})
}

func whyUnsupported(folded string) string {
	const convertFirst = "; convert such files to another encoding first"
	number := strings.TrimLeft(digitsOf(folded), "0")
	isPage := func(pages string) bool { return slices.Contains(strings.Fields(pages), number) }
	switch {
	case strings.Contains(folded, "iso2022"), isPage("50222 50225 50227 52936 65000"),
		slices.Contains([]string{"hz", "hzgb2312", "utf7"}, folded):
		return "of the stateful encodings there are only iso-2022-jp and cp50221" + convertFirst
	case strings.Contains(folded, "ebcdic"), isPage("290 420 424 870 875 930 933 935 937 939 1025 1026"):
		return "the EBCDIC pages are cp037, cp273, cp277, cp278, cp280, cp284, cp285, cp297, cp500, cp871, cp1047 " +
			"and cp1140 to cp1149; name one of those, or convert such files to another encoding first"
	case isPage("864 1125 1361"), slices.Contains([]string{"viscii", "iscii", "tscii", "johab", "euctw", "koi8t", "iso88599e"}, folded):
		return "there is no table for it, and no other stands in for it" + convertFirst
	case slices.Contains([]string{"ansi", "oem", "auto", "default", "system"}, folded):
		return "its meaning would differ from one machine to the next; name the code page, such as " + commonLabels
	}
	return ""
}

func digitsOf(label string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, label)
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

// nearestLabel returns the label that a typing mistake most likely meant, or "".
// It corrects no digit, and in a short label only swapped letters: the next
// number, or cp-gr for cp-ar, is another language's and decodes without error.
func nearestLabel(folded string) string {
	if len(folded) > 40 {
		return ""
	}
	limit := 1 + len(folded)/10
	matches := make([][]string, limit+1) // by distance
	for _, c := range codecs {
		for _, label := range c.labels() {
			label = foldLabel(label)
			if digitsOf(label) != digitsOf(folded) || len(folded) < 6 && !sameLetters(label, folded) {
				continue
			}
			if d := typingDistance(folded, label); d <= limit {
				matches[d] = append(matches[d], c.name)
			}
		}
	}
	for _, names := range matches {
		names = slices.Compact(names)
		if len(names) == 1 {
			return names[0]
		} else if len(names) > 1 {
			break
		}
	}
	return ""
}

// typingDistance counts insertions, deletions, changes and swaps of neighbours.
func typingDistance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
