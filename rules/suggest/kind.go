package suggest

import (
	"path"
	"strings"
	"sync"
)

// A kind is a lower-case extension with its dot, or the whole name of a file that has none.
type kind struct {
	name        string
	isExtension bool
}

func kindOf(rel string) kind {
	name := strings.ToLower(path.Base(rel))
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && dot < len(name)-1 {
		return kind{name[dot:], true}
	}
	return kind{name, false}
}

// A family is kinds that the same tools read, so that one speaks for another.
type family string

const (
	unknown    family = ""
	batch      family = "batch" // read by the console, in its own codepage
	powerShell family = "powershell"
	mainframe  family = "mainframe"
	modern     family = "modern" // UTF-8 by definition or by custom
)

// needsBOM reports whether the family's Windows compilers take UTF-8 without a BOM for the ANSI page.
func (f family) needsBOM() bool { return f == "c" || f == "pascal" || f == "setup" || f == powerShell }

// hasOwnEncoding reports whether the family's reader pays no heed to the project's codepage.
func (f family) hasOwnEncoding() bool { return f == modern || f == batch || f == powerShell }

var families = sync.OnceValue(func() map[string]family {
	of := map[string]family{}
	for f, names := range map[family]string{
		"c":        ".c .h .cpp .hpp .cc .hh .cxx .hxx .inl .ino .y .l",
		"resource": ".rc .rc2 .def .idl .odl .dsp .dsw",
		"pascal":   ".pas .dpr .dpk .dfm .dof .inc .pp",
		"basic":    ".bas .frm .cls .ctl .vbp .vbs .dsr .dob .pag .vba .vb",
		"assembly": ".asm .s .a51 .mac",
		"xbase":    ".prg .prw .prx .tlpp .ch .aph .apw",
		mainframe:  ".cob .cbl .cpy .jcl",
		"fortran":  ".f .for .f77 .f90",
		"mql":      ".mq4 .mq5 .mqh",
		"hardware": ".v .vh .sv .vhd .vhdl",
		"setup":    ".nsi .nsh .iss .inf",
		"sql":      ".sql .pks .pkb",
		"java":     ".java .jsp",
		"csharp":   ".cs .aspx .ascx",
		"web":      ".htm .html .asp .asa .php .tpl .css .js",
		"perl":     ".pl .pm .cgi",
		"text":     ".txt .ini .csv",
		batch:      ".bat .cmd",
		powerShell: ".ps1 .psm1 .psd1",
		modern: `.md .markdown .rst .adoc .json .jsonc .ipynb .yml .yaml .toml .lock .xml .xsd .xsl .xslt .svg .xaml .plist
			.go .mod .sum .rs .py .rb .ts .tsx .jsx .mjs .cjs .vue .scss .kt .swift .dart .proto .gradle .sh .bash .cmake
			.sln .slnx .vcxproj .filters .csproj .vbproj .dproj .props .targets .resx .config .manifest .po .pot .patch .diff
			.properties .prefs .iml .code-workspace .in .am .ac .m4 license dockerfile`,
	} {
		for name := range strings.FieldsSeq(names) {
			of[name] = f
		}
	}
	return of
})

func (k kind) family() family {
	if !k.isExtension && strings.HasPrefix(k.name, ".") {
		return modern // .gitignore and the like
	}
	return families()[k.name]
}

// companions are the kinds that the next new file beside these may well have.
func (k kind) companions() []kind {
	const c, assets = ".c .h .cpp .hpp .cc .cxx", ".js .css"
	return extensions(map[string]string{
		".c": c, ".cpp": c, ".cc": c, ".cxx": c, ".php": assets, ".asp": assets, ".jsp": assets,
		".pas": ".dpr .dfm .inc", ".dpr": ".pas",
		".frm": ".bas .cls .ctl", ".vbp": ".bas .cls .frm",
		".asm": ".inc", ".prw": ".ch", ".cbl": ".cpy", ".cob": ".cpy",
		".ps1": ".psm1 .psd1", ".bat": ".cmd", ".cmd": ".bat",
	}[k.name])
}

func extensions(names string) (kinds []kind) {
	for name := range strings.FieldsSeq(names) {
		kinds = append(kinds, kind{name, true})
	}
	return kinds
}

// isScript reports a kind whose interpreter does not read UTF-8 without a BOM.
func (k kind) isScript() bool { return k.family() == batch || k.family() == powerShell }
