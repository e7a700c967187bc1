package access

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// A Scope is the rules that hold in a directory.
type Scope struct {
	Root  string
	Rules *rules.File // nil if there are none, or they are broken
	Err   error       // why they are broken
	// Inherited is set in a worktree that takes the main checkout's rules.
	Inherited bool
}

// InheritsRules reports whether a real directory without a rules file has the main checkout's in its place.
func InheritsRules(dir string) bool {
	found, _ := rules.Find(dir)
	return filepath.Dir(found) == dir
}

// Decide says how the file at a real path is encoded. It fails below a broken rules file.
func (s Scope) Decide(real string) (rules.Decision, error) {
	switch {
	case s.Rules != nil:
		return s.Rules.Decide(real), nil
	case filepath.Base(real) == rules.FileName:
		return rules.ForRulesFile(real), nil
	}
	return rules.Default(s.Root, real), s.Err
}

// Scope finds the rules for a real directory. Where neither rules nor a flag give it a root, it is its own.
func (p *Policy) Scope(dir string) Scope {
	root, rulesPath, err := p.findRoot(dir)
	scope := Scope{Root: cmp.Or(root, dir), Err: err}
	if rulesPath != "" {
		_, missing := os.Lstat(rulesPath)
		scope.Rules, scope.Err = p.loadRules(rulesPath)
		scope.Inherited = missing != nil
	}
	return scope
}

// Decide says how a path is encoded, or refuses one that no project or root serves.
func (p *Policy) Decide(t Path) (rules.Decision, error) {
	root, rulesPath, err := p.findRoot(t.Dir())
	switch {
	case err != nil:
		return rules.Decision{}, err
	case root == "":
		g, granted := p.grantFor(t.Real) // a root may be a single file
		if !granted && p.elsewhere != "" && !disk.Within(p.start, t.Real) {
			return rules.Decision{}, &RefusedError{t.Name, Elsewhere, p.elsewhere}
		}
		if !granted {
			return rules.Decision{}, &RefusedError{t.Name, NotServed, rules.FileName}
		}
		root = g.dir
	}
	switch {
	case t.IsRulesFile():
		return rules.ForRulesFile(t.Real), nil
	case rulesPath == "":
		return rules.Default(root, t.Real), nil
	}
	file, err := p.loadRules(rulesPath)
	if err != nil {
		return rules.Decision{}, &BrokenRulesError{t.Name, p.Display(rulesPath), err}
	}
	if decision := file.Decide(t.Real); decision.Exact || !p.isClientsNote(t.Real) {
		return decision, nil
	}
	return rules.Default(root, t.Real), nil
}

// findRoot returns the root of the project that holds a real directory, and its rules file. Either may be "".
func (p *Policy) findRoot(dir string) (root, rulesPath string, err error) {
	rulesPath, err = rules.Find(dir)
	if rulesPath != "" {
		return filepath.Dir(rulesPath), rulesPath, nil
	}
	g, _ := p.grantFor(dir)
	return g.dir, "", err
}

// loadRules reads a rules file every time, so that a change holds at once, but parses only new content.
func (p *Policy) loadRules(path string) (*rules.File, error) {
	if cached, ok := p.parsedRules.Load(path); ok {
		file := cached.(*rules.File)
		now, err := disk.Load(path, func([]byte) int64 { return int64(len(file.Bytes())) })
		if err == nil && now.Exists && bytes.Equal(now.Bytes, file.Bytes()) {
			return file, nil
		}
	}
	file, err := rules.Load(path)
	if err == nil {
		p.parsedRules.Store(path, file)
	}
	return file, err
}
