package convert

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// The kinds of thing that need a person, in the order of the report.
const (
	unsureKind    = "unsure"
	settingKind   = "setting"
	hazardKind    = "hazard"
	dataKind      = "data"
	mentionKind   = "mention"
	backslashKind = "backslash"
	characterKind = "character"
	stringKind    = "string"
)

var reviewOrder = []string{unsureKind, settingKind, hazardKind, dataKind, mentionKind, backslashKind, characterKind, stringKind}

// dataExtensions are those of files that a program reads as it runs, by rules of its own.
const dataExtensions = ".ini .cfg .conf .csv .tsv .dat .sql .lng .lang .properties .json"

// review finds what a converted file's bytes mean beyond its text.
func (c *conversion) review(t *tree, file *project.File, next *recoded, hazards []hazard.Hazard) {
	for _, h := range hazards {
		advice := fmt.Sprintf("Hazards of the kind %s, which `codepage-bridge check --hazards` explains", h.Kind)
		c.report.ask(hazardKind, advice, places(file.Name, h.Lines)...)
	}
	from, kind := file.Format.Codec, declared.KindOf(file.Rule.Path)
	if from == c.To {
		return
	}
	c.reviewMentions(t, file, next.text, from)
	if file.Format.BOM || bytes.Equal(file.Data, next.data) || codec.IsASCII(next.text) {
		return
	}
	if file.Rule.Unsure && from.Legacy() {
		const advice = "Files whose old encoding init was unsure of. Read them; if the text is wrong, undo and correct their rules"
		c.report.ask(unsureKind, advice, Place{Path: file.Name})
	}
	switch {
	case kind.In(dataExtensions) && hasTextOutsideComments(next.text, "#;"):
		c.report.ask(dataKind, "Data files. Whatever reads them has to read "+c.To.Name(), Place{Path: file.Name})
	case kind == ".asp" && !next.format.BOM && !slices.ContainsFunc(next.declared, isCodepageNumber):
		const advice = "Pages that IIS reads in the system's codepage. Start those that are not included with `<%%@ CODEPAGE=%d %%>`"
		c.report.ask(settingKind, fmt.Sprintf(advice, c.To.CodePage()), Place{Path: file.Name})
	case !next.format.BOM && next.declared == nil && isPage(kind, next.text):
		advice := "Pages that declare no encoding, so the server or the browser chooses one. Have them declare " + c.To.Name()
		c.report.ask(settingKind, advice, Place{Path: file.Name})
	case kind == ".pas" && t.compiler(file) == declared.Delphi && !t.settings.Uses(declared.Delphi):
		const advice = "No project file shows the version of Delphi. Undo this if it is from before 2009, as that needs the codepage"
		c.report.ask(settingKind, advice, Place{Path: file.Name})
	case kind == ".java" && !t.hasOption(file, declared.Javac):
		advice := fmt.Sprintf("No build file tells javac the encoding of these. Pass it `-encoding %s`", declared.JavaLabel(c.To))
		c.report.ask(settingKind, advice, Place{Path: file.Name})
	}
	if advice := c.literalAdvice(t, file, next); advice != "" {
		c.reviewLiterals(file, t.language(file), advice)
	}
}

func isCodepageNumber(v declared.Value) bool { return !codec.IsLetter(v.Label[0]) }

// isPage leaves out the parts of pages, which have no <html>.
func isPage(kind declared.Kind, text []byte) bool {
	return kind.In(".htm .html .shtml .hta .asp .jsp") && bytes.Contains(bytes.ToLower(text), []byte("<html"))
}

// reviewOthers looks for the old encodings in the files that needed no conversion or could take none, such as a build script.
func (c *conversion) reviewOthers(ctx context.Context, t *tree) {
	var from []*codec.Codec
	for old := range c.report.from {
		if old != c.To {
			from = append(from, old)
		}
	}
	for _, f := range t.files {
		if from == nil || f.fate == converted || f.fate == ignored || f.fate == denied || c.askedDir(f.Real) == "" || ctx.Err() != nil {
			continue
		}
		file, err := open(ctx, c.store, f.Real)
		if err == nil && (f.fate == left || file.Format.Codec == c.To) {
			c.reviewMentions(t, file, writtenText(file), from...)
		}
	}
}

func (c *conversion) reviewMentions(t *tree, file *project.File, text []byte, from ...*codec.Codec) {
	const advice = "Code that names the old encoding. Change it where it means a converted file or the program's own text, " +
		"and keep it for a database or a peer"
	kind := declared.KindOf(file.Rule.Path)
	if kind.In(".txt .md") {
		return
	}
	if slices.ContainsFunc(from, func(old *codec.Codec) bool { return old.Name() == "windows-1252" }) {
		latin1, _ := codec.Lookup("iso-8859-1") // which browsers and MySQL take for it
		from = append(slices.Clip(from), latin1)
	}
	lines := mentions(text, from, kind.In(".xml .config"))
	if source := t.sources[file.Real]; source != nil {
		lines = slices.DeleteFunc(lines, func(line int) bool { return slices.Contains(source.lines, line) })
	}
	c.report.ask(mentionKind, advice, places(file.Name, lines)...)
}

// phpEncodings are those that mbstring has, as iconv names them.
var phpEncodings = lazy.Regexp(`^(GB|EUC-|ISO-8859-|KOI8-|CP(850|866|932|949|950)$|WINDOWS-125[124]$)`)

