package check

import (
	"errors"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

// checkStaged checks the files that the next commit changes, and those whose rule it changes, as the index has them.
func (h *history) checkStaged(paths []access.Path, options Options) iter.Seq[outcome] {
	return func(yield func(outcome) bool) {
		for _, r := range h.All {
			blobs, err := h.stagedBlobs(r)
			if err != nil {
				yield(outcome{err: err})
				return
			}
			for _, rel := range slices.Sorted(maps.Keys(blobs)) {
				real := filepath.Join(r.Top, rel)
				wanted := slices.ContainsFunc(paths, func(p access.Path) bool { return disk.Within(p.Real, real) })
				if wanted && h.policy.DeniedBy(real, false) == "" && !yield(h.checkBlob(r, rel, blobs[rel], options)) {
					return
				}
			}
		}
	}
}

func (h *history) stagedBlobs(r *git.Repository) (map[string]string, error) {
	blobs := map[string]string{}
	for rel, change := range h.changes[r].Files {
		if path.Base(rel) == rules.FileName {
			return r.Index()
		}
		blobs[rel] = change.Staged
	}
	return blobs, nil
}

func (h *history) checkBlob(r *git.Repository, rel, blob string, options Options) (o outcome) {
	real := filepath.Join(r.Top, rel)
	t := project.Target{Path: access.Path{Path: disk.Path{Absolute: real, Real: real}, Name: h.policy.Display(real)}}
	if t.Rule, o.err = h.decideStaged(r, rel); o.err != nil {
		return o
	}
	if _, changed := h.changes[r].Files[rel]; !changed && readsAlike(t.Rule, h.decideThen(r, rel)) {
		return o
	}
	stored, err := r.Decoded(rel, blob)
	if errors.Is(err, git.ErrNoContent) || stored.Filtered {
		o.Skipped = []string{t.Name + " was passed over: git stores it through a filter, or it is over the size limit."}
		return o
	} else if err != nil {
		return outcome{err: err}
	}
	return h.checkFile(t.Classify(stored.Data), options)
}

// decideStaged applies the rules that are about to be committed. A rules file that git does not track, or that is a link, counts as it stands.
func (h *history) decideStaged(r *git.Repository, rel string) (rules.Decision, error) {
	real := filepath.Join(r.Top, rel)
	today, brokenToday := h.policy.Scope(filepath.Dir(real)).Decide(real)
	if info, err := os.Lstat(today.File); err == nil && !info.Mode().IsRegular() {
		return today, brokenToday
	}
	file, err := h.rulesIn(r, ":0", path.Dir(rel))
	if err != nil {
		return rules.Decision{}, errors.Join(err, errors.New("That is the rules file as it is staged. Correct it, and git add it."))
	}
	if file != nil && len(file.Decide(real).Root) >= len(today.Root) || file != nil && today.File == "" {
		return file.Decide(real), nil
	}
	return today, brokenToday
}

func readsAlike(a, b rules.Decision) bool {
	return a.Codec == b.Codec && a.Exact == b.Exact && a.KeepInvalid == b.KeepInvalid
}
