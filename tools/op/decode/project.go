package decode

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/share"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
)

const (
	maxRemembered = 4096 // paths and directories
	maxWords      = 64   // of a command, that are looked for on disk
)

// A project answers what the disk and the rules say about the output. It looks at nothing until a
// line needs it, so that ASCII costs no I/O.
type project struct {
	dir     string
	command []string

	opened      bool
	dirs        []string       // where a relative path may start, likeliest first
	tops        []string       // the same for a diff
	codecs      []*codec.Codec // the legacy encodings that output may be in
	named       []*ruledPath   // the legacy files that the command names
	systemPages []*codec.Codec
	brokenRules error

	files      map[fileKey]*ruledPath
	rulesByDir map[string]*rules.File
	rulesFiles map[string]*rules.File
}

type fileKey struct {
	path   string
	inDiff bool
}

// A ruledPath is a path from the output that a rules file stands above.
type ruledPath struct {
	real   string
	exists bool
	codec  *codec.Codec
	was    *codec.Codec // before it was converted, or nil
}

func (p *project) open() {
	if p.opened {
		return
	}
	p.opened, p.dirs = true, []string{p.dir}
	p.files, p.rulesByDir, p.rulesFiles = map[fileKey]*ruledPath{}, map[string]*rules.File{}, map[string]*rules.File{}
	words := p.command[:min(len(p.command), maxWords)]
	for i := 1; i < len(words); i++ {
		if slices.Contains([]string{"cd", "pushd", "-C"}, words[i-1]) {
			if dir, info := find(words[i], p.dirs); info != nil && info.IsDir() {
				p.dirs = slices.Insert(p.dirs, 0, dir)
			}
		}
	}
	for _, dir := range p.dirs {
		p.tops = appendNew(p.tops, checkout.GitTop(dir), dir)
		if file := p.rulesAt(dir); file != nil {
			p.dirs = appendNew(p.dirs, file.Decide(dir).Root)
		}
	}
	p.dirs = appendNew(p.dirs, p.tops...)
	p.systemPages = SystemPages()
	p.codecs = appendNew(p.codecs, p.systemPages...)
	for _, word := range words {
		if f := p.namedFile(word[strings.LastIndexByte(word, ':')+1:]); f != nil && f.exists && f.codec.Legacy() { // as in HEAD:main.c
			p.named = appendNew(p.named, f)
		}
	}
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// find returns the first place where path exists; or where it would be, and nil; or "" if it is no path.
func find(path string, dirs []string) (string, os.FileInfo) {
	if path == "" || strings.ContainsAny(path, "\x00\n") || share.Holds(filepath.FromSlash(path)) {
		return "", nil
	}
	if filepath.IsAbs(path) {
		dirs = []string{""}
	}
	for _, dir := range dirs {
		if info, err := os.Stat(filepath.Join(dir, path)); err == nil {
			return filepath.Join(dir, path), info
		}
	}
	return filepath.Join(dirs[0], path), nil
}

// namedFile returns the file of a path that starts a line, or nil.
func (p *project) namedFile(path string) *ruledPath { return p.lookUp(fileKey{path, false}) }

// diffFile returns the file of a path in a diff's header, or nil.
func (p *project) diffFile(path string) *ruledPath { return p.lookUp(fileKey{path, true}) }

func (p *project) lookUp(key fileKey) *ruledPath {
	p.open()
	f, known := p.files[key]
	if !known {
		if len(p.files) == maxRemembered {
			clear(p.files)
			clear(p.rulesByDir)
		}
		f = p.resolve(key)
		p.files[key] = f
	}
	return f
}

func (p *project) resolve(key fileKey) *ruledPath {
	spellings, dirs := []string{key.path}, p.dirs
	if key.inDiff {
		dirs = p.tops
		if len(key.path) > 2 && key.path[1] == '/' { // a/, b/ and git's other prefixes
			spellings = []string{key.path[2:], key.path}
		}
	}
	for _, c := range p.systemPages { // Windows programs print names in those
		if !utf8.ValidString(key.path) {
			spellings = append(spellings, string(c.AppendDecoded(nil, []byte(spellings[0]))))
		}
	}
	first := ""
	for _, spelling := range spellings {
		path, info := find(spelling, dirs)
		if info != nil && info.Mode().IsRegular() {
			real, _ := filepath.EvalSymlinks(path) // it fails only if the file has just gone
			return p.decide(cmp.Or(real, path), true)
		}
		first = cmp.Or(first, path)
	}
	// A diff names files that are gone. Any other line may only look as if it began with a path.
	if first == "" || !key.inDiff && (filepath.Ext(first) == "" || strings.ContainsAny(key.path, " \t\"")) {
		return nil
	}
	return p.decide(first, false)
}

func (p *project) decide(real string, exists bool) *ruledPath {
	ruled := p.rulesAt(filepath.Dir(real))
	if ruled == nil {
		return nil
	}
	rule := ruled.Decide(real)
	return &ruledPath{real, exists, rule.Codec, rule.Was}
}

// rulesAt returns the rules that hold in dir, or nil. Their encodings join those that output may be in.
func (p *project) rulesAt(dir string) *rules.File {
	if file, known := p.rulesByDir[dir]; known {
		return file
	}
	path, _ := rules.Find(dir) // a name from the output need not be a possible directory
	file, known := p.rulesFiles[path]
	if !known && path != "" {
		var err error
		file, err = rules.Load(path)
		if err != nil {
			p.brokenRules = err
		} else {
			p.codecs = appendNew(p.codecs, slices.DeleteFunc(file.Codecs(), func(c *codec.Codec) bool { return !c.Legacy() })...)
		}
		p.rulesFiles[path] = file
	}
	p.rulesByDir[dir] = file
	return file
}

// candidates returns the encodings of one kind that output may be in. Those of files that the command names come first.
func (p *project) candidates(kind func(*codec.Codec) bool) (found []*codec.Codec) {
	p.open()
	for _, f := range p.named {
		if kind(f.codec) {
			found = appendNew(found, f.codec)
		}
	}
	for _, c := range p.codecs {
		if kind(c) {
			found = appendNew(found, c)
		}
	}
	return found
}

// stateful returns ISO-2022-JP if a rule names it, or nil.
func (p *project) stateful() *codec.Codec { return cmp.Or(p.candidates((*codec.Codec).Stateful)...) }
