// Package stdioclient is a small MCP client for a server that runs as a child
// process. It shares no code with the server, so it checks the real protocol.
package stdioclient

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
)

// Client is one connection. It is safe for concurrent use.
type Client struct {
	cmd   *exec.Cmd
	ended chan struct{}

	mu      sync.Mutex
	stdin   io.WriteCloser
	lastID  int
	waiting sync.Map // from request ID to chan response
}

type response struct {
	ID     int
	Result json.RawMessage
	Error  *struct{ Message string }
}

// Result is a tool's answer.
type Result struct {
	IsError bool
	Content []struct {
		Type, Text, MimeType string
		Data                 []byte
	}
}

// Text returns the answer's text.
func (r Result) Text() string {
	var texts []string
	for _, part := range r.Content {
		if part.Type == "text" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// Start runs cmd and makes the handshake. For a deadline, make cmd with a context.
func Start(cmd *exec.Cmd) (*Client, error) { return StartAs("codepage-bridge", cmd) }

// StartAs is [Start] for a client that gives another name.
func StartAs(name string, cmd *exec.Cmd) (*Client, error) {
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &Client{cmd: cmd, stdin: stdin, ended: make(chan struct{})}
	go c.receive(bufio.NewReader(stdout))
	hello := map[string]any{
		"protocolVersion": "2025-11-25",
		"capabilities":    struct{}{},
		"clientInfo":      map[string]string{"name": name, "version": "0"},
	}
	if err = c.Request("initialize", hello, new(any)); err == nil {
		err = c.send(map[string]any{"jsonrpc": "2.0", "method": "notifications/initialized"})
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Call runs a tool. A refusal is a result, not an error.
func (c *Client) Call(tool string, arguments any) (result Result, err error) {
	err = c.Request("tools/call", map[string]any{"name": tool, "arguments": arguments}, &result)
	return result, err
}

// Request sends any request and decodes its result.
func (c *Client) Request(method string, params, result any) error {
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.mu.Unlock()
	answer := make(chan response, 1)
	c.waiting.Store(id, answer)
	defer c.waiting.Delete(id)
	if err := c.send(map[string]any{"jsonrpc": "2.0", "id": id, "method": method, "params": params}); err != nil {
		return err
	}
	select {
	case r := <-answer:
		return r.decode(result)
	case <-c.ended:
	}
	if len(answer) > 0 {
		return (<-answer).decode(result)
	}
	return errors.New("the server ended without answering")
}

func (r response) decode(result any) error {
	if r.Error != nil {
		return fmt.Errorf("protocol error: %s", r.Error.Message)
	}
	return json.Unmarshal(r.Result, result)
}

func (c *Client) send(message any) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return json.NewEncoder(c.stdin).Encode(message)
}

// receive stops at anything on stdout that is not protocol.
func (c *Client) receive(stdout *bufio.Reader) {
	defer close(c.ended)
	for {
		line, err := stdout.ReadBytes('\n')
		var r response
		if err != nil || json.Unmarshal(line, &r) != nil {
			return
		}
		if answer, ok := c.waiting.LoadAndDelete(r.ID); ok {
			answer.(chan response) <- r
		}
	}
}

// Close ends the server's input and waits for it to exit.
func (c *Client) Close() error {
	_ = c.stdin.Close() // Wait reports what matters
	<-c.ended
	return c.cmd.Wait()
}
