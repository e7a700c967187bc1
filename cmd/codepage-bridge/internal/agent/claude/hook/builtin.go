package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/policy"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// defaultLines is how many the built-in Read shows without a limit.
const defaultLines = 2000

// readOutput is the result of the built-in Read for text. The client numbers the lines.
type readOutput struct {
	Type string `json:"type"`
	File struct {
		Path    string `json:"filePath"`
		Content string `json:"content"`
		First   int    `json:"startLine"`
		Lines   int    `json:"numLines"`
		Total   int    `json:"totalLines"`
	} `json:"file"`
}

// reached returns the path that a built-in tool was given.
func (h handler) reached() string { return cmp.Or(h.policy().Paths...) }

func (h handler) policy() policy.Policy {
	return policy.Policy{Event: h.neutral(h.event), Workspace: h.workspace}
}

// guardMedia guards the built-in Read where it would show a picture or PDF, or fail. What it shows as text is mended afterwards.
func (h handler) guardMedia(ctx context.Context) answer {
	extension := strings.ToLower(filepath.Ext(h.realPath(h.reached())))
	if slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf"}, extension) {
		return h.policy().Guard(ctx).InCommon()
	}
	return answer{}
}

// mendRead puts the true text in the place of what the built-in Read has made
// of a legacy file. What the model is shown counts as read, in any file.
func (h handler) mendRead(ctx context.Context) answer {
	var output readOutput
	if json.Unmarshal(h.Response, &output) != nil || output.Type != "text" {
		return answer{}
	}
	var input struct{ Limit int }
	_ = json.Unmarshal(h.Input, &input) // the client has checked it
	path, file := h.realPath(h.reached()), &output.File
	d, err := h.workspace.Describe(ctx, path)
	if err != nil || d.Media {
		return answer{Context: h.policy().BrokenRules(path)}
	}
	args := tools.ReadArgs{FilePath: path, Offset: file.First, Limit: cmp.Or(input.Limit, defaultLines)}
	if !policy.NeedsBridge(d) && d.ValidUTF8 {
		args.Limit = file.Lines
		if args.Limit > 0 {
			_, _ = h.workspace.Read(ctx, args) // refused, it is just not counted
		}
		return answer{}
	}
	result, err := h.workspace.Read(ctx, args)
	if err != nil {
		// Passing the output on drops the client's advice to use the shell.
		return answer{Output: output, Context: fmt.Sprintf("The text above may be wrong. %sRead says: %v", h.prefix(), err)}
	}
	if result.Excerpt == nil { // it has just become a picture
		return answer{}
	}
	lines, notes := result.Excerpt()
	file.Content, file.First, file.Lines = strings.Join(lines, "\n"), max(file.First, 1), len(lines)
	file.Total = max(file.Total, file.First+len(lines)-1)
	if h.isNew("read " + path) {
		const advice = "This file is shown decoded. Change it with %sEdit or %[1]sWrite; the built-in ones would damage it."
		notes = append(notes, fmt.Sprintf(advice, h.prefix()))
	} else if len(notes) > 0 && len(lines) < args.Limit {
		notes = notes[1:] // the encoding and the range, which matters only if more lines follow
	}
	return answer{Output: output, Context: strings.Join(notes, "\n")}
}

// mendGrep replaces the built-in Grep's result with ours, where there are rules. Its own misses legacy text without a word.
func (h handler) mendGrep(ctx context.Context) answer {
	var args map[string]any
	path := h.reached()
	file, err := agent.RulesFor(h.start, path)
	if file == nil && err == nil || json.Unmarshal(h.Input, &args) != nil || args == nil {
		return answer{}
	}
	if glob, _ := args["glob"].(string); h.workspace.SearchRoot(path, glob) != path {
		return answer{} // the client has checked only the path, and its own glob never leads out of that
	}
	args["path"] = path
	result, err := bridge.Call(ctx, h.workspace, "Grep", jsonfile.Marshal(args))
	if err != nil {
		return answer{Context: fmt.Sprintf("This result lacks any match in legacy text, and %sGrep refuses the search: %v",
			h.prefix(), err)}
	}
	// In this mode the client shows the content as it is.
	return answer{Output: map[string]any{"mode": "content", "content": result.Text(), "numFiles": 0, "filenames": []string{}}}
}
