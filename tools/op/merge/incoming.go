package merge

import (
	"context"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

// incomingConversion returns their rule for a path if this very merge brings in its conversion. Git runs drivers
// before it updates the work tree, so our rule is then the one that is about to go.
func incomingConversion(ctx context.Context, path string, ours rules.Decision) (_ rules.Decision, ok bool) {
	if ours.Was != nil {
		return ours, false
	}
	base, theirs := git.Incoming(ctx)
	if theirs == "" {
		return ours, false
	}
	rule := ruleAt(ctx, theirs, path)
	return rule, rule.Was != nil && ruleAt(ctx, base, path).Was == nil
}

// ruleAt returns what a commit's nearest rules file decides for a path. A broken one decides nothing.
func ruleAt(ctx context.Context, commit, path string) rules.Decision {
	for dir := path; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		name := filepath.Join(dir, rules.FileName)
		data, err := git.FileAt(ctx, commit, name)
		if err != nil {
			continue
		}
		absolute, _ := filepath.Abs(name) // git has just run in the current directory
		file, err := rules.Parse(absolute, data)
		if err != nil {
			break
		}
		absolute, _ = filepath.Abs(path)
		return file.Decide(absolute)
	}
	return rules.Decision{}
}
