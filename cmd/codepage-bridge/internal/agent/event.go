package agent

import (
	"context"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// A Moment is when an agent runs a hook.
type Moment int

// The moments that the bridge attends to.
const (
	Other         Moment = iota
	SessionStart         // of a conversation, or its restart after a compaction
	SubagentStart        // of a subagent within one
	BeforeTool
	AfterTool // whether it has failed or not
)

// An Action is what one of an agent's own tools does.
type Action int

// The actions that can go wrong on legacy text.
const (
	Harmless Action = iota
	Reads
	Searches
	Edits
	Writes // a whole file
	Patches
	RunsBash
	RunsPowerShell
)

// An Event is what a hook tells us.
type Event struct {
	Moment   Moment
	Session  string
	Subagent string // "" for the main agent
	Dir      string // where the caller works
	Start    string // where the agent was started, if that can be another directory
	Prefix   string // starts the names under which the model knows our tools
	Caller   access.Caller

	Tool    string // the agent's name for its own tool
	Action  Action
	Paths   []string // the absolute paths that the tool reaches
	Vague   bool     // the tool may end up at other files than those
	Command string   // for a shell
	Output  string   // what the model is about to be shown
	// Replaceable is whether the agent takes [Answer.Output] in its place.
	Replaceable bool

	// EnvFile is a script that the agent's shell will run before each command, for us to add to. It may be "".
	EnvFile string

	// Briefing, unless it is nil, replaces what the model is told at the start with the agent's own text.
	Briefing func(ctx context.Context, usual string) string
	// SkipsShell is set if another of the agent's hooks attends to the shell.
	SkipsShell bool
	// TakesContext is set if the agent passes [Answer.Context] on even before a tool.
	TakesContext bool
}

// An Answer is what we tell a hook. The zero value leaves everything as it is.
type Answer struct {
	Refusal string // keeps the tool from running, and tells the model why
	Context string // for the model
	Warning string // for the user
	Output  string // replaces [Event.Output]
}

// Lines joins the parts of an answer's text, leaving out the empty ones.
func Lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// A Reply is a JSON object in an agent's own words.
type Reply map[string]any

// With adds a member, unless its text is empty.
func (r Reply) With(name, text string) Reply {
	if text != "" {
		r[name] = text
	}
	return r
}
