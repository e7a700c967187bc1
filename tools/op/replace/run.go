package replace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"os"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/op/grep"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/ledger"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// A Run is one pass of a substitution over the files in which a search finds its pattern. It stages them, and commits nothing.
type Run struct {
	Store        *project.Store
	Substitution *Substitution
	Search       *grep.Search
	Revision     project.ReviseOptions
	Change       *project.Change // takes each file
	ResultBytes  int             // of a page of the preview
	// GlobNamesRules lets the run change the rules files that the search finds. Otherwise a path must name one.
	GlobNamesRules bool

	Files, Lines, Replacements int      // that would change
	Hazards                    []string // a note on each of the first that the change would add
	rulesLeft                  []string
	digest                     hash.Hash
}

// An outcome is one file's change, its refusal, or neither.
type outcome struct {
	project.Target
	postponed bool
	change    *FileChange
	refusal   error
}

// Workers change files up to this size. Larger ones wait their turn, since many results can be pending at once.
const smallFileBytes = 64 << 10

// Each calls visit for every one of the files that would change, in order. If some cannot take
// the change, it goes on to find them all, and returns an error that names them.
func (r *Run) Each(ctx context.Context, tops []project.Target, visit func(*FileChange) error) error {
	r.digest, r.Revision.Memo = sha256.New(), &hazard.Memo{}
	var refused refusals
	var seen disk.Names // a link or a second path can lead to a file again
	finder := r.Substitution.NewFinder(ctx)
	for o := range walk.Each(ctx, r.Search.Files(ctx, tops), r.newWorker) {
		if _, isNew := seen.Add(o.Real); !isNew {
			continue
		}
		if o.IsRulesFile() && !r.GlobNamesRules && !slices.ContainsFunc(tops, func(top project.Target) bool { return top.Real == o.Real }) {
			r.rulesLeft = append(r.rulesLeft, o.Name)
			continue
		}
		if o.postponed {
			o.change, o.refusal = finder.ChangeFile(r.Store, o.Target, r.Revision)
		}
		if c := o.change; c != nil {
			o.refusal = r.Change.Add(c.Before, c.After, c.ShownWhole(r.ResultBytes))
		}
		if o.refusal != nil {
			refused.add(o.Name, o.refusal)
		}
		if o.change == nil || refused.count > 0 {
			continue
		}
		r.count(o.change)
		if err := visit(o.change); err != nil {
			return err
		}
	}
	return cmp.Or(ctx.Err(), refused.err())
}

func (r *Run) newWorker(ctx context.Context) func(project.Target) outcome {
	finder := r.Substitution.NewFinder(ctx)
	return func(t project.Target) outcome {
		if info, err := os.Lstat(t.Real); err == nil && info.Size() > smallFileBytes {
			return outcome{Target: t, postponed: true}
		}
		change, refusal := finder.ChangeFile(r.Store, t, r.Revision)
		return outcome{Target: t, change: change, refusal: refusal}
	}
}

func (r *Run) count(c *FileChange) {
	const mostHazards = 3
	r.Files, r.Lines, r.Replacements = r.Files+1, r.Lines+c.Lines(), r.Replacements+c.Replacements
	fmt.Fprintf(r.digest, "%q %x %x\n", c.Before.Real, c.Before.Fingerprint().Hash, c.After.Fingerprint().Hash)
	r.Hazards = append(r.Hazards, c.After.HazardNotes()...)
	if len(r.Hazards) > mostHazards {
		r.Hazards = append(r.Hazards[:mostHazards], "There are more such hazards; `codepage-bridge check --hazards` lists those in a tree.")
	}
}

// Plan identifies all that the run would do: which files, and their bytes before and after.
func (r *Run) Plan() (id string, version ledger.Fingerprint) {
	r.digest.Sum(version.Hash[:0])
	return fmt.Sprintf("p%x", version.Hash[:5]), version // with a letter, so that no client takes it for a number
}

// Total counts what would change.
func (r *Run) Total() string {
	return fmt.Sprintf("%s in %s", report.Counted(r.Lines, "line"), report.Counted(r.Files, "file"))
}

// Notes says what may be wrong with the substitution, and what other programs may misread afterwards.
func (r *Run) Notes() []string {
	notes := slices.Clone(r.Hazards)
	if escape := r.Substitution.escape; escape != "" && r.Files > 0 {
		notes = append(notes, fmt.Sprintf("%s in the replacement is a backslash and a letter. "+
			"For a line break or a tab, give the character itself.", escape))
	}
	if pitfall := r.Substitution.Pitfall(); pitfall != "" && r.Files == 0 {
		notes = append(notes, pitfall)
	}
	if r.rulesLeft != nil {
		notes = append(notes, fmt.Sprintf("Left alone, though it has a match: %s. Rules change only if path names their file.",
			report.FirstFew(r.rulesLeft)))
	}
	return append(notes, r.Search.Warnings()...)
}

// Summary says how much changes, after a verb, or that nothing does.
func (r *Run) Summary(verb string) string {
	if r.Files == 0 {
		return r.Search.NothingFound("matches that the replacement would change")
	}
	return fmt.Sprintf("%s %s (%s).", verb, r.Total(), report.Counted(r.Replacements, "replacement"))
}
