package tools

import (
	"context"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/cache"
	"github.com/codepage-bridge/codepage-bridge/tools/op/watch"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// Watch returns a conversation's watch over the project that holds dir.
func (w *Workspace) Watch(ctx context.Context, dir string, conversation cache.Conversation) (watch.Watch, error) {
	root, err := w.files.Policy.Locate(ctx, w.files.Policy.Scope(dir).Root, access.Reading)
	root.Absolute = root.Real
	return watch.Watch{Store: w.files, Root: root, Conversation: conversation, Limit: w.hookLimit}, err
}
