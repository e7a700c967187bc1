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
	stranded, loader := report.List{Room: 2_000}, r.store.NewLoader()
	for f := range p.NewScan(walk.Options{}).Files(ctx) {
		then := project.Target{Path: f.Path, Rule: old.Decide(f.Real)}
		if f.Err != nil || goesBack[f.Real] || then.Rule.Codec == f.Rule.Codec || !r.mayBeNewer(f.Real) {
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

// mayBeNewer needs no time after a conversion, which leaves every other file as it read before.
func (r *Reversal) mayBeNewer(real string) bool {
	info, err := os.Stat(real)
	return r.latest.Label == "convert" || err != nil || !info.ModTime().Before(r.latest.Time)
}
