package hook

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// arguments are those of a call of one of our tools. Names are matched exactly, as the server matches them.
type arguments map[string]any

// changesNothing reports whether a call of a writing tool only shows what it would do.
func (a arguments) changesNothing(tool string) bool {
	return a["dry_run"] == true || a["dry_run"] == "true" || tool == "Replace" && (a["plan"] == nil || a["plan"] == "")
}

// pathsIn returns the paths in a call's arguments, or in one of them.
func pathsIn(value any) (paths []string) {
	switch v := value.(type) {
	case string:
		var parsed any
		if trimmed := strings.TrimSpace(v); trimmed != "" && strings.Contains("[{", trimmed[:1]) && json.Unmarshal([]byte(v), &parsed) == nil {
			return pathsIn(parsed) // models sometimes send a list as a string
		}
		return []string{v}
	case []any:
		for _, item := range v {
			paths = append(paths, pathsIn(item)...)
		}
	case map[string]any:
		for _, name := range []string{"file_path", "path", "paths", "files"} {
			paths = append(paths, pathsIn(v[name])...)
		}
	}
	return paths
}

// named returns the paths that a call names, and whether the tools take them all.
func (h handler) named(ctx context.Context, tool string, args arguments) (paths []tools.Path, all bool) {
	given := pathsIn(map[string]any(args))
	glob, _ := args["glob"].(string)
	if tool == "Glob" {
		glob, _ = args["pattern"].(string)
	}
	// A glob can lead out of the directory that is searched.
	all = !filepath.IsAbs(glob) && !strings.HasPrefix(glob, "/") && !strings.Contains(glob, "..") || h.holds(glob)
	for _, one := range given {
		if path, err := h.workspace.Locate(ctx, one); err == nil {
			paths = append(paths, path)
		} else {
			all = false
		}
	}
	return paths, all
}

// changed returns the files that a call of a writing tool would change, and whether that is all
// of them. Where its arguments do not name them, a dry run does.
func (h handler) changed(ctx context.Context, tool string, args arguments) (paths []tools.Path, all bool) {
	if slices.Contains([]string{"Edit", "Write", "WriteMany"}, tool) {
		return h.named(ctx, tool, args)
	}
	if tool == "Replace" {
		delete(args, "plan")
		delete(args, "offset")
	} else {
		args["dry_run"] = true
	}
	var mu sync.Mutex
	rehearsal := h.workspace.Rehearsal(func(path tools.Path) {
		mu.Lock()
		defer mu.Unlock()
		paths = append(paths, path)
	})
	_, err := bridge.Call(ctx, rehearsal, tool, jsonfile.Marshal(args))
	return paths, err == nil
}
