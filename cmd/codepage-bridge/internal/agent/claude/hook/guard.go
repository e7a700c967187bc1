package hook

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

// builtInInput holds the arguments of the client's own file tools that say what they reach.
type builtInInput struct {
	File  string `json:"file_path"`
	Path  string
	Limit int
}

func (h handler) builtInInput() (input builtInInput) {
	_ = json.Unmarshal(h.Input, &input) // the client refuses arguments of the wrong shape
	input.File, input.Path = h.realPath(agent.Absolute(h.Cwd, input.File)), agent.Absolute(h.Cwd, input.Path)
	return input
}

// guard turns one of the client's own tools away from a file that needs the bridge.
func (h handler) guard(ctx context.Context) answer {
	e := h.neutral()
	e.Paths = []string{h.builtInInput().File}
	return answerFrom(h.policy().Guard(ctx, e))
}

// guardMedia guards the built-in Read where it would show a picture or PDF, or fail. What it shows as text is mended afterwards.
func (h handler) guardMedia(ctx context.Context) answer {
	if slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf"}, strings.ToLower(filepath.Ext(h.builtInInput().File))) {
		return h.guard(ctx)
	}
	return answer{}
}
