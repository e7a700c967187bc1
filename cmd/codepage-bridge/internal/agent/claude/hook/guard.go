package hook

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

// builtInInput holds the arguments of the client's own file tools that say which files they reach.
type builtInInput struct {
	File             string `json:"file_path"`
	Path, Glob, Type string
	Limit            int
}

func (h handler) builtInInput() (input builtInInput) {
	_ = json.Unmarshal(h.Input, &input) // the client refuses arguments of the wrong shape
	input.File, input.Path = h.realPath(agent.Absolute(h.Cwd, input.File)), agent.Absolute(h.Cwd, input.Path)
	return input
}

// checkBuiltIn turns one of the client's own tools away from files that need the bridge.
func (h handler) checkBuiltIn(ctx context.Context) answer {
	input, why := h.builtInInput(), ""
	switch h.Tool {
	case "Edit", "MultiEdit", "Write":
		why = h.policy().Obstacle(ctx, input.File, true)
	case "Read":
		// The server mends what Read shows as text. With these extensions, Read shows a picture or PDF, or fails.
		notText := []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf"}
		if h.who == nil || slices.Contains(notText, strings.ToLower(filepath.Ext(input.File))) {
			why = h.policy().Obstacle(ctx, input.File, false)
		}
	case "Grep":
		why = h.checkSearch(ctx, input)
	}
	if why == "" {
		return answer{}
	}
	return answerFrom(h.policy().TurnAway(h.neutral(), why))
}
