// Package stdioclient lets tests call a server that runs as a child process, through the SDK's client.
package stdioclient

import (
	"context"
	"os/exec"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Client is one connection. It is safe for concurrent use. Close ends the server's input, and waits for it to exit.
type Client struct{ *mcp.ClientSession }

// Start runs cmd and makes the handshake.
func Start(cmd *exec.Cmd) (*Client, error) { return StartAs("codepage-bridge", cmd) }

// StartAs is [Start] for a client that gives another name.
func StartAs(name string, cmd *exec.Cmd) (*Client, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: name}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	transport := &mcp.CommandTransport{Command: cmd, TerminateDuration: time.Hour} // a server must end by itself
	session, err := client.Connect(context.Background(), transport, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	return &Client{session}, err
}

// Result is a tool's answer.
type Result struct{ mcp.CallToolResult }

// Call runs a tool. A refusal is a result, not an error.
func (c *Client) Call(tool string, arguments any) (Result, error) {
	result, err := c.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return Result{}, err
	}
	return Result{*result}, nil
}

// Text returns the answer's text.
func (r Result) Text() string {
	var texts []string
	for _, part := range r.Content {
		if part, ok := part.(*mcp.TextContent); ok {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}
