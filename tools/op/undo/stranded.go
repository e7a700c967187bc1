package undo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// checkStranded refuses to take rules back together with their files, if a file that has come since
// is in the encoding that they give it today. It would be left under the old rule.
func (r *Reversal) checkStranded(ctx context.Context, now, restored *project.File) error {
	p, err := r.store.OpenProject(filepath.Dir(now.Real), now)
	old, oldErr := rules.Parse(restored.Real, restored.Data)
	if err != nil || oldErr != nil {
		return nil // broken rules decide nothing
	}
	goesBack := map[string]bool{}
	for _, entry := range r.entries {
		for f := range entry.Files() {
			goesBack[f.Path] = true
		}
	}
	stranded, loader, mayBeNewer := report.List{Room: 2_000}, r.store.NewLoader(), r.newerThanChange()
	for f := range p.NewScan(walk.Options{}).Files(ctx) {
		then := project.Target{Path: f.Path, Rule: old.Decide(f.Real)}
		if f.Err != nil || goesBack[f.Real] || then.Rule.Codec == f.Rule.Codec || !mayBeNewer(f.Real) {
			continue
		}
		file, err := loader.Load(f.Target, f.Entry)
		if err == nil && file.CheckText() == nil && !file.ReadsLike(then.Classify(file.Data)) {
			stranded.Add(fmt.Sprintf("%s (%s, then %s)", f.Name, f.Rule.Codec.Name(), then.Rule.Codec.Name()))
		}
	}
	if stranded.Count > 0 {
		return fmt.Errorf("The rules go back too, and would misread files that were written since: %s. Take back their changes first, "+
			"by naming each file. Or move them out of the project, and afterwards bring them back with a rule of their own.",
			stranded.Names())
	}
	return ctx.Err()
}

// newerThanChange returns the test for a file that may have come since. It compares with the time of
// the change's record, which the same coarse clock gave.
func (r *Reversal) newerThanChange() func(real string) bool {
	record, recordErr := os.Stat(r.latest.Path)
	var stamper walk.Stamper
	return func(real string) bool {
		stamp, err := stamper.Stamp(real)
		return recordErr != nil || err != nil || stamp.TouchedSince(record.ModTime())
	}
}
