package hook

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// maxSearchFiles is how many files the hook looks at before a Grep. In a larger tree it goes by the rules.
const maxSearchFiles = 1000

// checkSearch says why the built-in Grep would miss text, or returns "". Only the first
// release's settings send Grep here: today's let it run, and mendGrep replaces its result.
func (h handler) checkSearch(ctx context.Context, input builtInInput) string {
	if !h.reachable(input.Path) {
		return ""
	}
	if agent.IsRegular(input.Path) {
		return h.policy().Obstacle(ctx, h.realPath(input.Path), false)
	}
	file, err := h.policy().RulesFor(input.Path)
	seen, legacy := 0, err != nil || file != nil && slices.ContainsFunc(file.Codecs(), func(c *codec.Codec) bool { return c != codec.UTF8() })
	for d := range h.workspace.Reach(ctx, tools.GrepArgs{Path: input.Path}) {
		legacy = legacy || d.Codec != codec.UTF8() // by a deeper rules file
		if seen++; seen > maxSearchFiles && legacy {
			return "This search reaches too many files to tell whether all are UTF-8"
		} else if seen > maxSearchFiles {
			return ""
		}
	}
	for d := range h.workspace.Reach(ctx, tools.GrepArgs{Path: input.Path, Glob: input.Glob, Type: input.Type}) {
		if why := h.policy().Obstacle(ctx, filepath.Join(d.Root, d.Path), false); why != "" {
			return "This search reaches files that it would misread: " + why
		}
	}
	return ""
}
