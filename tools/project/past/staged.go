package past

import (
	"errors"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

var errNotStaged = errors.New("git stores it through a filter, or it is over the size limit")

// Staged yields the files at and below paths that the next commit changes, and those whose rule it changes, as they are staged.
// A file that cannot be had is a [*project.PassedOverError]. The past was opened as staged, for those paths.
func (p *Past) Staged(paths []access.Path) iter.Seq2[*project.File, error] {
	return func(yield func(*project.File, error) bool) {
		for i, s := range p.required {
			if slices.Index(p.required, s) < i {
				continue
			}
			revision, _ := s.revision() // Open has seen it open
			stage := revision.(vcs.Stage)
			files, rulesChange := stage.Files(), false
			for path, changed := range files {
				rulesChange = rulesChange || changed && filepath.Base(path) == rules.FileName
			}
			for _, real := range slices.Sorted(maps.Keys(files)) {
				wanted := slices.ContainsFunc(paths, func(top access.Path) bool { return disk.Within(top.Real, real) })
				if !wanted || !files[real] && !rulesChange || p.store.Policy.DeniedBy(real, false) != "" {
					continue
				}
				if file, err := p.stagedFile(stage, real, files[real]); (file != nil || err != nil) && !yield(file, err) {
					return
				}
			}
		}
	}
}

// stagedFile returns nil for a file that is unchanged, and is read as before.
func (p *Past) stagedFile(stage vcs.Stage, real string, changed bool) (*project.File, error) {
	rule, err := p.stagedRule(stage, real)
	if err != nil || !changed && readsAlike(rule, p.ruleThen(vcs.Version{Name: p.revision, Path: real, Beside: stage.Read})) {
		return nil, err
	}
	t := project.Target{Path: access.Path{Path: disk.Path{Absolute: real, Real: real}, Name: p.store.Policy.Display(real)}, Rule: rule}
	staged, err := stage.Staged(real)
	if errors.Is(err, vcs.ErrNoContent) || staged.Filtered {
		return nil, &project.PassedOverError{Name: t.Name, Err: errNotStaged}
	}
	if err != nil {
		return nil, err
	}
	return t.Classify(staged.Data), nil
}

// stagedRule applies the rules that are about to be committed. A rules file that is not tracked, or is a link, counts as it stands.
func (p *Past) stagedRule(stage vcs.Stage, real string) (rules.Decision, error) {
	today, brokenToday := p.store.Policy.Scope(filepath.Dir(real)).Decide(real)
	if info, err := os.Lstat(today.File); err == nil && !info.Mode().IsRegular() {
		return today, brokenToday
	}
	next := vcs.Version{Name: "the next commit", Beside: func(path string) ([]byte, error) {
		staged, err := stage.Staged(path)
		return staged.Data, err
	}}
	file, err := p.rulesIn(next, filepath.Dir(real))
	if err != nil {
		return rules.Decision{}, errors.Join(err, errors.New("That is the rules file as it is staged. Correct it, and git add it."))
	}
	if file != nil && (today.File == "" || len(file.Decide(real).Root) >= len(today.Root)) {
		return file.Decide(real), nil
	}
	return today, brokenToday
}

func readsAlike(a, b rules.Decision) bool {
	return a.Codec == b.Codec && a.Exact == b.Exact && a.KeepInvalid == b.KeepInvalid
}
