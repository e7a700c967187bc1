package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

const handshake = `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"0"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

func callLine(id int, name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", id, name, arguments)
}

func testServer(t testing.TB, options tools.Options) Server {
	t.Helper()
	options.Start = t.TempDir()
	workspace, err := tools.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return Server{Workspace: workspace, Version: "test", Log: slog.New(slog.DiscardHandler), Client: plainClient{workspace}}
}

// plainClient says nothing beyond the protocol.
type plainClient struct{ workspace *tools.Workspace }

func (c plainClient) Workspace(context.Context, Origin) (*tools.Workspace, error) {
	return c.workspace, nil
}

func (plainClient) NeedsRoots(Origin) bool { return false }

func (plainClient) Hook(context.Context, json.RawMessage, []string) (string, error) { return "{}", nil }

func (plainClient) Wanted(context.Context) <-chan struct{} {
	now := make(chan struct{})
	close(now)
	return now
}

func takes[Args any](method func(*tools.Workspace, context.Context, Args) (report.Result, error)) parser {
	return parses(method, func(Args) Request { return Request{} })
}

// testTools are an echo of decoded arguments, and handlers that misbehave.
func testTools() []Tool {
	echo := func(_ *tools.Workspace, _ context.Context, args json.RawMessage) (report.Result, error) {
		return report.Result{Parts: []report.Part{{Text: string(args)}}}, nil
	}
	input := readInput()
	input.Properties["names"], input.Properties["on"] = typed(schema{}, reflect.TypeFor[[]string]()), schema{Type: "boolean"}
	input.Properties["files"] = schema{Type: "array", Items: new(readInput())}
	return []Tool{
		{Name: "echo", input: input, parse: takes(echo)},
		{Name: "panic", input: schema{Type: "object"}, parse: takes(func(*tools.Workspace, context.Context, any) (report.Result, error) { panic("boom") })},
		{Name: "slow", input: schema{Type: "object"}, parse: takes(func(_ *tools.Workspace, ctx context.Context, args json.RawMessage) (report.Result, error) {
			time.Sleep(50 * time.Millisecond)
			return echo(nil, ctx, args)
		})},
		{Name: "endless", input: schema{Type: "object"}, parse: takes(func(_ *tools.Workspace, ctx context.Context, _ any) (report.Result, error) {
			<-ctx.Done()
			return report.Result{}, ctx.Err()
		})},
	}
}

// converse feeds input to a server and returns its lines by request ID.
func converse(t testing.TB, s Server, served []Tool, input io.Reader) map[string]string {
	t.Helper()
	var out bytes.Buffer
	if err := s.serve(context.Background(), input, &out, served); err != nil {
		t.Fatal(err)
	}
	replies := map[string]string{}
	for line := range strings.Lines(out.String()) {
		var reply struct{ ID json.RawMessage }
		if err := json.Unmarshal([]byte(line), &reply); err != nil {
			t.Fatalf("not protocol: %q", line)
		}
		replies[string(reply.ID)] += line
	}
	return replies
}

func TestServerOutlastsBadInput(t *testing.T) {
	input := "\uFEFF" + handshake + "not json\n\n[1]\r\n" + `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{` + "\n" +
		`{"id":2,"method":"ping"}` + "\n" + callLine(3, "panic", "{}") + callLine(4, "absent", "{}") + callLine(5, "endless", "{}") +
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":5}}` + "\n" +
		strings.TrimSuffix(callLine(6, "slow", "{}"), "\n")
	replies := converse(t, testServer(t, tools.Options{}), testTools(), iotest.OneByteReader(strings.NewReader(input)))
	for id, want := range map[string]string{
		`"hello"`: "Never transcode", "null": "not a batch", "1": "-32700", "2": "-32600",
		"3": "Internal error in codepage-bridge: boom", "4": "unknown tool", "5": "canceled", "6": `"text":"{}"`,
	} {
		if !strings.Contains(replies[id], want) {
			t.Errorf("reply %s is %q, want %q", id, replies[id], want)
		}
	}
}

func TestUnanswerableRequestGetsAnError(t *testing.T) {
	for line, id := range map[string]string{
		`{"jsonrpc":"2.0","id":3}`:                                "3",
		`{"jsonrpc":"2.0","id":null,"method":"ping"}`:             "null",
		`{"jsonrpc":"2.0","id":1.5,"method":"ping"}`:              "null",
		`{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}`: "9007199254740993",
	} {
		replies := converse(t, testServer(t, tools.Options{}), testTools(), strings.NewReader(handshake+line))
		if !strings.Contains(replies[id], "-32600") {
			t.Errorf("%s: replies %q", line, replies)
		}
	}
}

