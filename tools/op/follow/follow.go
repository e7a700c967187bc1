// Package follow makes the rules follow the files and folders that have been moved. It is Repair's first step.
//
// A rule that matches no file any more is renamed to where most of its files have gone, unless a file would read worse for that.
package follow

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/past"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
)

// Renames are the changes that Repair makes to rules.
type Renames struct {
	Rules map[string]*rules.File // as they will be, by their root
	Lines []string               // one for each renamed rule
	trees []tree
}

// Plan works out the renaming of the rules whose files have gone to one of paths.
func Plan(ctx context.Context, store *project.Store, paths []access.Path) Renames {
	r, done := Renames{Rules: map[string]*rules.File{}}, map[string]bool{}
	for _, path := range paths {
		scope := store.Policy.Scope(path.Dir())
		if scope.Rules == nil || done[scope.Root] {
			continue
		}
		done[scope.Root] = true
		root := access.Path{Path: disk.Path{Absolute: scope.Root, Real: scope.Root}, IsDir: true}
		t := tree{store, root, scope.Rules}
		if next, lines := t.followed(ctx, paths); lines != nil {
			r.Rules[scope.Root], r.Lines, r.trees = next, append(r.Lines, lines...), append(r.trees, t)
		}
	}
	return r
}

// Stage adds the renames to a change.
func (r Renames) Stage(ctx context.Context, change *project.Change) error {
	for _, t := range r.trees {
		if err := t.stage(ctx, change, r.Rules[t.root.Real]); err != nil {
			return fmt.Errorf("The rules have to follow files that were moved: %s %w", strings.Join(r.Lines, " "), err)
		}
	}
	return ctx.Err()
}

// A tree is the files that one rules file decides.
type tree struct {
	store *project.Store
	root  access.Path
	rules *rules.File
}

func (t tree) scan() *project.Scan {
	return t.store.NewScan(project.ScanOptions{Root: t.root.Real, Options: walk.Options{NoWorktrees: true}}, t.root)
}

func (t tree) stage(ctx context.Context, change *project.Change, next *rules.File) error {
	target, err := t.store.RulesFile(ctx, t.root.Real)
	if err != nil {
		return err
	}
	file, err := change.Load(ctx, target)
	if err != nil {
		return err
	}
	if file.Exists && !bytes.Equal(file.Data, t.rules.Bytes()) {
		return fmt.Errorf("%s changed meanwhile. Nothing was written; try again.", file.Name)
	}
	return change.AddBytes(file, next.Bytes())
}

// A move is a rule's place, and where it has gone.
type move struct {
	from rules.Place
	to   string
}

// followed returns the rules after their renames, and a line for each.
func (t tree) followed(ctx context.Context, paths []access.Path) (next *rules.File, lines []string) {
	idle := t.idlePlaces(ctx)
	if len(idle) == 0 {
		return nil, nil
	}
	moves, moved := t.moves(ctx, idle)
	next = t.rules
	// The rules of one folder go together, as its exceptions make sense only beside its main rule.
	for _, group := range byFolder(moves) {
		renamed, said := next, []string(nil)
		for _, m := range group {
			to := filepath.Join(t.root.Real, m.to)
			wanted := slices.ContainsFunc(paths, func(p access.Path) bool { return disk.Within(p.Real, to) || disk.Within(to, p.Real) })
			if after, err := renamed.Move(m.from, m.to); err == nil && wanted {
				renamed = after
				said = append(said, fmt.Sprintf("%s was moved to %s, so its rule `%s` follows.", m.from.Path, m.to, m.from.Rule))
			}
		}
		if said != nil && t.isBetter(ctx, next, renamed, moved) {
			next, lines = renamed, append(lines, said...)
		}
	}
	return next, lines
}

// idlePlaces returns the places of the rules that match no file.
func (t tree) idlePlaces(ctx context.Context) []rules.Place {
	idle := t.rules.Places()
	for f := range t.scan().Files(ctx) {
		idle = slices.DeleteFunc(idle, func(p rules.Place) bool { return p.Match(f.Entry.Rel) })
		if len(idle) == 0 {
			break
		}
	}
	return idle
}

// moves returns where most files of each place have gone, and the files that have come from there.
func (t tree) moves(ctx context.Context, idle []rules.Place) (moves []move, moved map[string]bool) {
	earlier := past.New(ctx, t.store)
	defer earlier.Close()
	formerPath := func(_ project.Listed, file *project.File) string {
		for v, err := range earlier.Versions(file, false) { // Repair reports the error
			if rel, outside := filepath.Rel(t.root.Real, v.Path); err == nil && outside == nil && v.Path != file.Real {
				return filepath.ToSlash(rel)
			}
		}
		return ""
	}
	votes, moved := map[move]int{}, map[string]bool{}
	for f, former := range project.Examine(ctx, t.scan(), formerPath) {
		for _, p := range idle {
			if len(former) < len(p.Path) || !strings.EqualFold(former[:len(p.Path)], p.Path) || !p.Match(former) {
				continue
			}
			moved[f.Real] = true
			if to, sameBelow := strings.CutSuffix(f.Entry.Rel, former[len(p.Path):]); sameBelow && to != "" {
				votes[move{p, to}]++
			}
		}
	}
	moves = slices.SortedFunc(maps.Keys(votes), func(a, b move) int {
		return cmp.Or(a.from.Line-b.from.Line, votes[b]-votes[a], strings.Compare(a.to, b.to))
	})
	return slices.CompactFunc(moves, func(a, b move) bool { return a.from == b.from }), moved
}

// byFolder groups the moves by the outermost place that holds them.
func byFolder(moves []move) (groups [][]move) {
	slices.SortStableFunc(moves, func(a, b move) int { return strings.Compare(a.from.Path+"/", b.from.Path+"/") })
	for _, m := range moves {
		if last := len(groups) - 1; last >= 0 && strings.HasPrefix(m.from.Path+"/", groups[last][0].from.Path+"/") {
			groups[last] = append(groups[last], m)
		} else {
			groups = append(groups, []move{m})
		}
	}
	return groups
}

// isBetter reports whether next gives moved files their rules back. It must not change the text of any file that was there
// already, nor undo a conversion that went with the move.
func (t tree) isBetter(ctx context.Context, now, next *rules.File, moved map[string]bool) bool {
	loader := t.store.NewLoader()
	helped, harmed, onlyASCII := 0, 0, false
	for f := range t.scan().Files(ctx) {
		before, after := f.Target, f.Target
		before.Rule, after.Rule = now.Decide(f.Real), next.Decide(f.Real)
		if meaning(before.Rule) == meaning(after.Rule) {
			continue
		}
		file, err := loader.Load(before, f.Entry)
		if err != nil || file.Kind == project.Media {
			continue
		}
		recoded := before.Rule.Codec != after.Rule.Codec && file.Kind == project.Text && !file.IsASCII() && file.Misfit() == nil
		switch {
		case recoded && !moved[f.Real]:
			return false
		case recoded && after.Classify(file.Data).Misfit() != nil:
			harmed++
		case moved[f.Real] && file.IsASCII():
			onlyASCII = true
		case moved[f.Real]:
			helped++
		}
	}
	return helped > harmed || onlyASCII && harmed == 0
}

// meaning leaves out of a decision which line made it.
func meaning(d rules.Decision) rules.Decision {
	d.Line, d.Rule = 0, ""
	return d
}
