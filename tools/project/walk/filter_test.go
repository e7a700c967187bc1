package walk

import (
	"strings"
	"testing"
)

func TestSplitGlobs(t *testing.T) {
	for list, want := range map[string]string{
		"*.c, *.h !old/":        "*.c|*.h|!old/",
		" *.c,*.{h, hpp} ":      "*.c|*.{h, hpp}",
		"!old *.c":              "!old|*.c",
		"src/** lib/*.c":        "src/**|lib/*.c",
		"foo* bar*":             "foo*|bar*",
		"**/a.c **/b.c":         "**/a.c|**/b.c",
		"*.c, Makefile":         "*.c|Makefile",
		"Makefile,*.c":          "Makefile|*.c",
		"My Forms/*.pas, *.dfm": "My Forms/*.pas|*.dfm",
		"**/My Forms/*.pas":     "",
		"!**/My Forms/**":       "",
		"!My Forms/*.pas":       "",
		"**/v1.0 beta/*.c":      "",
		"**/Acme, Inc/*.c":      "",
		"**/Report *.txt":       "",
		"*Copy of*.c":           "",
		"* - Copy.*":            "",
		`*.old\ *`:              "",
		"*.c,v":                 "",
		" ":                     "",
	} {
		if want == "" {
			want = list
		}
		if got := strings.Join(splitGlobs(list), "|"); got != want {
			t.Errorf("%q: got %q, want %q", list, got, want)
		}
	}
}
