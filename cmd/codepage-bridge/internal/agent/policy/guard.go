package policy

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// instead names our tool for each action of a built-in one.
var instead = map[agent.Action]string{
	agent.Reads: "Read", agent.Searches: "Grep", agent.Edits: "Edit", agent.Writes: "Write", agent.Patches: "Patch",
}

// Guard turns one of the agent's own tools away from files that need the bridge.
func (p Policy) Guard(ctx context.Context) agent.Answer {
	if instead[p.Action] == "" {
		return agent.Answer{}
	}
	why := p.objection(ctx)
	if why == "" {
		return agent.Answer{}
	}
	const format = "%s. The built-in %s knows only UTF-8, so use %s%s instead. Do not convert the file or use the shell."
	return agent.Answer{Refusal: fmt.Sprintf(format, strings.TrimSuffix(why, "."), p.Tool, p.Prefix, instead[p.Action])}
}

// objection says why the call needs the bridge, or returns "".
func (p Policy) objection(ctx context.Context) string {
	const legacyBelow = "Files in %s may be in legacy encodings, by " + rules.FileName
	for _, path := range p.Paths {
		path = agent.RealPath(p.Start, path)
		if why := p.obstacle(ctx, path, p.Action != agent.Reads && p.Action != agent.Searches); why != "" {
			return why
		}
		if p.Action == agent.Searches && agent.HasLegacyRule(p.Start, path) && !agent.IsRegular(path) {
			return fmt.Sprintf(legacyBelow, path)
		}
	}
	if p.Vague && agent.HasLegacyRule(p.Start, p.Start) {
		return fmt.Sprintf(legacyBelow+", and without an exact absolute path this call could reach one", p.Start)
	}
	return ""
}

// obstacle says why reading or writing a file needs the bridge, or returns "".
func (p Policy) obstacle(ctx context.Context, path string, writes bool) string {
	d, err := p.Workspace.Describe(ctx, path)
	isNotebook := strings.EqualFold(filepath.Ext(path), ".ipynb") // which only the agent can edit
	switch {
	case err != nil:
		return p.BrokenRules(path)
	case writes && !d.ValidUTF8 && !NeedsBridge(d):
		return fmt.Sprintf("%s is not valid UTF-8", path)
	case !NeedsBridge(d) || isNotebook && !d.Exists || d.Binary && !writes:
		return ""
	case d.Format.Codec != d.Rule.Codec:
		return fmt.Sprintf("%s is %s, by its BOM", path, d.Format.Codec.Name())
	case d.Format.Codec == codec.UTF8():
		return fmt.Sprintf("%s has its BOM set by %s", path, d.Rule)
	}
	return fmt.Sprintf("%s is %s, by %s", path, d.Format.Codec.Name(), d.Rule)
}

// NeedsBridge reports whether an agent's own tools would misread a file or write it wrongly.
func NeedsBridge(d tools.Description) bool {
	return !d.Media && (d.Format.Codec != codec.UTF8() || d.Rule.Codec != codec.UTF8() || d.Rule.BOM != rules.BOMUnset)
}

// BrokenRules returns the fault in a path's rules, or "". After any other refusal, the bridge could not help.
func (p Policy) BrokenRules(path string) string {
	if _, err := agent.RulesFor(p.Start, filepath.Dir(path)); err != nil {
		return fmt.Sprintf("The encoding of %s is unknown until its rules are repaired: %v", path, err)
	}
	return ""
}
