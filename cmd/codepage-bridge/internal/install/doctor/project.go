package doctor

import (
	"context"
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
)

func (e exam) rulesForGonePaths(file *rules.File) {
	var gone []string
	for _, place := range file.Gone() {
		gone = append(gone, fmt.Sprintf("`%s` (line %d)", place.Rule, place.Line))
	}
	if gone != nil {
		e.Note("Some rules are for paths that are gone: %s. If the files were moved, `%s repair` makes the rules follow.",
			report.FirstFew(gone), e.Self())
	}
}

// versionControl says where the earlier versions of files come from, if not from where the user would expect.
func (e exam) versionControl(ctx context.Context) {
	c, found := checkout.Find(e.Dir)
	if !found {
		return
	}
	if !c.IsInstalled() {
		e.Note("%s is not on the PATH, so earlier versions of files come only from the bridge's own copies, "+
			"and Grep and Replace may take in files that it ignores. Install its command line program.", c.Program)
		return
	}
	history, err := c.Open(ctx, c.Top, 0)
	if err != nil {
		e.Problem("Until that works, Repair and check --since fail.", "%v", err)
		return
	}
	history.Close()
}
