package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A Client fits the server to what one client tells it beyond the protocol.
// Its methods are called concurrently.
type Client interface {
	// Workspace returns the workspace for a call, or its refusal.
	Workspace(ctx context.Context, from Origin) (*tools.Workspace, error)
	// NeedsRoots reports whether Workspace must be told the client's roots for a call. To ask for them takes a round trip.
	NeedsRoots(from Origin) bool
	// Hook answers a call of [HookTool]. The roots are the directories that the client advertises.
	Hook(ctx context.Context, arguments json.RawMessage, roots []string) (string, error)
	// Wanted returns a channel that is closed once the tools should be offered.
	Wanted(ctx context.Context) <-chan struct{}
}

// An Origin is a call of a tool as it arrives, and who sent it.
type Origin struct {
	Client    string // what the client calls itself
	Tool      Tool
	Arguments json.RawMessage
	Meta      map[string]any
	Roots     []string // the directories that the client advertises, if the call depends on them
}

// HookTool is the tool through which a client's hooks reach the server. It is
// not listed, so a model is never offered it.
const HookTool = "Hook"

// Call runs a tool on arguments as a client sends them. Unlike the server, it does
// not first recover a change whose process was killed: the note about that would reach nobody.
func Call(ctx context.Context, w *tools.Workspace, name string, arguments json.RawMessage) (report.Result, error) {
	if t, ok := Find(name); ok {
		return t.run(ctx, w, arguments)
	}
	return report.Result{}, fmt.Errorf("There is no tool called %s.", name)
}

func (s Server) addHookTool(server *mcp.Server) {
	hook := &mcp.Tool{Name: HookTool, InputSchema: schema{Type: "object"}}
	server.AddTool(hook, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		roots, question := clientRoots(ctx, request)
		if question != nil {
			return question, nil
		}
		from := originOf(request, Tool{})
		from.Roots = roots
		answer, err := s.hook(access.WithClientRoots(ctx, roots), from)
		if err != nil {
			return refusal(err.Error()), nil
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer}}}, nil
	})
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if list, ok := result.(*mcp.ListToolsResult); ok && list != nil {
				list.Tools = slices.DeleteFunc(list.Tools, func(t *mcp.Tool) bool { return t.Name == HookTool })
			}
			return result, err
		}
	})
}
