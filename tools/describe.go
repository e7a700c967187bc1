package tools

import (
	"context"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// A Description is what the tools take a file for.
type Description struct {
	Rule   rules.Decision
	Format codec.Format // of a missing file, what it would get
	Exists bool
	Media  bool // a picture, PDF or notebook, to which no rule applies
	Binary bool // not text under its rule, nor media
	// ValidUTF8 is whether its bytes are, whatever the rule says.
	ValidUTF8 bool
}

// Describe gives a hook the tools' own answer about a file, or their refusal.
func (w *Workspace) Describe(ctx context.Context, path string) (Description, error) {
	t, err := w.files.ResolveFile(ctx, path, access.Reading)
	if err != nil {
		return Description{}, err
	}
	file, err := w.files.Load(t)
	if err != nil {
		return Description{}, err
	}
	return Description{
		Rule: file.Rule, Format: file.Format, Exists: file.Exists,
		Media: file.Kind == project.Media, Binary: file.Kind == project.Binary, ValidUTF8: utf8.Valid(file.Data),
	}, nil
}
