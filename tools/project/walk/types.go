package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// fileTypes has a line for each type: its names, its extensions and, after a
// second colon, patterns for whole file names.
const fileTypes = `
advpl tlpp: prw prx prg tlpp ch th apw aph apl
asm assembly: asm s inc mac a86 nasm
asp: asp aspx ascx asa asax ashx asmx
awk: awk
bat batch: bat cmd btm
c: c h cats: *.[ch].in
clojure: clj cljc cljs cljx
cmake: cmake: CMakeLists.txt
cobol: cob cbl cpy ccp cobol pco
config: cfg conf config ini
cpp c++: cpp cc cxx c++ h hh hpp hxx inl: *.{h,cc,hh,cpp,hpp,cxx,hxx}.in
cs csharp: cs
css: css scss
csv: csv
dart: dart
docker: dockerfile: *Dockerfile*
elixir: ex exs eex heex
erlang: erl hrl
fortran: f for ftn f77 f90 f95 f03 f08 pfo
foxpro: prg spr mpr
go golang: go
gradle: gradle: *.gradle.kts gradle.properties
groovy: groovy gradle
h: h hh hpp
haskell: hs lhs hsc
html: html htm ejs
java: java jsp jspx properties
js javascript: js jsx mjs cjs vue
json: json sarif: composer.lock
jupyter: ipynb
kotlin: kt kts
less: less
lisp: el lisp lsp scm
log: log
lua: lua
make makefile: mk mak: {GNUmakefile,Makefile} Makefile.*
markdown md: md markdown mdown mdx mkd
matlab: m
msbuild: csproj fsproj vbproj vcxproj proj props targets sln slnf
objc: h m
objcpp: h mm
pascal delphi: pas pp inc dpr dpk dfm fmx lpr lfm
perl: pl pm perl t
php: php php3 php4 php5 php7 php8 phtml
po: po
powershell ps: ps1 psm1 psd1 ps1xml
protobuf: proto
py python: py pyi
r: r rmd
rc resource: rc rc2 dlg
rst: rst
ruby: rb rbw rake gemspec: Gemfile Rakefile
rust: rs
sass: sass scss
scala: scala sbt
sh shell: sh bash zsh ksh csh tcsh env: .{bashrc,bash_profile,profile,zshrc}
sql: sql psql pks pkb prc ddl
svelte: svelte
swift: swift
tcl: tcl
tex: tex ltx cls sty bib
tf terraform: tf tfvars
toml: toml: Cargo.lock
ts typescript: ts tsx mts cts
txt text: txt
vb vb6 vba vbscript basic: vb vbs bas cls frm ctl dsr vbp
verilog: v vh sv svh
vhdl: vhd vhdl
vim: vim: .vimrc
vue: vue
xml: xml dtd xsl xslt xsd xhtml
yaml: yaml yml
zig: zig`

// typePatterns returns the name patterns of a type. An extension of one of the
// types, such as "pas", stands for just those files.
func typePatterns(name string) ([]string, error) {
	wanted := strings.ToLower(strings.TrimLeft(name, "*."))
	var known, fallback []string
	for line := range strings.Lines(strings.TrimSpace(fileTypes)) {
		columns := strings.Split(line+":", ":")
		names, extensions := strings.Fields(columns[0]), strings.Fields(columns[1])
		if slices.Contains(names, wanted) {
			return append(strings.Fields(columns[2]), "*.{"+strings.Join(extensions, ",")+"}"), nil
		}
		if slices.Contains(extensions, wanted) {
			fallback = []string{"*." + wanted}
		}
		known = append(known, names[0])
	}
	if fallback == nil {
		return nil, fmt.Errorf("The type %q is not known. Use glob instead, or one of: %s.",
			report.Clip(name, 100), strings.Join(known, ", "))
	}
	return fallback, nil
}
