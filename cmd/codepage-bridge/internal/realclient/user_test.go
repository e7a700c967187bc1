package realclient

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// converse is play with a user at the keyboard, who sends each message in
// turn and answers prompts. It also checks which calls were asked about.
func (s *stage) converse(messages []string, scripts map[string][]call, args ...string) *model {
	s.Helper()
	m := newModel(scripts)
	server := httptest.NewServer(m)
	defer server.Close()
	byID := map[string]call{}
	for name, calls := range scripts {
		for turn, c := range calls {
			byID[callID(name, turn)] = c
		}
	}
	asked := s.attend(server.URL, messages, args, func(id string) bool { return !byID[id].refused })
	for id, c := range byID {
		reason, wasAsked := asked[id]
		if wasAsked != c.asks && !c.mayAsk || !strings.Contains(reason, c.reason) {
			s.Errorf("%s, %s %.200v: the user was asked: %v %q", id, c.tool, c.input, wasAsked, reason)
		}
	}
	s.checkResults(m)
	return m
}

// talk is converse with the one message that starts the script "main".
func (s *stage) talk(mode string, calls ...call) *model {
	s.Helper()
	return s.converse([]string{prompt("main")}, map[string][]call{"main": calls}, "--permission-mode", mode)
}

const sdkFlags = "--print --verbose --input-format stream-json --output-format stream-json " +
	"--permission-prompt-tool stdio --permission-mode default"

// attend drives the client as the Agent SDK does, and returns the calls that it asked about, each with the reason shown.
func (s *stage) attend(url string, messages, args []string, agrees func(id string) bool) map[string]string {
	s.Helper()
	var last json.RawMessage
	must := func(err error) {
		if s.Helper(); err != nil {
			s.Fatalf("%v, with %q, after %s", err, args, last)
		}
	}
	ctx, cancel := s.untilTheDeadline()
	defer cancel()
	cmd := exec.CommandContext(ctx, s.claude, slices.Concat(strings.Fields(sdkFlags), s.flags, args)...)
	cmd.Dir, cmd.Env = s.project, append(slices.Clone(s.env), "ANTHROPIC_BASE_URL="+url)
	stdin, err := cmd.StdinPipe()
	must(err)
	stdout, err := cmd.StdoutPipe()
	must(err)
	cmd.Stderr = s.Output()
	must(cmd.Start())
	events, asked := json.NewDecoder(stdout), map[string]string{}
	for _, message := range messages {
		fmt.Fprintln(stdin, marshal(in{"type": "user", "message": in{"role": "user", "content": message}}))
		for done := false; !done; {
			var event struct {
				Type    string
				ID      string `json:"request_id"`
				Request struct {
					Call   string `json:"tool_use_id"`
					Reason string `json:"decision_reason"`
					Input  json.RawMessage
				}
			}
			must(events.Decode(&last))
			must(json.Unmarshal(last, &event))
			done = event.Type == "result"
			if event.Type != "control_request" {
				continue
			}
			asked[event.Request.Call] = event.Request.Reason
			reply := in{"behavior": "deny", "message": "The user said no."}
			if agrees(event.Request.Call) {
				reply = in{"behavior": "allow", "updatedInput": event.Request.Input, "updatedPermissions": append([]in{}, s.grants...)}
			}
			fmt.Fprintln(stdin, marshal(in{"type": "control_response", "response": in{"subtype": "success", "request_id": event.ID, "response": reply}}))
		}
	}
	must(stdin.Close())
	for events.Decode(&last) == nil {
	}
	must(cmd.Wait())
	return asked
}

func read(path string) call { return call{tool: ours + "Read", input: in{"file_path": path}} }

func write(path string) call {
	return call{tool: ours + "Write", input: in{"file_path": path, "content": "中\n"}}
}

// edit turns gbkBefore into gbkAfter.
func edit(path string) call {
	return call{tool: ours + "Edit", input: in{"file_path": path, "old_string": "中文", "new_string": "汉字"}}
}

func (c call) showing(text string) call { c.shows = text; return c }

func (c call) refusedWith(text string) call { c.refused, c.shows = true, text; return c }

func (c call) agreed() call { c.asks = true; return c }

func (c call) declined() call { c.asks, c.refused = true, true; return c }

// each runs named tests, each on a stage of its own with the legacy project on it.
func each(t *testing.T, tests map[string]func(*stage)) {
	bridge := build(t)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStage(t, bridge)
			s.legacyProject()
			test(s)
		})
	}
}

func (s *stage) setUp(flags ...string) {
	s.Helper()
	s.run(nil, s.bridge, append([]string{"setup"}, flags...)...)
}

// remember puts what the user has answered about the project where the client keeps it.
func (s *stage) remember(state in) {
	s.write(filepath.Join(s.home, ".claude", ".claude.json"), marshal(in{"projects": in{filepath.ToSlash(s.project): state}}))
}

// commit makes the project a repository, with these paths in it.
func (s *stage) commit(paths ...string) {
	s.Helper()
	s.run(nil, "git", "init", "--quiet")
	s.run(nil, "git", append([]string{"add", "--"}, paths...)...)
	s.run(nil, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", "Start")
}

func (s *stage) link(name, target string) {
	s.Helper()
	if err := os.Symlink(target, s.path(name)); err != nil {
		s.Skip("needs symbolic links:", err)
	}
}

// wantHeard checks how often each text is in a request.
func (s *stage) wantHeard(request string, times int, texts ...string) {
	s.Helper()
	for _, text := range texts {
		if got := strings.Count(request, text); got != times {
			s.Errorf("the model was told %q %d times, want %d", text, got, times)
		}
	}
}

// overheard keeps the request that a call answers.
func (c call) overheard(request *string) call {
	c.late = func(body string) in { *request = body; return c.input }
	return c
}

// lastMatch returns a pattern's group, where it last matches a request.
func lastMatch(request, pattern string) (found string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(request, -1) {
		_ = json.Unmarshal([]byte(`"`+match[1]+`"`), &found) // what is no whole string is not found
	}
	return found
}
