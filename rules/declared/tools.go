package declared

import (
	"slices"
	"strings"
)

// Tools is a set of compilers.
type Tools uint

// The compilers that a tree's project files can show.
const (
	GCC       Tools = 1 << iota // or clang
	MSVC                        // from Visual Studio .NET on
	VisualC6                    // which reads no Unicode
	Javac                       // Java's
	Delphi                      // from 2009 on
	OldDelphi                   // whose strings are in the codepage
	FreePascal
	VisualBasic6
	DotNet   // C# and Visual Basic .NET
	Firmware // Keil's and IAR's, which have no option for the encoding of strings
)

// What compilers make of UTF-8 when no option names it.
const (
	NeedBOM = MSVC | Delphi
	NoUTF8  = VisualC6 | OldDelphi | VisualBasic6
)

// The compilers of a language.
const (
	CCompilers      = GCC | MSVC | VisualC6
	PascalCompilers = Delphi | OldDelphi | FreePascal
)

var toolsByKind = map[Kind]Tools{
	".vcxproj": MSVC, ".vcproj": MSVC, ".dsp": VisualC6, ".dof": OldDelphi, ".bdsproj": OldDelphi,
	".lpi": FreePascal, ".lpr": FreePascal, ".lpk": FreePascal, ".vbp": VisualBasic6,
	".uvproj": Firmware, ".uvprojx": Firmware, ".uv2": Firmware, ".ewp": Firmware,
	".cbproj": MSVC, ".bpr": VisualC6 | OldDelphi, // C++Builder reads its sources as those of its time do
}

func (s *Settings) addTools(dir string, tools Tools) {
	if tools != 0 {
		s.tools[dir] |= tools
		s.used |= tools
	}
	if tools != 0 && !IsVendored(dir) {
		s.own |= tools
	}
}

// Uses reports whether any project file of the tree is for one of these tools.
func (s *Settings) Uses(tools Tools) bool { return s.used&tools != 0 }

// Nearest returns which of these tools have a project file in the nearest folder above rel that has any, or else anywhere.
func (s *Settings) Nearest(rel string, among Tools) Tools {
	for dir := range Folders(rel) {
		if found := s.tools[dir] & among; found != 0 {
			return found
		}
	}
	return s.used & among
}

// BuiltBy returns the one of a language's compilers that a source has to suit, or 0 if the tree shows none.
func (s *Settings) BuiltBy(rel string, among Tools) Tools {
	found := s.Nearest(rel, among) | s.own&among&CCompilers // whose projects often stand apart from the sources, as in win32/
	for _, tool := range []Tools{MSVC, Delphi, GCC, FreePascal} {
		if found&tool != 0 {
			return tool
		}
	}
	return found
}

// IsC reports whether a name is that of a C or C++ source.
func IsC(name string) bool { return KindOf(name).In(CSources) }

// IsVendored reports a folder whose name, or that of one above it, says that it holds other people's code.
func IsVendored(dir string) bool {
	for folder := range strings.SplitSeq(withoutSeparators.Replace(strings.ToLower(dir)), "/") {
		if slices.Contains(vendorFolders, folder) {
			return true
		}
	}
	return false
}

var (
	withoutSeparators = strings.NewReplacer("-", "", "_", "", " ", "")
	vendorFolders     = strings.Fields("vendor vendors vendored thirdparty thirdparties thirdpart 3rdparty 3rdpart 3rd " +
		"external externals extern extlib extlibs deps nodemodules bowercomponents pods")
)
