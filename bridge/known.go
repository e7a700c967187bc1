package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// Known is a client that the server recognises by its name, however it was registered, and the limits that it is held to.
type Known struct {
	Name        string // in lower case; what the client calls itself starts with it
	ResultBytes int    // the most text that it passes on to the model, if that is less than the default
	Capability  string // an experimental one, if any, for which it tells the server more
	// Caller describes whoever makes a call.
	Caller func(from Origin) (access.Caller, error)
	// Hook, unless it is nil, answers this client's calls of [HookTool].
	Hook func(ctx context.Context, w *tools.Workspace, arguments json.RawMessage) (string, error)
}

func originOf(request *mcp.CallToolRequest, t Tool) Origin {
	from := Origin{Tool: t, Arguments: request.Params.Arguments, Meta: request.Params.Meta}
	if client := request.ClientInfo(); client != nil {
		from.Client = client.Name
	}
	return from
}

func (s Server) known(client string) (Known, bool) {
	for _, k := range s.Known {
		if strings.HasPrefix(strings.ToLower(client), k.Name) {
			return k, true
		}
	}
	return Known{}, false
}

// workspaceFor returns the workspace for a call, within its client's limits.
func (s Server) workspaceFor(ctx context.Context, from Origin) (*tools.Workspace, error) {
	w, err := s.Client.Workspace(ctx, from)
	k, isKnown := s.known(from.Client)
	if err != nil || !isKnown {
		return w, err
	}
	caller, err := k.Caller(from)
	if err != nil {
		return nil, err
	}
	return w.WithResultsUpTo(cmp.Or(k.ResultBytes, w.MaxResultBytes())).For(caller)
}

// hook answers a call of [HookTool].
func (s Server) hook(ctx context.Context, from Origin) (string, error) {
	k, _ := s.known(from.Client)
	if k.Hook == nil {
		return s.Client.Hook(ctx, from.Arguments, from.Roots)
	}
	w, err := s.workspaceFor(ctx, from)
	if err != nil {
		return "", err
	}
	return k.Hook(ctx, w, from.Arguments)
}

func (s Server) experimentalCapabilities() map[string]any {
	capabilities := map[string]any{}
	for _, k := range s.Known {
		if k.Capability != "" {
			capabilities[k.Capability] = struct{}{}
		}
	}
	return capabilities
}
