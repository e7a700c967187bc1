package past

import (
	"path/filepath"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// FileThen returns a version of a file under the rule that it had then. A new file was empty.
func (p *Past) FileThen(now *project.File, v vcs.Version) *project.File {
	then := now.Target
	if v.Path != "" {
		then.Rule = p.ruleThen(v)
	}
	return then.Classify(v.Data)
}

// Ruled reports whether the project had its rules file when a version was committed.
func (p *Past) Ruled(now *project.File, v vcs.Version) bool {
	if v.Beside == nil {
		return false
	}
	_, err := v.Beside(now.Rule.File)
	return err == nil
}

// ruleThen applies the rules of a version's revision. If there were none, or broken ones, today's stand.
func (p *Past) ruleThen(v vcs.Version) rules.Decision {
	if file, _ := p.rulesIn(v, filepath.Dir(v.Path)); file != nil {
		return file.Decide(v.Path)
	}
	decision, _ := p.store.Policy.Scope(filepath.Dir(v.Path)).Decide(v.Path) // strict UTF-8, if today's are broken
	return decision
}

// rulesIn returns the rules file nearest to a folder in the revision of a version, or nil.
func (p *Past) rulesIn(v vcs.Version, dir string) (*rules.File, error) {
	s := p.checkoutOf(dir)
	if v.Beside == nil || s == nil {
		return nil, nil
	}
	path := filepath.Join(dir, rules.FileName)
	load, _ := p.rules.LoadOrStore([2]string{v.Name, path}, sync.OnceValues(func() (*rules.File, error) {
		data, err := v.Beside(path)
		switch {
		case err == nil:
			return rules.Parse(path, data)
		case dir == s.Top:
			return nil, nil
		}
		return p.rulesIn(v, filepath.Dir(dir))
	}))
	return load.(func() (*rules.File, error))()
}
