package declared

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A syntax is one way to declare an encoding.
type syntax struct {
	extensions []string
	opening    string // a file of any kind but prose that starts so has this syntax too
	keyword    string // in every match
	expression *regexp.Regexp
	lines      int  // if set, it stands within so many lines
	switches   bool // it may stand anywhere, and holds from there until the next
	bomWins    bool
	forBrowser bool
}

func (s *syntax) appliesTo(extension string, text []byte) bool {
	if s.extensions == nil || slices.Contains(s.extensions, extension) {
		return true
	}
	isProse := extension == ".md" || extension == ".markdown" || extension == ".txt"
	return s.opening != "" && !isProse && bytes.HasPrefix(bytes.TrimLeft(text[:min(len(text), 64)], " \t\r\n"), []byte(s.opening))
}

// labelAfter matches a prefix, and captures the label that follows.
func labelAfter(prefix string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + prefix + `[ \t]*["']?\.?([a-z0-9][\w-]*)`)
}

// syntaxes has first those that win when a file has two.
var syntaxes = sync.OnceValue(func() []*syntax {
	jsp := strings.Fields(".jsp .jspf .jspx .tag")
	return []*syntax{
		{keyword: "encoding", lines: 4, expression: labelAfter(`\A\s*<\?xml\s[^>]*?\bencoding\s*=`)},
		{extensions: jsp, keyword: "pageencoding", bomWins: true, expression: labelAfter(`<%--(?s:.*?)--%>|<%@\s*(?:page|tag)\b[^>]*?\bpageEncoding\s*=`)},
		{extensions: jsp, keyword: "charset", bomWins: true, expression: labelAfter(`<%--(?s:.*?)--%>|<%@\s*page\b[^>]*?\bcharset\s*=`)},
		{extensions: strings.Fields(".asp .asa"), keyword: "codepage", expression: labelAfter(`<%\s*@[^>]*?\bcodepage\s*=`)},
		{
			extensions: strings.Fields(".htm .html .shtml .xhtml .hta .php .phtml .asp .jsp .tpl .vm .ftl"), opening: "<",
			keyword: "charset", bomWins: true, forBrowser: true, expression: labelAfter(`<!--(?s:.*?)-->|<meta\s[^>]*?\bcharset\s*=`),
		},
		{extensions: strings.Fields(".css .scss .less"), keyword: "charset", lines: 1, bomWins: true, forBrowser: true, expression: labelAfter(`\A@charset`)},
		{extensions: strings.Fields(".po .pot"), keyword: "charset", expression: labelAfter(`\n"Content-Type:[^\n]*charset=`)},
		{extensions: strings.Fields(".bat .cmd"), keyword: "chcp", switches: true, expression: labelAfter(`\A[\s@]*(?:echo off\s*&+[\s@]*|>\s*nul\s+)?chcp(?:\.com)?[ \t]`)},
		{extensions: strings.Fields(".rc .rc2 .rci .dlg"), keyword: "code_page", switches: true, bomWins: true, expression: labelAfter(`\A\s*#\s*pragma\s+code_page\s*\(`)},
		// PEP 263, which Ruby follows too.
		{extensions: strings.Fields(".py .pyw .rb"), opening: "#!", keyword: "coding", lines: 2, expression: labelAfter(`\A(?:[ \t]*(?:#[^\n]*)?\r?\n)?[ \t]*#[^\n]*?coding[:=]`)},
		{keyword: "coding", lines: 2, expression: labelAfter(`-\*-[^\n]*?\bcoding:`)},
	}
})

var mention = sync.OnceValue(func() *syntax {
	return &syntax{keyword: "c", expression: labelAfter(`(?:charset|coding|code_?page)\s*[=:(]`)}
})
