package hook

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// named returns the paths that a call names, and whether the tools take them all.
func (h handler) named(ctx context.Context, request bridge.Request) (paths []tools.Path, all bool) {
	glob := request.Glob
	// A glob can lead out of the directory that is searched.
	all = !filepath.IsAbs(glob) && !strings.HasPrefix(glob, "/") && !strings.Contains(glob, "..") || h.holds(glob)
	for _, one := range request.Named {
		if path, err := h.workspace.Locate(ctx, one); err == nil {
			paths = append(paths, path)
		} else {
			all = false
		}
	}
	return paths, all
}
