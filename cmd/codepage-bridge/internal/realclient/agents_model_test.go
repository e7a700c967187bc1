package realclient

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

// A use is a call of a tool, by any agent. Its input is an object or, for a free-form tool, a string.
type use struct {
	tool, namespace string
	input           any
}

// A puppet stands in for four providers' APIs. It makes the calls that a test hands it, one a turn.
type puppet struct {
	calls chan use
	news  chan string // for each turn, the text that the model had not seen before

	mu    sync.Mutex
	turns int
	seen  map[string]int
}

func (m *puppet) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short body has no tools
	var next use
	id := "aside"
	if bytes.Contains(body, []byte(`"tools":[{`)) && !strings.Contains(r.URL.Path, "count") {
		var news string
		id, news = m.listen(body)
		select {
		case m.news <- news:
			next = <-m.calls
		case <-m.calls: // closed
		}
	}
	var events []in
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/responses"):
		events = responsesEvents(id, next)
	case strings.HasSuffix(path, "/chat/completions"):
		events = chatEvents(id, next)
	case strings.HasSuffix(path, "/messages"):
		events = messagesEvents(id, "mock", next)
	case strings.HasSuffix(path, "GenerateContent"):
		events = geminiEvents(id, next)
	default:
		http.NotFound(w, r)
		return
	}
	stream(w, events)
	if strings.HasSuffix(r.URL.Path, "/chat/completions") {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

func stream(w http.ResponseWriter, events []in) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if kind, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", marshal(event))
	}
}

// listen returns the strings of a request that the one before lacked. So it need not know where each API puts results and hooks' text.
func (m *puppet) listen(body []byte) (id, news string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	seen, decoder := map[string]int{}, json.NewDecoder(bytes.NewReader(body))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if text, ok := token.(string); ok {
			seen[text]++
			if seen[text] > m.seen[text] && strings.Contains(text, " ") { // not the names of members
				news += text + "\n"
			}
		}
	}
	m.seen = seen
	m.turns++
	return fmt.Sprintf("call_%04d", m.turns), news
}

func (c use) arguments() string {
	if text, freeForm := c.input.(string); freeForm {
		return text
	}
	return marshal(c.input)
}

func responsesEvents(id string, c use) []in {
	item := in{"type": "function_call", "call_id": id, "name": c.tool, "arguments": c.arguments()}
	if _, freeForm := c.input.(string); freeForm {
		item = in{"type": "custom_tool_call", "call_id": id, "name": c.tool, "input": c.input}
	} else if c.tool == "" {
		item = in{"type": "message", "role": "assistant", "content": []in{{"type": "output_text", "text": "Finished."}}}
	} else if c.namespace != "" {
		item["namespace"] = c.namespace
	}
	item["id"] = "item_" + id
	return []in{
		{"type": "response.created", "response": in{"id": id}},
		{"type": "response.output_item.done", "output_index": 0, "item": item},
		{"type": "response.completed", "response": in{"id": id, "status": "completed", "output": []in{item}}},
	}
}

func chatEvents(id string, c use) []in {
	delta, reason := in{"role": "assistant", "content": "Finished."}, "stop"
	if c.tool != "" {
		function := in{"index": 0, "id": id, "type": "function", "function": in{"name": c.tool, "arguments": c.arguments()}}
		delta, reason = in{"role": "assistant", "tool_calls": []in{function}}, "tool_calls"
	}
	chunk := func(delta in, reason any) in {
		choice := in{"index": 0, "delta": delta, "finish_reason": reason}
		return in{"id": id, "object": "chat.completion.chunk", "created": 0, "model": "mock", "choices": []in{choice}}
	}
	return []in{chunk(delta, nil), chunk(in{}, reason)}
}

func messagesEvents(id, model string, c use) []in {
	block, delta, reason := in{"type": "text", "text": ""}, in{"type": "text_delta", "text": "Finished."}, "end_turn"
	if c.tool != "" {
		block, reason = in{"type": "tool_use", "id": id, "name": c.tool, "input": in{}}, "tool_use"
		delta = in{"type": "input_json_delta", "partial_json": c.arguments()}
	}
	usage := in{"input_tokens": 1, "output_tokens": 1}
	message := in{"id": "msg_" + id, "type": "message", "role": "assistant", "model": model, "content": []in{}, "usage": usage}
	return []in{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": in{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func geminiEvents(id string, c use) []in {
	part := in{"text": "Finished."}
	if c.tool != "" {
		part = in{"functionCall": in{"id": id, "name": c.tool, "args": c.input}}
	}
	return []in{{"candidates": []in{{"content": in{"role": "model", "parts": []in{part}}, "finishReason": "STOP"}}}}
}
