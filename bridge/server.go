// Package bridge serves a workspace's tools over MCP.
//
// catalog*.go describe the tools, schema.go derives their schemas, arguments.go
// checks and decodes their arguments, guard.go keeps a bad line from ending the
// connection, roots.go asks the client for its roots, client.go lets its
// hooks say who calls, and known.go holds a client to its own limits.
package bridge

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// Server is an MCP server for one client.
type Server struct {
	Workspace *tools.Workspace
	Version   string
	Log       *slog.Logger
	Client    Client
	Known     []Known
}

// Serve answers requests, one per line, until in ends and all are answered.
func (s Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	return s.serve(ctx, in, out, Tools())
}

func (s Server) serve(ctx context.Context, in io.Reader, out io.Writer, served []Tool) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	options := &mcp.ServerOptions{Logger: s.Log, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}}
	options.Capabilities.Experimental = s.experimentalCapabilities()
	wanted := s.Client.Wanted(ctx)
	select {
	case <-wanted:
		options.Instructions = instructions
	default:
		options.Capabilities.Tools.ListChanged = true
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "codepage-bridge", Version: s.Version}, options)
	s.addHookTool(server)
	server.AddReceivingMiddleware(s.recoverPanics)
	memory := newMemoryReleaser()
	offer := func() {
		select {
		case <-wanted:
			for _, t := range served {
				server.AddTool(t.definition(s.Workspace.MaxResultBytes()), s.handler(t, memory))
			}
		case <-ctx.Done():
		}
	}
	if options.Capabilities.Tools.ListChanged {
		go offer()
	} else {
		offer()
	}
	return server.Run(ctx, newGuard(in, out, maxRequestBytes, s.Log))
}

func (s Server) handler(t Tool, memory memoryReleaser) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		from := originOf(request, t)
		if t.usesRoots || s.Workspace.Policy().NeedsClientRoots() || s.Client.NeedsRoots(from) {
			roots, question := clientRoots(ctx, request)
			if question != nil {
				return question, nil
			}
			ctx, from.Roots = access.WithClientRoots(ctx, roots), roots
		}
		workspace, err := s.workspaceFor(ctx, from)
		if err != nil {
			return refusal(err.Error()), nil
		}
		defer memory.beginCall()()
		started := time.Now()
		result, err := t.call(ctx, workspace, request.Params.Arguments)
		s.Log.Debug("call", "tool", t.Name, "took", time.Since(started), "refusal", err)
		if err != nil {
			return refusal(err.Error()), nil
		}
		return toolResult(result), nil
	}
}

// recoverPanics turns a panic into an error for the one request.
func (s Server) recoverPanics(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		defer func() {
			cause := recover()
			if cause == nil {
				return
			}
			s.Log.Error("panic", "method", method, "cause", cause, "stack", string(debug.Stack()))
			message := fmt.Sprintf("Internal error in codepage-bridge: %v. "+
				"Read the file to see its state, try another way, and ask the user to report this.", cause)
			if _, isCall := request.(*mcp.CallToolRequest); isCall {
				result, err = refusal(message), nil
			} else {
				result, err = nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: message}
			}
		}()
		return next(ctx, method, request)
	}
}

func toolResult(result report.Result) *mcp.CallToolResult {
	if result.Failed {
		return refusal(result.Text())
	}
	content := make([]mcp.Content, len(result.Parts))
	for i, part := range result.Parts {
		if part.MIME != "" {
			content[i] = &mcp.ImageContent{Data: part.Image, MIMEType: part.MIME}
		} else {
			content[i] = &mcp.TextContent{Text: part.Text}
		}
	}
	return &mcp.CallToolResult{Content: content}
}

// maxErrorBytes keeps an error below the size at which clients cut it.
const maxErrorBytes = 8_000

// refusal keeps both ends of a long message: the cause and the next step.
func refusal(message string) *mcp.CallToolResult {
	const gap = " […] "
	message = strings.ToValidUTF8(message, "\uFFFD")
	if half := (maxErrorBytes - len(gap)) / 2; len(message) > maxErrorBytes {
		message = strings.ToValidUTF8(message[:half]+gap+message[len(message)-half:], "")
	}
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: message}}}
}
