package claude

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
)

// Denies returns the path denies that hold for a client that started in dir
// and loaded these settings. The error names those that could not be read or
// translated.
func (m Machine) Denies(dir string, settings []Settings) ([]PathRule, error) {
	above, err := m.deniesAbove(dir)
	// A worktree lacks the project's settings unless they are committed.
	const shared = ".claude/settings.json"
	if main := rules.MainCheckout(dir); main != "" && !agent.Exists(filepath.Join(dir, shared)) {
		s := Settings{File: filepath.Join(main, shared)}
		err = errors.Join(err, s.load())
		above = append(above, m.PathDenies(s)...)
	}
	denies := slices.DeleteFunc(append(m.PathDenies(settings...), above...), func(d PathRule) bool {
		if d.Problem != nil && !d.Harmless() {
			err = errors.Join(err, fmt.Errorf("%s in %s: %w", d.Rule, d.File, d.Problem))
		}
		return d.Problem != nil
	})
	return append(denies, inOtherCheckouts(dir, denies)...), err
}

// deniesAbove returns the path denies of the project around dir. The client
// does not load them in a subfolder, where it asks before it looks further up.
// The bridge serves the whole project without asking, so it needs them.
func (m Machine) deniesAbove(dir string) ([]PathRule, error) {
	file, _ := rules.Find(dir) // without one, nothing above dir is served
	top := filepath.Dir(file)
	if file == "" || top == dir {
		return nil, nil
	}
	settings, err := m.Settings(top)
	denies := m.PathDenies(settings...)
	for i, d := range denies {
		denies[i] = d.mapped(func(glob string) string { return PatternFrom(top, glob) })
	}
	return denies, err
}

// inOtherCheckouts repeats the denies that are anchored in dir's checkout for the
// main checkout and the client's worktrees, which hold copies of the same files.
func inOtherCheckouts(dir string, denies []PathRule) (repeated []PathRule) {
	own, main := Checkout(dir), MainCheckout(dir)
	var tops []string
	if main != own {
		tops = append(tops, literal(main)+"/")
	}
	if agent.Exists(Worktrees(dir)) {
		tops = append(tops, literal(Worktrees(dir))+"/*/")
	}
	for _, top := range tops {
		for _, d := range denies {
			moved := d.mapped(func(glob string) string {
				if rest, anchored := strings.CutPrefix(PatternFrom(dir, glob), literal(own)+"/"); anchored {
					return top + rest
				}
				return glob
			})
			// Edit(/.claude/**) in the main checkout is not meant for the worktree that lies there.
			p, err := pattern.Compile(moved.Pattern)
			if moved.Pattern != d.Pattern && err == nil && !p.Match(strings.TrimPrefix(filepath.ToSlash(own), "/"), true) {
				repeated = append(repeated, moved)
			}
		}
	}
	return repeated
}

// mapped returns the rule with its pattern and its exceptions rewritten.
func (r PathRule) mapped(rewrite func(string) string) PathRule {
	r.Pattern, r.Except = rewrite(r.Pattern), slices.Clone(r.Except)
	for i, exception := range r.Except {
		r.Except[i] = rewrite(exception)
	}
	return r
}
