package policy

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/share"
)

// instead names our tool for each action of a built-in one.
var instead = map[agent.Action]string{
	agent.Reads: "Read", agent.Searches: "Grep", agent.Edits: "Edit", agent.Writes: "Write", agent.Patches: "Patch",
}

// Guard turns one of the agent's own tools away from files that need the bridge.
func (p Policy) Guard(ctx context.Context, e agent.Event) agent.Answer {
	for _, path := range e.Paths {
		path = agent.RealPath(p.Start, path)
		why := p.Obstacle(ctx, path, e.Action != agent.Reads && e.Action != agent.Searches)
		if why == "" && e.Action == agent.Searches {
			why = p.legacyBelow(path)
		}
		if why != "" {
			return p.TurnAway(e, why)
		}
	}
	if e.Vague && p.legacyBelow(p.Start) != "" {
		return p.TurnAway(e, p.legacyBelow(p.Start)+", and without an exact absolute path this call could reach one")
	}
	return agent.Answer{}
}

// legacyBelow says why a search of a directory would miss text, or returns "".
func (p Policy) legacyBelow(dir string) string {
	file, _ := p.RulesFor(dir) // broken ones are reported when a file is opened
	isLegacy := func(c *codec.Codec) bool { return c != codec.UTF8() }
	if file == nil || agent.IsRegular(dir) || !slices.ContainsFunc(file.Codecs(), isLegacy) {
		return ""
	}
	return fmt.Sprintf("Files in %s may be in legacy encodings, by %s", dir, rules.FileName)
}

// TurnAway refuses a call of a built-in tool, and names the one to make instead.
func (p Policy) TurnAway(e agent.Event, why string) agent.Answer {
	const format = "%s. The built-in %s knows only UTF-8, so use %s%s instead. Do not convert the file or use the shell."
	return agent.Answer{Refusal: fmt.Sprintf(format, strings.TrimSuffix(why, "."), e.Tool, p.Prefix, instead[e.Action])}
}

// Obstacle says why reading or writing a file needs the bridge, or returns "".
func (p Policy) Obstacle(ctx context.Context, path string, writes bool) string {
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
	if _, err := p.RulesFor(filepath.Dir(path)); err != nil {
		return fmt.Sprintf("The encoding of %s is unknown until its rules are repaired: %v", path, err)
	}
	return ""
}

// RulesFor returns the rules that hold in a directory, or nil.
func (p Policy) RulesFor(dir string) (*rules.File, error) {
	if !share.Reachable(p.Start, dir) {
		return nil, nil
	}
	if path, _ := rules.Find(dir); path != "" { // a directory that cannot be searched cannot be read either
		return rules.Load(path)
	}
	return nil, nil
}
