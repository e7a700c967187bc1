package bridge

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// rootsByRetry is the first protocol version in which a server cannot send a
// request. It asks inside a result instead, and the client calls again.
const rootsByRetry = "2026-07-28"

// clientRoots returns the directories that the client advertises, or else a
// result that asks for them. They are never cached, so they are never stale.
//
//nolint:staticcheck // Roots are deprecated in the protocol, but clients still advertise them.
func clientRoots(ctx context.Context, request *mcp.CallToolRequest) (dirs []string, question *mcp.CallToolResult) {
	const key, timeout = "roots", 5 * time.Second
	if client := request.ClientCapabilities(); client == nil || client.RootsV2 == nil {
		return nil, nil
	}
	answer, _ := request.Params.InputResponses[key].(*mcp.ListRootsResult)
	if request.ProtocolVersion() < rootsByRetry {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		answer, _ = request.Session.ListRoots(ctx, nil) // on failure, the call goes on without roots
	} else if request.Params.RequestState != key && answer == nil {
		return nil, &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{key: &mcp.ListRootsParams{}}, RequestState: key}
	}
	if answer == nil {
		return nil, nil
	}
	for _, root := range answer.Roots {
		if root != nil && LocalPath(root.URI) != "" {
			dirs = append(dirs, LocalPath(root.URI))
		}
	}
	return dirs, nil
}

// LocalPath returns the path of a file URI on this machine, or "". Some clients send the path itself.
func LocalPath(uri string) string {
	if filepath.IsAbs(uri) {
		return uri
	}
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" && parsed.Host != "localhost" {
		return ""
	}
	if withDrive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(withDrive) != "" {
		return filepath.FromSlash(withDrive)
	}
	return filepath.FromSlash(parsed.Path)
}
