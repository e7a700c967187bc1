package realclient

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// A call is one use of a tool, and what the model should then be shown.
type call struct {
	tool  string
	input map[string]any
	// late gives the input in its place, from the request that the call answers.
	late func(request string) map[string]any
	// awaited is set if the tool is yet to be offered. Until then the model idles.
	awaited bool

	asks    bool   // the user is prompted, and agrees unless the call is to be refused
	mayAsk  bool   // the client offers its prompt to the user and to a hook at once
	reason  string // which the prompt gives
	refused bool
	shows   string
	image   bool
}

// model stands in for the Messages API. The user's latest message
// names a script, and each turn makes that script's next call.
type model struct {
	scripts map[string][]call

	mu      sync.Mutex
	heard   strings.Builder    // every request
	opening map[string]request // each script's first
	results map[string]block   // by the id of the call
}

func newModel(scripts map[string][]call) *model {
	return &model{scripts: scripts, opening: map[string]request{}, results: map[string]block{}}
}

type request struct {
	body     string
	Model    string
	Tools    []struct{ Name string }
	Messages []struct {
		Role    string
		Content content
	}
}

type block struct {
	Type, Text string
	ID         string `json:"tool_use_id"`
	IsError    bool   `json:"is_error"`
	Content    content
}

// content is a list of blocks, for which the API also takes a bare string.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) String() string {
	var text strings.Builder
	for _, b := range c {
		text.WriteString(b.Text + "\n")
	}
	return text.String()
}

// idleID starts the id of a call that is no part of a script.
const idleID = "toolu_idle_"

func callID(script string, turn int) string {
	return fmt.Sprintf("toolu_%s_%d", strings.ReplaceAll(script, ":", "_"), turn)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short body fails to parse
	req := request{body: string(body)}
	if r.URL.Path != "/v1/messages" || json.Unmarshal(body, &req) != nil {
		http.NotFound(w, r)
		return
	}
	script, turn := m.listen(req)
	var next use
	if calls := m.scripts[script]; turn < len(calls) {
		next = use{tool: calls[turn].tool, input: calls[turn].input}
		if calls[turn].late != nil {
			next.input = calls[turn].late(req.body)
		}
		if calls[turn].awaited && !slices.Contains(req.Tools, struct{ Name string }{next.tool}) {
			stream(w, messagesEvents(fmt.Sprint(idleID, len(req.Messages)), req.Model, use{tool: "Bash", input: in{"command": "sleep 1"}}))
			return
		}
	}
	stream(w, messagesEvents(callID(script, turn), req.Model, next))
}

// listen notes what a request shows the model, and finds its place in a script.
func (m *model) listen(req request) (script string, turn int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.heard.WriteString(req.body)
	for _, message := range req.Messages {
		for name := range m.scripts {
			if len(req.Tools) > 0 && strings.Contains(message.Content.String(), prompt(name)) {
				script, turn = name, 0
			}
		}
		for _, b := range message.Content {
			if b.Type == "tool_result" && !strings.HasPrefix(b.ID, idleID) {
				turn++
				if _, seen := m.results[b.ID]; !seen {
					m.results[b.ID] = b
				}
			}
		}
	}
	if turn == 0 {
		m.opening[script] = req
	}
	return script, turn
}

func prompt(script string) string { return "Play the script " + script + "." }

func marshal(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
