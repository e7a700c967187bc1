package convert

import (
	"bytes"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// A reader is a program that does not take every encoding for its kind of file.
type reader struct {
	extensions string
	applies    func(*tree, *project.File) bool // if set, which files with those extensions it reads
	limit      string                          // why its files cannot be converted; if empty, they need a BOM as UTF-8
}

const (
	pascalExtensions = ".pas .dpr .dpk .inc .dfm"
	gitLimit         = "git reads its own files as UTF-8" // all other limits are to a codepage
)

// readers has first those that win.
var readers = []reader{
	{".gitignore .gitattributes .gitmodules", nil, gitLimit},
	{".bat .cmd", nil, "cmd.exe reads batch files in the console's codepage"},
	{".vbs .reg", nil, "Windows Script Host and Regedit do not read UTF-8"},
	{".hhc .hhk .hhp", nil, "the HTML Help compiler reads only the project's codepage"},
	{".prw .prx .tlpp .ch .aph .apw", nil, "the AdvPL compiler reads only its codepage"},
	{".prg .spr .mpr", nil, "FoxPro, Clipper, dBase and AdvPL read only their codepage"},
	{".bas .cls .frm .ctl .dsr .pag .dob .vbp .vbg", isVisualBasic6, "VB6 and VBA read only the system's codepage"},
	{".dsp .dsw", nil, "Visual C++ 6 reads only the system's codepage"},
	{declared.CSources, builtBy(declared.NoUTF8), "C++Builder 6 and Visual C++ 6 read only the system's codepage"},
	{pascalExtensions + " .dof .cfg", builtBy(declared.NoUTF8), "Delphi before 2009 keeps its text in the system's codepage"},
	{declared.ResourceScripts, isScriptWithoutItsPage, "a resource script first needs one `#pragma code_page`, for its present encoding"},
	{declared.CSources, hasTextForSuchAScript, "a resource script that includes them first needs one `#pragma code_page`"},
	{".ini .inf", inWindowsProgram, "Windows' own functions do not read .ini files as UTF-8"},
	{".idl .odl", inWindowsProgram, "MIDL reads them in the system's codepage"},
	{".asm .s .a51 .inc", assemblesText, "an assembler would put other bytes, and more of them, in place of their strings"},
	{".properties", needsItsProperties, "Java's Properties.load does not read UTF-8"},
	{extensions: declared.CSources, applies: needsBOM},
	{extensions: pascalExtensions, applies: needsBOM},
	{extensions: ".ps1 .psm1 .psd1"},
	{extensions: ".iss .isl .nsi .nsh"},
	{extensions: ".mq4 .mq5 .mqh"},
	{extensions: ".aspx .ascx .master .cshtml .vbhtml"},
}

// readerOf returns the zero reader for a file that any encoding suits.
func (t *tree) readerOf(file *project.File) reader {
	kind := declared.KindOf(file.Rule.Path)
	for _, r := range readers {
		if kind.In(r.extensions) && (r.applies == nil || r.applies(t, file)) {
			return r
		}
	}
	return reader{}
}

// cannotTake lets the user name a file to give it another codepage, as only they know the reader's.
func (r reader) cannotTake(file *project.File, to *codec.Codec, named bool) bool {
	switch r.limit {
	case "":
		return false
	case gitLimit:
		return to != codec.UTF8()
	}
	return !to.Legacy() || !named && file.Format.Codec.Legacy()
}

// format is what the file's rule is to give it.
func (r reader) format(file *project.File, request Request) codec.Format {
	if request.To != codec.UTF8() {
		return codec.Format{Codec: request.To, BOM: request.To.UnitSize() > 1}
	}
	needed := r.extensions != "" && r.limit == "" || file.Rule.BOM == rules.BOMYes && file.Rule.Was != nil
	wanted := request.BOM == rules.BOMYes || request.BOM == rules.BOMUnset && needed
	return codec.Format{Codec: request.To, BOM: wanted && !harmedByBOM(file)}
}

func harmedByBOM(file *project.File) bool {
	text := file.Text()
	return hazard.HarmedByBOM(file.Rule.Path, []byte(text.Decode(text.Clip(text.Whole(), 64))))
}

func isVisualBasic6(_ *tree, file *project.File) bool {
	return declared.KindOf(file.Rule.Path).In(".vbp .vbg") || bytes.Contains(file.Data, []byte("Attribute VB_Name")) ||
		bytes.HasPrefix(file.Data, []byte("VERSION "))
}

func needsBOM(t *tree, file *project.File) bool {
	return t.compiler(file)&declared.NeedBOM != 0 && !t.hasOption(file, declared.MSVC)
}

// hasOption reports whether a compiler is told the file's encoding.
func (t *tree) hasOption(file *project.File, compiler declared.Tools) bool {
	covering := t.settings.Covering(t.rel(file.Real))
	return slices.ContainsFunc(covering, func(s *declared.Setting) bool { return s.Tool == compiler && !s.Partial })
}

// language is a file's extension, but for .inc, which many languages use.
func (t *tree) language(file *project.File) declared.Kind {
	has := func(mark string) bool { return bytes.Contains(file.Data, []byte(mark)) }
	switch kind := declared.KindOf(file.Rule.Path); {
	case kind != ".inc":
		return kind
	case has("<?"):
		return ".php"
	case has("<%"):
		return ".asp"
	case has("\n;") || bytes.HasPrefix(file.Data, []byte(";")):
		return ".asm"
	case t.settings.Uses(declared.PascalCompilers) || has("{$"):
		return ".pas"
	}
	return ".inc"
}

func assemblesText(t *tree, file *project.File) bool {
	language := t.language(file)
	return language.In(".asm .s .a51") && hazard.Literals(language, file.Text()) != nil
}

// compiler takes a source in C or Pascal. It returns 0 for an .inc file of another language.
func (t *tree) compiler(file *project.File) declared.Tools {
	if declared.IsC(file.Rule.Path) {
		return t.settings.BuiltBy(t.rel(file.Real), declared.CCompilers)
	}
	found := t.settings.BuiltBy(t.rel(file.Real), declared.PascalCompilers)
	switch kind := declared.KindOf(file.Rule.Path); {
	case kind == ".inc" && t.language(file) != ".pas":
		return 0
	case found != 0:
		return found
	case kind.In(".pp .lpr"):
		return declared.FreePascal
	}
	if lower := bytes.ToLower(file.Data); bytes.Contains(lower, []byte("{$mode ")) || bytes.Contains(lower, []byte("{$codepage ")) {
		return declared.FreePascal
	}
	return declared.Delphi
}

func builtBy(compilers declared.Tools) func(*tree, *project.File) bool {
	return func(t *tree, file *project.File) bool { return t.compiler(file)&compilers != 0 }
}

func inWindowsProgram(t *tree, _ *project.File) bool {
	return t.settings.Uses(declared.MSVC | declared.VisualC6 | declared.Delphi | declared.OldDelphi)
}

// needsItsProperties reports a file with raw text in its values, or with the rule that makes such text right.
func needsItsProperties(_ *tree, file *project.File) bool {
	if name := file.Format.Codec.Name(); file.Rule.Escapes == "" && (name == "iso-8859-1" || name == "windows-1252") {
		return true
	}
	return file.Format.Codec.Legacy() && hasTextOutsideComments(file.Data, "#!")
}

// hasTextOutsideComments is for formats in which a comment is a line that starts with one of some marks.
func hasTextOutsideComments(data []byte, marks string) bool {
	for line := range bytes.Lines(data) {
		line = bytes.TrimLeft(line, " \t")
		if !codec.IsASCII(line) && strings.IndexByte(marks, line[0]) < 0 {
			return true
		}
	}
	return false
}