func TestDiscoverHandshake(t *testing.T) {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"t","version":"0"}}`
	input := `{"jsonrpc":"2.0","id":1,"method":"server/discover","params":{` + meta + "}}\n" +
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"slow",` + meta + "}}\n"
	replies := converse(t, testServer(t, tools.Options{}), testTools(), strings.NewReader(input))
	if !strings.Contains(replies["1"], "Never transcode") || !strings.Contains(replies["2"], `"text":"{}"`) {
		t.Errorf("replies: %q", replies)
	}
}

func TestOversizedRequestIsAnsweredByID(t *testing.T) {
	content := strings.Repeat("x", 300_000)
	input := `{"jsonrpc":"2.0","id":7,"params":{"id":1,"content":"` + content + "\"}}\n" +
		`{"params":{"id":1,"content":"` + content + `"},"jsonrpc":"2.0","id":"last"}` + "\n" + `{"jsonrpc":"2.0","method":"next"}`
	var out bytes.Buffer
	g := newGuard(strings.NewReader(input), &out, 100_000, slog.New(slog.DiscardHandler))
	go g.receive()
	if _, err := g.Read(t.Context()); err != nil {
		t.Fatalf("the line after the oversized ones: %v", err)
	}
	if got := out.String(); strings.Count(got, "over the limit") != 2 || !strings.Contains(got, `"id":7`) || !strings.Contains(got, `"id":"last"`) {
		t.Errorf("replies: %s", got)
	}
}

func TestArguments(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"file_path":"a","limit":"5","offset":2.0,"tail":null,"on":"true"}`: `{"file_path":"a","limit":5,"offset":2,"on":true}`,
		`{"file_path":"5","pages":3,"names":"7"}`:                            `{"file_path":"5","names":["7"],"pages":"3"}`,
		`{"file_path":"\ud83d\ude00\\ud83d","names":"[\"a\"]"}`:              `{"file_path":"😀\\ud83d","names":["a"]}`,
		`{"file_path":"a","limit":1e30}`:                                     `"limit":2147483647`,
		`{"file_path":"a","limit":1.5}`:                                      "limit must be of type integer, not 1.5",
		`{"file_path":"a","files":[{"path":"b"}]}`:                           `Unknown argument "files[0].path"`,
		`{"file_path":"a","Limit":1}`:                                        "with these members: column, file_path",
		`{"file_path":"\ud83d"}`:                                             "half of a surrogate pair",
		`{"file_path":"\ude00\ud83d"}`:                                       "half of a surrogate pair",
		"{\"file_path\":\"\xd6\xd0\"}":                                       "invalid UTF-8",
		`null`:                                                               "file_path is missing",
		`[]`:                                                                 "must be of type object",
	} {
		replies := converse(t, testServer(t, tools.Options{}), testTools(), strings.NewReader(handshake+callLine(1, "echo", arguments)))
		var reply struct {
			Result struct{ Content []struct{ Text string } }
		}
		if err := json.Unmarshal([]byte(replies["1"]), &reply); err != nil || len(reply.Result.Content) != 1 || !strings.Contains(reply.Result.Content[0].Text, want) {
			t.Errorf("%s: got %s, want %s", arguments, replies["1"], want)
		}
	}
}

func TestLongRefusalKeepsBothEnds(t *testing.T) {
	got := refusal("cause " + strings.Repeat("中", 9000) + " next step").Content[0].(*mcp.TextContent).Text
	if len(got) > maxErrorBytes || !utf8.ValidString(got) || !strings.HasPrefix(got, "cause") || !strings.HasSuffix(got, "next step") {
		t.Errorf("%d bytes: %.40q", len(got), got)
	}
}

func TestClientsTakeTheDefinitionsWhole(t *testing.T) {
	s := testServer(t, tools.Options{})
	listing := converse(t, s, Tools(), strings.NewReader(handshake+`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))["1"]
	if strings.Contains(listing, "outputSchema") || len(instructions) > 2000 {
		t.Errorf("listing: %s", listing)
	}
	for _, tool := range Tools() {
		if len(tool.description) > 2000 {
			t.Errorf("%s has a description of %d characters", tool.Name, len(tool.description))
		}
	}
}

//nolint:staticcheck // Roots are deprecated in the protocol, but clients still advertise them.
func TestConfineHonoursClientRoots(t *testing.T) {
	project, outside := t.TempDir(), t.TempDir()
	for _, dir := range []string{project, outside} {
		if err := os.WriteFile(filepath.Join(dir, ".encoding-rules"), []byte("* gbk\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		serverIn, clientOut := io.Pipe()
		clientIn, serverOut := io.Pipe()
		s := testServer(t, tools.Options{Confine: true})
		go func() { serverOut.CloseWithError(s.Serve(t.Context(), serverIn, serverOut)) }()
		client := mcp.NewClient(&mcp.Implementation{Name: "t"}, nil)
		client.AddRoots(&mcp.Root{URI: "file:///" + strings.TrimPrefix(filepath.ToSlash(project), "/")})
		session, err := client.Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, &mcp.ClientSessionOptions{ProtocolVersion: version})
		if err != nil {
			t.Fatal(err)
		}
		for dir, refused := range map[string]bool{project: false, outside: true} {
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "Read", Arguments: map[string]any{"file_path": filepath.Join(dir, ".encoding-rules")}})
			if err != nil || result.IsError != refused {
				t.Errorf("%s, %s: %+v, %v", version, dir, result, err)
			}
		}
		session.Close()
	}
}

// FuzzGuard checks that whatever comes first, the next request is answered.
func FuzzGuard(f *testing.F) {
	for _, seed := range []string{"", "{", `{"id":1}`, `{"jsonrpc":"2.0","id":{},"method":1}`, `{"jsonrpc":"2.0","id":1,"result":1}`, callLine(1, "echo", `{"file_path":"\ud800","files":"[{}]"}`)} {
		f.Add(seed)
	}
	s, served := testServer(f, tools.Options{}), testTools()[:2]
	f.Fuzz(func(t *testing.T, junk string) {
		input := handshake + junk + "\n" + `{"jsonrpc":"2.0","id":"the last request","method":"ping"}`
		if replies := converse(t, s, served, strings.NewReader(input)); !strings.Contains(replies[`"the last request"`], "result") {
			t.Errorf("replies: %q", replies)
		}
	})
}
