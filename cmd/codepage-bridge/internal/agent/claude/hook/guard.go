package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// builtInInput holds the arguments of the client's own file tools that say which files they reach.
type builtInInput struct {
	File             string `json:"file_path"`
	Path, Glob, Type string
	Limit            int
}

func (h handler) builtInInput() (input builtInInput) {
	_ = json.Unmarshal(h.Input, &input) // the client refuses arguments of the wrong shape
	input.File, input.Path = h.realPath(claude.Absolute(h.Cwd, input.File)), claude.Absolute(h.Cwd, input.Path)
	return input
}

// checkBuiltIn turns one of the client's own tools away from files that need the bridge.
func (h handler) checkBuiltIn(ctx context.Context) answer {
	input, why := h.builtInInput(), ""
	switch h.Tool {
	case "Edit", "MultiEdit", "Write":
		why = h.checkFile(ctx, input.File, true)
	case "Read":
		// The server mends what Read shows as text. With these extensions, Read shows a picture or PDF, or fails.
		notText := []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf"}
		if h.agent == nil || slices.Contains(notText, strings.ToLower(filepath.Ext(input.File))) {
			why = h.checkFile(ctx, input.File, false)
		}
	case "Grep":
		why = h.checkSearch(ctx, input)
	}
	if why == "" {
		return answer{}
	}
	return deny("%s. The built-in %s knows only UTF-8, so use %s%s instead. Do not convert the file or use the shell.",
		strings.TrimSuffix(why, "."), h.Tool, h.prefix(), strings.TrimPrefix(h.Tool, "Multi"))
}

// checkFile says why reading or writing a file needs the bridge, or returns "".
func (h handler) checkFile(ctx context.Context, path string, writes bool) string {
	d, err := h.workspace.Describe(ctx, path)
	isNotebook := strings.EqualFold(filepath.Ext(path), ".ipynb") // which only the client can edit
	switch {
	case err != nil:
		return h.brokenRules(path)
	case writes && !d.ValidUTF8 && !needsBridge(d):
		return fmt.Sprintf("%s is not valid UTF-8", path)
	case !needsBridge(d) || isNotebook && !d.Exists || d.Binary && !writes:
		return ""
	}
	return reason(path, d)
}

// needsBridge reports whether the client's own tools would misread a file or write it wrongly.
func needsBridge(d tools.Description) bool {
	return !d.Media && (d.Format.Codec != codec.UTF8() || d.Rule.Codec != codec.UTF8() || d.Rule.BOM != rules.BOMUnset)
}

func reason(path string, d tools.Description) string {
	switch {
	case d.Format.Codec != d.Rule.Codec:
		return fmt.Sprintf("%s is %s, by its BOM", path, d.Format.Codec.Name())
	case d.Format.Codec == codec.UTF8():
		return fmt.Sprintf("%s has its BOM set by %s", path, d.Rule)
	}
	return fmt.Sprintf("%s is %s, by %s", path, d.Format.Codec.Name(), d.Rule)
}

// brokenRules returns the fault in a path's rules, or "". After any other refusal, the bridge could not help.
func (h handler) brokenRules(path string) string {
	if _, err := h.rulesFor(filepath.Dir(path)); err != nil {
		return fmt.Sprintf("The encoding of %s is unknown until its rules are repaired: %v", path, err)
	}
	return ""
}

// rulesFor returns the rules that hold in a directory, or nil.
func (h handler) rulesFor(dir string) (*rules.File, error) {
	if !h.reachable(dir) {
		return nil, nil
	}
	if path, _ := rules.Find(dir); path != "" { // a directory that cannot be searched cannot be read either
		return rules.Load(path)
	}
	return nil, nil
}
