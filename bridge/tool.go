package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A Tool joins what the model is told to the method that does the work.
type Tool struct {
	Name   string
	Writes bool
	// AlwaysAsks marks a writer that setup never allows, as it changes what the bytes of other files mean.
	AlwaysAsks bool

	description string
	input       schema
	alwaysLoad  bool // not hidden behind the client's tool search
	usesRoots   bool
	namesAll    bool // its arguments name every file that it changes
	parse       parser
}

// Find returns the tool of that name.
func Find(name string) (Tool, bool) {
	for _, t := range Tools() {
		if t.Name == name {
			return t, true
		}
	}
	return Tool{}, false
}

// A Request is one call of a tool, with its arguments decoded.
type Request struct {
	Named  []string // the paths in its arguments, as they were given
	Glob   string   // what it selects files by, which can lead out of those paths
	DryRun bool     // it only shows what it would change

	namesAll bool
	run      func(context.Context, *tools.Workspace) (report.Result, error)
}

type parser func(schema, json.RawMessage) (Request, error)

// parses adapts a method of the workspace to raw arguments, of which describe says what a hook needs to know.
func parses[Args any](
	method func(*tools.Workspace, context.Context, Args) (report.Result, error), describe func(Args) Request,
) parser {
	return func(input schema, raw json.RawMessage) (Request, error) {
		var args Args
		err := input.decode(raw, &args)
		if err != nil {
			_ = json.Unmarshal(raw, &args) // a hook still learns what it can
		}
		request := describe(args)
		request.run = func(ctx context.Context, w *tools.Workspace) (report.Result, error) {
			if err != nil {
				return report.Result{}, err
			}
			return method(w, ctx, args)
		}
		return request, err
	}
}

func given(path string) []string {
	if path == "" {
		return nil
	}
	return []string{path}
}

// Parse decodes arguments as a client sends them. An error is the tool's refusal of them;
// the request then has as much as could be decoded.
func (t Tool) Parse(arguments json.RawMessage) (Request, error) {
	request, err := t.parse(t.input, arguments)
	request.namesAll = t.namesAll
	return request, err
}

// Reaches returns the paths that a call starts from: those that it names, or the folder that its glob leads to.
func (r Request) Reaches(w *tools.Workspace) []string {
	if r.Glob == "" {
		return r.Named
	}
	return []string{cmp.Or(w.SearchRoot(cmp.Or(r.Named...), r.Glob), ".")}
}

// Diff returns as much of what a call of any writer would change as one result holds, or "" if the call would be refused.
func (r Request) Diff(ctx context.Context, w *tools.Workspace) string {
	preview := &project.Preview{Room: w.MaxResultBytes()}
	_, _ = r.run(ctx, w.Previewing(preview)) // the call itself will say why
	return preview.Diff()
}

// Preview tells what a call of a writer would change, and changes nothing. It has no diff for a tool whose
// arguments show the change. After an error the call is likely to be refused, and some paths may be missing.
func (r Request) Preview(ctx context.Context, w *tools.Workspace) (*project.Preview, error) {
	preview := &project.Preview{}
	if !r.namesAll {
		_, err := r.run(ctx, w.Rehearsal(preview))
		return preview, err
	}
	var refusals error
	for _, name := range r.Named {
		path, err := w.Locate(ctx, name)
		if err == nil {
			preview.AddPath(path)
		}
		refusals = errors.Join(refusals, err)
	}
	return preview, refusals
}

func (t Tool) run(ctx context.Context, w *tools.Workspace, arguments json.RawMessage) (report.Result, error) {
	request, _ := t.Parse(arguments) // run returns the refusal
	return request.run(ctx, w)
}

func (t Tool) call(ctx context.Context, w *tools.Workspace, arguments json.RawMessage) (report.Result, error) {
	return w.AfterRecovery(ctx, func(w *tools.Workspace) (report.Result, error) { return t.run(ctx, w, arguments) })
}

func (t Tool) definition(maxResultBytes int) *mcp.Tool {
	const clientCeiling = 500_000
	meta := mcp.Meta{"anthropic/maxResultSizeChars": min(maxResultBytes, clientCeiling)}
	if t.alwaysLoad {
		meta["anthropic/alwaysLoad"] = true
	}
	return &mcp.Tool{
		Meta: meta, Name: t.Name, Description: t.description, InputSchema: t.input,
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint: !t.Writes, IdempotentHint: !t.Writes, DestructiveHint: new(t.Writes), OpenWorldHint: new(false),
		},
	}
}
