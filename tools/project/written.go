package project

import (
	"bytes"
	"time"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/copies"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// So much of a change is kept whole. The history has the rest as differences.
const writtenFiles, writtenBytes = 32, 1 << 20

// written are the copies that a change leaves of its first files. The history alone cannot give their text back once another
// program has overwritten it, if nothing else has the version before; and of an undo it keeps no record at all.
type written struct {
	copies []copies.Copy
	size   int
}

func (w *written) add(path string, after disk.Snapshot, isUndo bool) {
	fits := len(w.copies) < writtenFiles && w.size+len(after.Bytes) <= writtenBytes
	if fits && after.Exists && (isUndo || !codec.IsASCII(after.Bytes)) {
		w.copies = append(w.copies, copies.Copy{Path: path, Data: bytes.Clone(after.Bytes)})
		w.size += len(after.Bytes)
	}
}

func (w *written) keep(store copies.Store) {
	for _, c := range w.copies {
		c.Time = time.Now()
		_ = store.Put(c.Path, copies.Written, c) // the change's own note says that the history cannot be written
	}
}