// literalAdvice says how to keep the bytes that a program sees in a file's literals. It is "" if they stay as they are.
func (c *conversion) literalAdvice(t *tree, file *project.File, next *recoded) string {
	const noFlag = "No flag keeps them: check where they are printed, counted, cut or compared"
	old, now := declared.IconvLabel(file.Format.Codec), declared.IconvLabel(c.To)
	switch kind := t.language(file); {
	case kind.In(declared.CSources) && t.settings.Uses(declared.Firmware):
		return noFlag
	case kind.In(declared.CSources) && needsBOM(t, file) && !next.format.BOM:
		return "MSVC keeps them with `/source-charset:" + c.To.Name() + "`"
	case kind.In(declared.CSources + " .m .mm .cu .ino"):
		return c.cLiteralAdvice(t, file)
	case kind.In(".php .phtml") && phpEncodings().MatchString(old):
		return fmt.Sprintf("PHP keeps them with mbstring and `zend.multibyte=1 zend.script_encoding=%s internal_encoding=%s`", now, old)
	case kind.In(".pas .pp .lpr .dpr"):
		if t.compiler(file) == declared.Delphi && next.format.BOM {
			return ""
		}
		return noFlag
	case kind.In(".php .phtml .pl .pm .lua .rb .asm .s .a51 " + hazard.FixedFields), kind == ".py" && hazard.IsPython2(next.text):
		return noFlag
	}
	return ""
}

// systemPages are those that Windows can run in, and that MSVC then gives a program's strings by itself.
var systemPages = []int{874, 932, 936, 949, 950, 1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258}

func (c *conversion) cLiteralAdvice(t *tree, file *project.File) string {
	page, old := file.Format.Codec.CodePage(), declared.IconvLabel(file.Format.Codec)
	if old == "EUC-JP" { // under which name iconv has other characters for ～－∥￠￡￢, and which Windows has under another number
		page, old = 20932, "EUC-JP-MS"
	}
	flags := "-fexec-charset=" + old
	if c.To != codec.UTF8() {
		flags = "-finput-charset=" + declared.IconvLabel(c.To) + " " + flags
	}
	switch msvc := t.settings.Uses(declared.MSVC); {
	case t.hasOption(file, declared.GCC):
		return ""
	case !msvc:
		return "gcc keeps them with `" + flags + "`"
	case !slices.Contains(systemPages, page):
		return fmt.Sprintf("MSVC keeps them with `/execution-charset:.%d`, and gcc with `%s`", page, flags)
	case t.settings.Uses(declared.GCC):
		return "MSVC keeps them by itself, and gcc with `" + flags + "`"
	}
	return ""
}

func (c *conversion) reviewLiterals(file *project.File, language declared.Kind, advice string) {
	var strs, characters, cured []int
	for _, literal := range hazard.Literals(language, file.Text()) {
		if literal.Character {
			characters = append(characters, literal.Line)
		} else {
			strs = append(strs, literal.Line)
		}
		if literal.Cured {
			cured = append(cured, literal.Line)
		}
	}
	const extraBackslash = "Strings with an extra backslash after a character that ended in the byte 0x5C. Remove it"
	c.report.ask(backslashKind, extraBackslash, places(file.Name, cured)...)
	c.report.ask(characterKind, "Character constants that have other bytes now. "+advice, places(file.Name, characters)...)
	c.report.ask(stringKind, "Strings that have other bytes now. "+advice, places(file.Name, strs)...)
}

func places(name string, lines []int) (all []Place) {
	for _, line := range slices.Compact(lines) {
		all = append(all, Place{name, line})
	}
	return all
}

// outputOptions are those of builds that rightly keep the old encoding.
const outputOptions = "outputencoding docencoding exec-charset"

// mentions returns the lines on which a value names one of some encodings, as in getBytes("GBK"), charset=gbk, SET NAMES gbk
// or CodePage = 936.
func mentions(text []byte, of []*codec.Codec, isXML bool) (lines []int) {
	line := 1
	for i, b := range text {
		if b == '\n' {
			line++
		}
		opensValue := b == '"' || b == '\'' || b == '=' || b == '(' || b == '>' && isXML
		if !opensValue && (b != ' ' || !endsIn(text[:i], "= : names coding charset")) {
			continue
		}
		word := text[i+1 : min(len(text), i+24)]
		if end := bytes.IndexFunc(word, isNotInLabel); end >= 0 {
			word = word[:end]
		}
		before := bytes.TrimRight(text[:i], ` ="'`)
		isLabel := b != '(' && looksLikeLabel(word) || endsIn(before, "codepage code_page encoding")
		isNamed := func(c *codec.Codec) bool { return c.HasLabel(string(word)) }
		if isLabel && !endsIn(before, outputOptions) && slices.ContainsFunc(of, isNamed) {
			lines = append(lines, line)
		}
	}
	return lines
}

func endsIn(text []byte, keywords string) bool {
	for keyword := range strings.FieldsSeq(keywords) {
		if bytes.EqualFold(text[max(0, len(text)-len(keyword)):], []byte(keyword)) {
			return true
		}
	}
	return false
}

func isNotInLabel(r rune) bool {
	return r >= 0x80 || !codec.IsLetter(byte(r)) && (r < '0' || r > '9') && r != '-' && r != '_'
}

// looksLikeLabel leaves out the labels that are also numbers or ordinary words, such as 936 and korean.
func looksLikeLabel(word []byte) bool {
	if len(word) < 3 || !codec.IsLetter(word[0]) {
		return false
	}
	return bytes.ContainsAny(word, "0123456789-_") ||
		len(word) <= len("euckr") && !slices.Contains([]string{"greek", "mac", "jis"}, strings.ToLower(string(word)))
}
