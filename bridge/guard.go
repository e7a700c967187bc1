package bridge

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const maxRequestBytes = 64 << 20

// A guard is a stdio transport that outlasts bad input. The SDK's own ends the
// connection at a malformed or oversized line, and at the end of input drops
// the replies that are still being worked on.
type guard struct {
	in    *bufio.Reader
	limit int
	log   *slog.Logger

	incoming chan jsonrpc.Message
	closed   chan struct{}
	close    func()

	writing sync.Mutex
	out     io.Writer

	unanswered sync.Map // of request IDs
	answers    sync.WaitGroup
}

func newGuard(in io.Reader, out io.Writer, limit int, log *slog.Logger) *guard {
	g := &guard{
		in: bufio.NewReaderSize(in, 64<<10), out: out, limit: limit, log: log,
		incoming: make(chan jsonrpc.Message), closed: make(chan struct{}),
	}
	g.close = sync.OnceFunc(func() { close(g.closed) })
	return g
}

func (g *guard) Connect(context.Context) (mcp.Connection, error) {
	go g.receive()
	return g, nil
}

func (g *guard) SessionID() string { return "" }

func (g *guard) Close() error {
	g.close()
	return nil
}

func (g *guard) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-g.incoming:
		return message, nil
	case <-g.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (g *guard) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		if _, awaited := g.unanswered.LoadAndDelete(response.ID); awaited {
			defer g.answers.Done()
		}
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return g.writeLine(line)
}

func (g *guard) writeLine(line []byte) error {
	g.writing.Lock()
	defer g.writing.Unlock()
	_, err := g.out.Write(append(line, '\n'))
	return err
}

// receive passes on each good line until the input ends, then holds the
// connection open until every request has its answer.
func (g *guard) receive() {
	defer g.close()
	for {
		line, oversized, err := g.readLine()
		if message := g.admit(line, oversized); message != nil {
			select {
			case g.incoming <- message:
			case <-g.closed:
				return
			}
		}
		if err != nil {
			g.answers.Wait()
			return
		}
	}
}

// readLine returns the next line. Of an oversized one it keeps only the two
// ends, which is where an ID stands.
func (g *guard) readLine() (line []byte, oversized bool, err error) {
	var pieces [][]byte
	for size := 0; ; {
		piece, err := g.in.ReadSlice('\n')
		pieces = append(pieces, bytes.Clone(piece))
		size += len(bytes.TrimSuffix(piece, []byte("\n")))
		if size > g.limit {
			head, tail := pieces[0][:min(len(pieces[0]), endBytes)], bytes.Join(pieces[max(len(pieces)-2, 0):], nil)
			for errors.Is(err, bufio.ErrBufferFull) {
				piece, err = g.in.ReadSlice('\n')
				tail = append(append(tail[:0], lastBytes(tail)...), piece...)
			}
			return slices.Concat(head, lastBytes(tail)), true, err
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.Join(pieces, nil), false, err
		}
	}
}

// endBytes is how far from either end of a bad line its ID is sought.
const endBytes = 256

func lastBytes(line []byte) []byte { return line[max(len(line)-endBytes, 0):] }

// admit returns a line's message, or answers it with an error and returns nil.
func (g *guard) admit(line []byte, oversized bool) jsonrpc.Message {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	if oversized {
		g.reject(line, jsonrpc.CodeInvalidRequest, fmt.Sprintf("The request is over the limit of %d MiB. "+
			"Send the content in smaller parts.", g.limit>>20))
		return nil
	}
	if len(line) == 0 {
		return nil
	}
	if !json.Valid(line) {
		g.reject(line, jsonrpc.CodeParseError, "The line is not valid JSON. Send one JSON-RPC message per line.")
		return nil
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil || !isAnswerable(line, message) {
		g.reject(line, jsonrpc.CodeInvalidRequest, `The line is not one JSON-RPC 2.0 message. Send one object per line, not a batch, `+
			`with "jsonrpc":"2.0", a method, and as its ID a string or a whole number below 2^53.`)
		return nil
	}
	// A subscription is only answered when it ends, so nothing waits for it.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		g.answers.Add(1)
		if _, inUse := g.unanswered.LoadOrStore(request.ID, true); inUse {
			g.answers.Done()
			g.reject(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("The request ID %v is still in use. Give each request its own.",
				request.ID.Raw()))
			return nil
		}
	}
	return message
}

// isAnswerable finds what the SDK lets through but never answers, or answers
// under another ID: a request with no method, or an ID that is null or is rounded.
func isAnswerable(line []byte, message jsonrpc.Message) bool {
	request, ok := message.(*jsonrpc.Request)
	if !ok {
		response, ok := message.(*jsonrpc.Response)
		return ok && (response.Result != nil || response.Error != nil)
	}
	var envelope struct {
		ID json.RawMessage `json:"id"`
	}
	if err := json.Unmarshal(line, &envelope); err != nil || envelope.ID == nil || envelope.ID[0] == '"' {
		return true
	}
	id, err := strconv.ParseFloat(string(envelope.ID), 64)
	return err == nil && request.IsCall() && id == math.Trunc(id) && math.Abs(id) < 1<<53
}

func (g *guard) reject(line []byte, code int64, reason string) {
	g.log.Warn("rejected a line", "reason", reason)
	reply, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": salvageID(line), "error": jsonrpc.Error{Code: code, Message: reason}})
	if err == nil {
		err = g.writeLine(reply)
	}
	if err != nil {
		g.log.Error("cannot answer", "cause", err)
	}
}

// salvageID finds the ID of a request that cannot be decoded, so that its sender
// stops waiting. It must be the last member, or come before any nested value.
func salvageID(line []byte) json.RawMessage {
	const id = `"id"\s*:\s*(-?(?:0|[1-9]\d{0,17})|"[\w .:/-]*")\s*`
	if found := regexp.MustCompile(`^\{[^{\[]*?` + id + `[,}]`).FindSubmatch(line[:min(len(line), endBytes)]); found != nil {
		return found[1]
	}
	if found := regexp.MustCompile(`,\s*` + id + `(?:,[^{}\[\]]*)?\}$`).FindSubmatch(lastBytes(line)); found != nil {
		return found[1]
	}
	return json.RawMessage("null")
}
