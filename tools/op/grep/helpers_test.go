package grep

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// A tree is a folder with a rules file.
type tree struct {
	*testing.T
	dir   string
	store *project.Store
}

func newTree(t *testing.T) tree {
	p := tree{T: t, dir: t.TempDir()}
	p.write(".encoding-rules", "* gbk\n")
	policy, err := access.New(access.Config{Start: p.dir})
	p.must(err)
	p.store = &project.Store{Policy: policy, MaxTextBytes: 1 << 30}
	return p
}

func (p tree) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p tree) path(name string) string { return filepath.Join(p.dir, name) }

func (p tree) write(name, content string) {
	p.must(os.WriteFile(p.path(name), []byte(content), 0o644))
}

func (p tree) target(name string) project.Target {
	t, err := p.store.Resolve(p.Context(), name, access.Reading)
	p.must(err)
	return t
}
