package hazard

import (
	"bytes"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

const (
	cExtensions          = declared.CSources + " .ino .m .mm .cu"
	makeExtensions       = ".mk .mak makefile gnumakefile"
	pythonExtensions     = ".py .pyw"
	xmlExtensions        = ".xml .xsd .xsl .xslt .svg .wsdl .xaml .resx .csproj .vbproj .vcxproj"
	pageExtensions       = ".htm .html .shtml .jsp .asp .aspx"
	batchExtensions      = ".bat .cmd"
	powerShellExtensions = ".ps1 .psm1 .psd1"
	propertiesExtensions = ".properties"
	formExtensions       = ".dfm .fmx .xfm"

	// FixedFields are the sources of COBOL and Fortran, whose variables hold so many bytes of a string.
	FixedFields = ".cbl .cob .cpy .pco .f .for .ftn .f77 .f90"
)

var (
	blockComment = form{starts: "/", role: comment, length: between("/*", "*/")}
	slashComment = form{starts: "/", role: lineComment, length: toEndOfLine("//")}
	hashComment  = form{starts: "#", role: lineComment, length: toEndOfLine("#")}
	htmlComment  = form{starts: "<", role: comment, length: between("<!--", "-->")}
	shortStrings = form{starts: `"'`, role: quoted, length: shortString}
	plainStrings = form{starts: `"'`, role: quoted, length: matching(`"[^"\n]*"|'[^'\n]*'`)} // without escapes
)

var cSyntax = &syntax{
	extensions: cExtensions, reader: "a compiler that does not know the codepage, such as gcc or clang", byteEscape: `\%03o`,
	copes: (*subject).compilerKnowsCodepage,
	forms: []form{
		slashComment, blockComment,
		{starts: "#", role: inert, length: after(onlyIndent, disabledCode)},
		{starts: "#", role: inert, length: matching(`#[ \t]*include[ \t]*"[^"\n]*"`)},
		{starts: "#", role: inert, length: matching(`#[ \t]*(?:error|warning|pragma[ \t]+(?:mark|region))\b[^\n]*`)},
		{starts: "R", role: inert, length: rawString},
		{starts: "'", role: inert, length: after(`\b\d[\w'.]*`, matching(`'`))}, // 1'000
		shortStrings,
	},
}

var phpSyntax = &syntax{
	extensions: ".php .phtml", reader: "PHP", byteEscape: `\%03o`,
	copes: func(s *subject) bool {
		return s.buildHas(zendMultibyte()) || declaresEncoding().Match(s.bytes())
	},
	opening: &form{length: between("", "<?")},
	forms: []form{
		{starts: "?", role: inert, length: between("?>", "<?")},
		{starts: "/#", role: lineComment, length: phpLineComment},
		blockComment,
		{starts: "<", role: inert, length: hereDocument(`<<<[ \t]*'(\w+)'`)},
		{starts: "<", role: quoted, length: hereDocument(`<<<[ \t]*"?(\w+)`), escapes: `\$nrtvefx01234567`},
		{starts: `"`, role: quoted, length: longString, escapes: `"\$nrtvefx01234567`},
		{starts: "'", role: quoted, length: longString, escapes: `'\`},
	},
}

var perlSyntax = &syntax{
	extensions: ".pl .pm", reader: "Perl", byteEscape: `\%03o`,
	copes: func(s *subject) bool { return usesEncoding().Match(s.bytes()) },
	forms: []form{
		{starts: "$", role: inert, length: matching(`\$[#'"/]`)},
		hashComment,
		{starts: "=", role: comment, length: after(`^`, matching(`=[a-z](?s:.*?)(?:\n=cut|\z)`))},
		{starts: "_", role: inert, length: after(`^`, matching(`__(?:END|DATA)__(?s:.*)`))},
		{starts: "<", role: inert, length: hereDocument(`<<~? *'(\w+)'`)},
		{starts: "<", role: quoted, length: hereDocument(`<<~?(?: *")?(\w+)`)},
		{starts: "q", role: quoted, length: perlOperator(`qw?`, 1), escapes: `\/|!)]}`},
		{starts: "mq", role: quoted, length: perlOperator(`m|qq|qr`, 1)},
		{starts: "sty", role: quoted, length: perlOperator(`s|tr|y`, 2)},
		{starts: "/", role: quoted, length: after(`(?:^|[~(,!&|{;=]|\b(?:split|grep|if|unless|while|and|or|not))\s*`, shortString)},
		{starts: `"`, role: quoted, length: perlString},
		{starts: "'", role: quoted, length: perlString, escapes: `'\`},
	},
}

var (
	zendMultibyte    = lazy.Regexp(`(?im)^[^;#\n]*zend\.multibyte[\s="']+(?:on|1|true|yes)\b`)
	declaresEncoding = lazy.Regexp(`declare\s*\(\s*encoding\b`)
	usesEncoding     = lazy.Regexp(`(?m)^\s*use\s+(?:encoding|Filter::Encoding|Sjis|Big5|GBK|mb)\b`)
)

var batchSyntax = &syntax{extensions: batchExtensions, forms: []form{
	{starts: ":rR", role: lineComment, length: after(`(?:^|&)[ \t@]*`, matching(`(?:::|(?i:rem)\b)[^\n]*`))},
}}

// pageSyntax is for markup with scripts and styles in it.
var pageSyntax = &syntax{forms: []form{
	htmlComment,
	{starts: "<", role: comment, length: between("<%--", "--%>")},
	{starts: "/", role: comment, length: after(`^|[\s;{}>]`, blockComment.length)},
	{starts: "/", role: lineComment, length: after(`^|[\s;{}]`, matching(`//[^<\n]*`))},
	{starts: "'", role: lineComment, length: after(onlyIndent, matching(`'[^'<\n]*(?:\n|\z)`))}, // VBScript's
	{starts: "#", role: lineComment, length: after(onlyIndent, matching(`#[# ][^<\n]*`))},
}}

var xmlSyntax = &syntax{forms: []form{htmlComment}}

var syntaxes = []*syntax{
	cSyntax, phpSyntax, perlSyntax, batchSyntax,
	{extensions: ".lua", reader: "Lua", byteEscape: `\%03d`, copes: func(*subject) bool { return false }, forms: []form{
		{starts: "-", role: comment, length: between("--[[", "]]")},
		{starts: "[", role: inert, length: between("[[", "]]")},
		{starts: "-", role: lineComment, length: toEndOfLine("--")},
		shortStrings,
	}},
	{extensions: pythonExtensions + " .rb .po .pot", forms: []form{
		{starts: `"`, role: quoted, length: between(`"""`, `"""`)},
		{starts: "'", role: quoted, length: between("'''", "'''")},
		hashComment, shortStrings,
	}},
	{extensions: powerShellExtensions, forms: []form{
		{starts: "<", role: comment, length: between("<#", "#>")},
		{starts: "#", role: lineComment, length: after(`^|[\s;(){}]`, hashComment.length)},
		{starts: `@"'`, role: quoted, length: matching(`@"(?s:.*?)\n"@|@'(?s:.*?)\n'@|'[^']*'|"(?:` + "`(?s:.)|[^\"`])*\"")},
	}},
	{extensions: declared.ResourceScripts + " .java .css .scss .less", forms: []form{slashComment, blockComment, shortStrings}},
	{extensions: ".pas .pp .lpr .dpr", forms: []form{
		slashComment, plainStrings,
		{starts: "{", role: comment, length: between("{", "}")},
		{starts: "(", role: comment, length: between("(*", "*)")},
	}},
	{extensions: ".asm .s .a51", forms: []form{{starts: ";", role: lineComment, length: toEndOfLine(";")}, plainStrings}},
	{extensions: FixedFields, forms: []form{plainStrings}},
	{extensions: propertiesExtensions, forms: []form{{starts: "#!", role: lineComment, length: after(onlyIndent, toEndOfLine(""))}}},
}

// syntax returns the language that the file's name gives it, or nil.
func (s *subject) syntax() *syntax {
	if s.kind == ".m" && !objectiveC().Match(s.bytes()) { // MATLAB's and Mathematica's too
		return nil
	}
	for _, y := range syntaxes {
		if s.kind.In(y.extensions) {
			return y
		}
	}
	return nil
}

var (
	objectiveC  = lazy.Regexp(`(?m)^\s*(?:#\s*(?:import|include)|@(?:import|interface|implementation))\b`)
	ifZero      = lazy.Regexp(`\A#[ \t]*if[ \t]+0[ \t]*(?:/|\r?\n)`)
	rawOpener   = lazy.Regexp(`\AR"([^\s()\\"]{0,16})\(`)
	conditional = lazy.Regexp(`\A\s*#\s*(if|el|endif)`)
)

// disabledCode runs from #if 0 to its #else or #endif.
func disabledCode(text []byte, at int) (length int) {
	if !ifZero().Match(text[at:]) {
		return 0
	}
	depth := 0
	for line := range bytes.Lines(text[at:]) {
		switch match := conditional().FindSubmatch(line); {
		case match == nil:
		case string(match[1]) == "if":
			depth++
		case depth == 1:
			return length
		case string(match[1]) == "endif":
			depth--
		}
		length += len(line)
	}
	return length
}

func rawString(text []byte, at int) int {
	if !hasPrefix(text[at:], `R"`) {
		return 0
	}
	match := rawOpener().FindSubmatch(text[at:])
	if match == nil {
		return 0
	}
	return between(string(match[0]), ")"+string(match[1])+`"`)(text, at)
}

func phpLineComment(text []byte, at int) int {
	length := max(slashComment.length(text, at), hashComment.length(text, at))
	inCode, _, _ := bytes.Cut(text[at:at+length], []byte("?>"))
	return len(inCode)
}

var (
	startsTerm = after(`[=(,.>]\s*|\b(?:printf?|return|die|warn)\s*(?:[A-Z]+\s*)?`, wholeTerm)
	endsTerm   = matching(`\s*[;,.)]`)
)

// perlString spans lines only where it plainly is a string. Only perl can tell every quote in a pattern from
// one that opens a string, and a wrong guess would take the comments below for text.
func perlString(text []byte, at int) int {
	if length := shortString(text, at); length > 0 {
		return length
	}
	return startsTerm(text, at)
}

// wholeTerm is a string of any number of lines, if what follows shows that it ends there.
func wholeTerm(text []byte, at int) int {
	if length := longString(text, at); length > 0 && endsTerm(text, at+length) > 0 {
		return length
	}
	return 0
}

// perlOperator is a word such as qq or s, and then so many parts between delimiters.
func perlOperator(words string, parts int) lengthFunc {
	opener := matching(`(?:` + words + `)[/|!#({\[]`)
	return after(`^|[^\w$@%&>:-]`, func(text []byte, at int) int {
		end := at + opener(text, at) - 1
		if end < at {
			return 0
		}
		for part := range parts {
			if part > 0 && !strings.Contains(")]}", string(text[end-1])) {
				end-- // the delimiter between two parts belongs to both
			}
			if end == len(text) {
				return 0
			}
			length := delimited(text[end:], false)
			if length == 0 && text[at] == 'q' {
				length = wholeTerm(text, end)
			}
			if length == 0 {
				return 0
			}
			end += length
		}
		return end - at
	})
}
