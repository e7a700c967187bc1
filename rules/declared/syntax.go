package declared

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A syntax is one way to declare an encoding.
type syntax struct {
	kinds      string // or "" for all
	opening    string // a file of any kind but prose that starts so has this syntax too
	keyword    string // in every match
	expression *regexp.Regexp
	lines      int  // if set, it stands within so many lines
	switches   bool // it may stand anywhere, and holds from there until the next
	bomWins    bool
	alsoOutput bool // it names the encoding of what the page sends as well
	dialect    dialect
}

func (s *syntax) appliesTo(kind Kind, text []byte) bool {
	if s.kinds == "" || kind.In(s.kinds) {
		return true
	}
	start := bytes.TrimLeft(text[:min(len(text), 64)], " \t\r\n")
	return s.opening != "" && !kind.In(".md .markdown .txt") && bytes.HasPrefix(start, []byte(s.opening))
}

// labelAfter matches a prefix, and captures the label that follows.
func labelAfter(prefix string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + prefix + `[ \t]*["']?\.?([a-z0-9][\w-]*)`)
}

// captures returns what each match captured. A match without a capture, such as a comment, is passed over.
func captures(expression *regexp.Regexp, text []byte) (spans []codec.Span) {
	for _, match := range expression.FindAllSubmatchIndex(text, -1) {
		if i := slices.IndexFunc(match[2:], func(offset int) bool { return offset >= 0 }); i >= 0 {
			spans = append(spans, codec.Span{Start: match[2+i], End: match[3+i]})
		}
	}
	return spans
}

// syntaxes has first those that win when a file has two.
var syntaxes = sync.OnceValue(func() []*syntax {
	const jsp = ".jsp .jspf .jspx .tag"
	return []*syntax{
		{keyword: "encoding", lines: 4, expression: labelAfter(`\A\s*<\?xml\s[^>]*?\bencoding\s*=`)},
		{
			kinds: jsp, keyword: "pageencoding", bomWins: true, dialect: java,
			expression: labelAfter(`<%--(?s:.*?)--%>|<(?:%@\s*|jsp:directive\.)(?:page|tag)\b[^>]*?\bpageEncoding\s*=`),
		},
		{
			kinds: jsp, keyword: "charset", bomWins: true, alsoOutput: true, dialect: java,
			expression: labelAfter(`<%--(?s:.*?)--%>|<(?:%@\s*|jsp:directive\.)page\b[^>]*?\bcharset\s*=`),
		},
		{
			kinds: ".asp .asa", keyword: "codepage", dialect: number,
			expression: labelAfter(`<%\s*@[^>]*?\bcodepage\s*=`),
		},
		{
			kinds: ".htm .html .shtml .xhtml .hta .php .phtml .asp .jsp .tpl .vm .ftl", opening: "<",
			keyword: "charset", bomWins: true, dialect: browser, expression: labelAfter(`<!--(?s:.*?)-->|<meta\s[^>]*?\bcharset\s*=\\?`),
		},
		{
			kinds: ".css .scss .less", keyword: "charset", lines: 1, bomWins: true, dialect: browser,
			expression: labelAfter(`\A@charset`),
		},
		{
			kinds: ".po .pot", keyword: "charset", dialect: iconv,
			expression: labelAfter(`\n"Content-Type:[^\n]*charset=`),
		},
		{
			kinds: ".bat .cmd", keyword: "chcp", switches: true, dialect: number,
			expression: regexp.MustCompile(`(?i)\A[\s@]*(?:rem\b|::).*|(?:\A|[&(])[\s@]*` +
				`(?:>\s*nul\s+)?(?:\S*\\)?chcp(?:\.com)?"?(?:\s*\d?>\s*nul)?[ \t]+(\d+|[%!]\S+)`),
		},
		{
			kinds: ResourceScripts, keyword: "code_page", switches: true, bomWins: true, dialect: number,
			expression: labelAfter(`\A\s*#\s*pragma\s+code_page\s*\(`),
		},
		{
			kinds: ".pas .pp .lpr .dpr .inc", keyword: "codepage", dialect: freePascal,
			expression: labelAfter(`//[^\n]*|\{\$codepage[ \t]`),
		},
		{ // PEP 263, which Ruby follows too
			kinds: ".py .pyw .rb", opening: "#!", keyword: "coding", lines: 2, dialect: python,
			expression: labelAfter(`\A(?:[ \t]*(?:#[^\n]*)?\r?\n)??[ \t]*#[^\n]*?coding[:=]`),
		},
		{keyword: "coding", lines: 2, dialect: python, expression: labelAfter(`-\*-[^\n]*?\bcoding:`)},
	}
})
