package tools

import (
	"context"
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/project/ledger"
)

// A fileChange is one text file, which may be missing, held by the Edit or Write that changes it.
type fileChange struct {
	file *project.File
	read *ledger.Entry // what the caller has seen of it
	tx   *project.Transaction
}

// openForChange loads a file that no other call or process of ours can touch until close.
func (w *Workspace) openForChange(ctx context.Context, tool, given string) (*fileChange, error) {
	t, err := w.files.ResolveFile(ctx, given, access.Writing)
	if err != nil {
		return nil, err
	}
	c := &fileChange{read: w.ledger.Hold(disk.Key(t.Real)), tx: w.files.Begin(tool)}
	if c.file, err = c.tx.Load(ctx, t); err == nil {
		err = c.file.CheckText()
	}
	if err == nil && !c.file.Exists && t.IsRulesFile() {
		err = fmt.Errorf("%s cannot be created this way, since a rules file decides what is served. Use SetRule, or ask the user to run `codepage-bridge init`.", t.Name)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// commit writes the file's next version, and records what the caller knows of it.
func (c *fileChange) commit(ctx context.Context, after *project.File, coverage ledger.Coverage) error {
	if err := c.tx.AddRevision(c.file, after); err != nil {
		return err
	}
	if err := c.tx.Commit(ctx); err != nil {
		return err
	}
	c.read.Set(after.Version(), coverage)
	return nil
}

func (c *fileChange) close() {
	c.tx.Close()
	c.read.Release()
}
