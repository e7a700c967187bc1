package project

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A Project is a root whose rules file is about to change.
type Project struct {
	Root  string
	File  *File
	Rules *rules.File // empty if the file does not exist yet
	store *Store
}

// RulesFile returns the rules file of a directory as a target for writing. It need not exist.
func (s *Store) RulesFile(ctx context.Context, dir string) (Target, error) {
	path, err := s.Policy.Locate(ctx, filepath.Join(dir, rules.FileName), access.Writing)
	return Target{path, rules.ForRulesFile(path.Real)}, err
}

// OpenProject parses the loaded rules file of a root.
func (s *Store) OpenProject(root string, f *File) (p *Project, err error) {
	if !f.Exists && access.IsHomeOrFilesystemRoot(root) {
		return nil, fmt.Errorf("No rules file is created in %s: it is a home directory or a filesystem root, and rules there would open "+
			"every file below it. Ask the user to run `codepage-bridge init` in the project's top directory.", root)
	}
	p = &Project{Root: root, File: f, store: s}
	if len(f.Links) > 0 {
		_, err = rules.Load(f.Absolute) // which does not quote what a link leads to
	}
	if err == nil {
		p.Rules, err = rules.Parse(f.Absolute, f.Data)
	}
	if found, _ := rules.Find(root); !f.Exists && found == f.Absolute {
		p.Rules, err = rules.Load(found) // a worktree's own rules start as a copy of the main checkout's
	}
	if err != nil {
		return nil, fmt.Errorf("%w\n%s was not changed. Read and Edit it to repair it first.", err, f.Name)
	}
	return p, nil
}

// CheckRules makes every check that is left before next can replace the rules.
func (p *Project) CheckRules(next *rules.File) error {
	if _, err := rules.Parse(p.File.Absolute, next.Bytes()); err != nil {
		return fmt.Errorf("%s was not changed, because it would not be valid. %w", p.File.Name, err)
	}
	return p.File.Writable()
}

// NewScan prepares a scan of the files that the project's rules decide, and so that a change to them can affect.
func (p *Project) NewScan(options walk.Options) *Scan {
	root := access.Path{Path: disk.Path{Absolute: p.Root, Real: p.Root}, IsDir: true}
	return p.store.NewScan(ScanOptions{Options: options, Root: p.Root}, root)
}

// ExactPattern returns the pattern for just one file. It refuses a name for which [pattern.Literal] needs a wildcard.
func ExactPattern(name, rel string) (string, error) {
	source := pattern.Literal(rel)
	if p, err := pattern.Compile(source); err != nil || !p.Exact(rel) {
		return "", fmt.Errorf("No rule can name just %s: its path has a control character or bytes that are not UTF-8, or is too long. "+
			"Rename it, or give it a rule with a wildcard, such as %s.", name, report.Clip(source, 300))
	}
	return source, nil
}
