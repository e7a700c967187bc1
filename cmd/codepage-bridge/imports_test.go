package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// layers is the table in docs/architecture.md. A package may import those below it, and its own subpackages.
var layers = [][]string{
	{"cmd"}, {"bridge"}, {"tools"},
	internal("edit", "show", "grep", "inspect", "setrule", "replace", "undo", "repair", "check", "convert", "survey", "output"),
	internal("textfile", "summary"), internal("walk"), internal("access"), internal("report"),
	internal("damage"), internal("search", "hazard", "lookalike", "media", "ledger", "journal", "checkout"), internal("disk", "rawtext"),
	{"rules/suggest"}, {"rules/declaration"}, {"rules"}, {"rules/pattern"}, {"codec/sniff"}, {"codec"},
}

func internal(names ...string) (packages []string) {
	for _, name := range names {
		packages = append(packages, "tools/internal/"+name)
	}
	return packages
}

// layerOf returns the longest entry of layers that is a prefix of a package's path, and its row.
func layerOf(pkg string) (entry string, row int) {
	for ; pkg != "." && pkg != "tools/internal"; pkg = path.Dir(pkg) {
		if row := slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, pkg) }); row >= 0 {
			return pkg, row
		}
	}
	return "", -1
}

func TestImportsPointDown(t *testing.T) {
	const module, sdk = "github.com/codepage-bridge/codepage-bridge/", "github.com/modelcontextprotocol/"
	repository, checked := os.DirFS("../.."), 0
	err := fs.WalkDir(repository, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("../..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		pkg := path.Dir(name)
		entry, row := layerOf(pkg)
		if entry == "" && !strings.HasPrefix(pkg, "fixtures/") {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, spec := range file.Imports {
			imported, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			importedEntry, importedRow := layerOf(imported)
			switch checked++; {
			case isOurs && entry != "" && importedEntry != entry && importedRow <= row:
				t.Errorf("%s imports %s, which is not below it", name, imported)
			case strings.HasPrefix(imported, sdk) && pkg != "bridge" && pkg != "fixtures/bench":
				t.Errorf("%s imports the MCP SDK, which in the product only bridge may", name)
			case imported == "os" && pkg == "codec":
				t.Errorf("%s imports os, but codec does no I/O", name)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

// Users' files change one way: a textfile.Transaction begins a draft of the journal, which alone has them replaced.
func TestOneWayToChangeFiles(t *testing.T) {
	names, err := fs.Glob(os.DirFS("../../tools"), "internal/*/*.go")
	own, ownErr := fs.Glob(os.DirFS("../../tools"), "*.go")
	if err != nil || ownErr != nil {
		t.Fatal(err, ownErr)
	}
	for use, want := range map[string]string{"disk.Batch": "internal/journal", "Journal.Begin(": "internal/textfile"} {
		var users []string
		for _, name := range slices.Concat(names, own) {
			source, err := os.ReadFile("../../tools/" + name)
			if err != nil {
				t.Fatal(err)
			}
			if !strings.HasSuffix(name, "_test.go") && strings.Contains(string(source), use) {
				users = append(users, path.Dir(name))
			}
		}
		if users = slices.Compact(users); !slices.Equal(users, []string{want}) {
			t.Errorf("%s is used by %v, and should be by %s alone", use, users, want)
		}
	}
}
