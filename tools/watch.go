package tools

import (
	"context"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/cache"
	"github.com/codepage-bridge/codepage-bridge/tools/op/watch"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// watchLimit is how long a look may list files, and how long it may then read the changed ones.
const watchLimit = 3 * time.Second

// Watch returns a conversation's watch over the project that holds dir.
func (w *Workspace) Watch(ctx context.Context, dir string, conversation cache.Conversation) (watch.Watch, error) {
	root, err := w.files.Policy.Locate(ctx, w.files.Policy.Scope(dir).Root, access.Reading)
	root.Absolute = root.Real
	return watch.Watch{Store: w.files, Root: root, Conversation: conversation, Limit: watchLimit}, err
}
