// Package checkout lists the version control systems, and is the one way to find the checkout that holds a folder.
package checkout

import (
	"os"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/svn"
)

// Systems are those that the bridge reads. Where two share a folder, the first counts.
var Systems = []*vcs.System{
	git.System,
	svn.System,
}

// A Checkout is a work tree under version control.
type Checkout struct {
	*vcs.System
	Top string
}

// Find returns the innermost checkout that holds dir, of the given systems or else of any. It runs no program.
func Find(dir string, systems ...*vcs.System) (_ Checkout, found bool) {
	if systems == nil {
		systems = Systems
	}
	for top := dir; ; top = filepath.Dir(top) {
		for _, system := range systems {
			if _, err := os.Lstat(filepath.Join(top, system.Marker)); err == nil {
				return Checkout{system, top}, true
			}
		}
		if top == filepath.Dir(top) {
			return Checkout{}, false
		}
	}
}

// GitTop returns the top of the git work tree that holds dir, or else dir itself.
func GitTop(dir string) string {
	if c, found := Find(dir, git.System); found {
		return c.Top
	}
	return dir
}
