package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/codepage-bridge/codepage-bridge/tools/op/watch"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// watchLimit is how long a look may list files, and how long it may then read the changed ones.
const watchLimit = 3 * time.Second

// WatchArgs are the arguments of [Workspace.NewDamage].
type WatchArgs struct {
	Dir     string // anywhere in the project
	Session string // whoever asks; each is told once
	Begin   bool   // only note the files as they are
	FromGit bool   // files may have been checked out, so damage that the last commit has is old
}

// NewDamage returns lines that name the files damaged since the session's last call, or nil.
func (w *Workspace) NewDamage(ctx context.Context, args WatchArgs) ([]string, error) {
	root, err := w.files.Policy.Locate(ctx, w.files.Policy.Scope(args.Dir).Root, access.Reading)
	if err != nil {
		return nil, err
	}
	root.Absolute = root.Real
	files := watch.Watch{Store: w.files, Root: root, Session: args.Session, Limit: watchLimit, FromGit: args.FromGit}
	if args.Begin {
		return nil, files.Begin(ctx)
	}
	news, err := files.Look(ctx)
	return describeNews(news), err
}

func describeNews(news watch.News) (lines []string) {
	const inFull = 5
	others := report.List{Room: 4000} // a hook's text is cut at 10,000
	for i, file := range news.Files {
		if i >= inFull {
			others.Add(file.Findings[0].Path)
			continue
		}
		var messages []string
		for _, f := range file.Findings {
			messages = append(messages, f.Message)
		}
		line := report.Clip(strings.Join(messages, " "), 800)
		if file.MaybeOlder {
			line += " (This may be older: the file had not been read before.)"
		}
		lines = append(lines, line)
	}
	if others.Count > 0 {
		lines = append(lines, fmt.Sprintf("Damaged too: %s. `codepage-bridge check` says how.", others.Names()))
	}
	if lines != nil {
		lines = slices.Insert(lines, 0, fmt.Sprintf("This command, or something since the one before, damaged %s:", report.Counted(len(news.Files), "file")))
	}
	if news.Unread > 0 {
		lines = append(lines, fmt.Sprintf("There was no time to check %s for damage. They are checked after the next command.", report.Counted(news.Unread, "changed file")))
	}
	if news.TooLarge {
		lines = append(lines, fmt.Sprintf("The project is too large to check for damage after each command (listing it takes over %v). "+
			"If a command changes a file, run `codepage-bridge check FILE` yourself.", watchLimit))
	}
	return lines
}
