package agent

import (
	"encoding/json"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// Scope says who gets an installation, as in `claude mcp add`.
type Scope string

// The values of --scope.
const (
	Local   Scope = "local"
	Project Scope = "project"
	User    Scope = "user"
)

// Scopes lists the scopes, the one that takes precedence first.
func Scopes() []Scope { return []Scope{Local, Project, User} }

// A Request says what setup is to install, or with Undo, to remove.
type Request struct {
	Machine Machine
	Scope   Scope
	Dir     string // the project's real path
	Undo    bool

	// The user's choices. One that is left open stays as an earlier setup made it.
	Mode, Edits string
	Filter      *bool // for the shell's output

	// Open returns a JSON file as the run has left it so far.
	Open func(name string) (*jsonfile.File, error)
}

// Filters reports whether the shell's output is to be decoded: as the user says, or else as a file's hook has it.
func (r Request) Filters(file string) bool {
	if r.Filter != nil {
		return *r.Filter
	}
	earlier, _ := os.ReadFile(file) // setup reports one that it cannot read
	return !regexp.MustCompile(`--client\W+\w+\W+--shell\W+off`).Match(earlier)
}

// ShellFlags tell a hook of that choice.
func ShellFlags(filter bool) []string {
	if filter {
		return []string{"--shell", "on"}
	}
	return []string{"--shell", "off"}
}

// An Installation is the configuration that one agent should have at one scope.
type Installation struct {
	// Owner identifies it in setup's record, so it must never change.
	Owner string
	// AnyProject is set if it serves whichever project the agent starts in.
	AnyProject bool
	// Settings lists what its files must hold, for the agent to run this program.
	Settings func(program string) []Setting
	// Found lists what a setup on another machine may have put in those files. If it is nil, such a setup
	// is known by its hooks.
	Found []Setting
	// Refit is the program of an installation that is there already, if its hooks must change for another agent's sake.
	Refit string
	// Notes says what the user should know once the files have changed. It may be nil.
	Notes func() []string
	// Advice is what the user should know in any case, unless they are undoing.
	Advice []string
}

// A Setting is one thing at a place in a file. Exactly one of the fields after Path is set.
type Setting struct {
	File string        `json:"file"`
	Path jsonfile.Path `json:"path"`

	Server  string     `json:"server,omitempty"`  // a whole entry that runs this program
	Command string     `json:"command,omitempty"` // the program of an entry that is there already
	Items   []string   `json:"items,omitempty"`   // neighbours in a list, such as a flag and its value
	Hook    *HookGroup `json:"hook,omitempty"`    // with one hook

	Value   json.RawMessage `json:"value,omitempty"`   // for a member that the user has not set
	Element json.RawMessage `json:"element,omitempty"` // a hook that stands in an event's list without a group
	Script  string          `json:"script,omitempty"`  // the text of a file that is wholly ours
}

// ServerEntry returns the settings of an entry with a command and arguments. It keeps arguments that the user adds.
func ServerEntry(file string, entry jsonfile.Path, program string, flags ...[]string) []Setting {
	list := []Setting{{File: file, Path: entry, Server: program}, {File: file, Path: entry.To("command"), Command: program}}
	for _, flag := range flags {
		list = append(list, Setting{File: file, Path: entry.To("args"), Items: flag})
	}
	return list
}

// HookGroup is an entry of one event's list of hooks, in the shape that most agents share.
type HookGroup struct {
	Matcher string `json:"matcher,omitempty"`
	Hooks   []Hook `json:"hooks"`
}

// Hook is what an agent does at an event. It runs Command, by a shell or
// directly if there are Args, or it calls a Tool of a running Server.
type Hook struct {
	Type    string   `json:"type"`
	Command string   `json:"command,omitempty"`
	Args    []string `json:"args,omitempty"`
	// OnFailure is "block" if the tool must not run when the hook cannot.
	OnFailure string `json:"onFailure,omitempty"`
	// Copilot runs one of these in the place of Command. The other agents ignore them.
	Bash       string `json:"bash,omitempty"`
	PowerShell string `json:"powershell,omitempty"`

	Server string         `json:"server,omitempty"`
	Tool   string         `json:"tool,omitempty"`
	Input  map[string]any `json:"input,omitempty"`
}

// CallsServer reports whether the hook calls into our running server.
func (h Hook) CallsServer() bool { return h.Server == ServerName && h.Tool == bridge.HookTool }

// Equal reports whether two hooks do the same.
func (h Hook) Equal(other Hook) bool {
	return h.Command == other.Command && slices.Equal(h.Args, other.Args) && h.Bash == other.Bash &&
		h.Server == other.Server && h.Tool == other.Tool && reflect.DeepEqual(h.Input, other.Input)
}

// Sees reports whether the group's hooks run for a tool. A matcher is a list
// of whole names, unless it has other characters: then it is a pattern.
func (g HookGroup) Sees(tool string) bool {
	if regexp.MustCompile(`^[\w|, -]+$`).MatchString(g.Matcher) {
		return slices.Contains(strings.FieldsFunc(g.Matcher, func(r rune) bool { return strings.ContainsRune("|, ", r) }), tool)
	}
	matched, _ := regexp.MatchString(g.Matcher, tool) // a bad pattern matches nothing
	return matched || g.Matcher == "*"
}
