package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// pdfiumNotices covers what go-pdfium ships compiled, and has no licence files for.
//
//go:embed pdfium.txt
var pdfiumNotices string

const pdfiumModule = "github.com/klippa-app/go-pdfium"

// module is a source of linked code.
type module struct {
	Path, Version, Dir string
	Main               bool
	folders            map[string]bool // those of its linked packages, and all above them up to Dir
}

// notices joins the licence and notice files of everything linked into the target's binary.
func notices(root string, t target) ([]byte, error) {
	modules, err := linkedModules(root, t)
	if err != nil {
		return nil, err
	}
	out := fmt.Appendf(nil, "%s includes the following work of others.\n", product)
	section := func(title, text string) {
		out = fmt.Appendf(out, "\n%[1]s\n%[2]s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 80), title, strings.TrimRight(text, "\r\n"))
	}
	for _, m := range modules {
		files, err := m.legalFiles()
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			section(strings.TrimSpace(m.Path+" "+m.Version)+": "+f.name, string(f.data))
		}
		if m.Path == pdfiumModule {
			if !strings.Contains(pdfiumNotices, m.Path+" "+m.Version+".\n") {
				return nil, fmt.Errorf("pdfium.txt is not for go-pdfium %s; check what that version compiles in, and update the file",
					m.Version)
			}
			section("PDFium", pdfiumNotices)
		}
	}
	return out, nil
}

// linkedModules lists modules by path, with Go's standard library as one of them.
func linkedModules(root string, t target) ([]*module, error) {
	env, err := t.goTool(root, "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	goVersion, goRoot, _ := strings.Cut(strings.TrimSpace(string(env)), "\n")
	listing, err := t.goTool(root, "list", "-deps", "-json=Dir,Module", mainDir)
	if err != nil {
		return nil, err
	}
	byPath := map[string]*module{}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var pkg struct {
			Dir    string
			Module *module
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		if pkg.Module == nil {
			pkg.Module = &module{Path: "Go", Version: goVersion, Dir: goRoot}
		}
		if byPath[pkg.Module.Path] == nil {
			pkg.Module.folders = map[string]bool{}
			byPath[pkg.Module.Path] = pkg.Module
		}
		for dir := pkg.Dir; len(dir) >= len(pkg.Module.Dir); dir = filepath.Dir(dir) {
			byPath[pkg.Module.Path].folders[dir] = true
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *module) int { return strings.Compare(a.Path, b.Path) }), nil
}

// legalFiles reads the module's licences and notices. Of our own module, those are the notices below the root.
func (m *module) legalFiles() ([]packedFile, error) {
	legal := regexp.MustCompile(`(?i)^(licen[cs]e|copying|copyright|notice|patents)([-_.].*)?$`)
	var files []packedFile
	for _, dir := range slices.Sorted(maps.Keys(m.folders)) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !legal.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" || m.Main && dir == m.Dir {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			files = append(files, packedFile{name: filepath.ToSlash(path[len(m.Dir)+1:]), data: data})
		}
	}
	if len(files) == 0 && !m.Main {
		return nil, fmt.Errorf("%s has no licence file in %s, so it cannot be shipped", m.Path, m.Dir)
	}
	return files, nil
}
