package hook

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/policy"
	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// attachMentions returns the files that a prompt mentions as @path and the
// client does not attach rightly: legacy ones, or all once Read is denied.
func (h handler) attachMentions(ctx context.Context) string {
	var text string
	var unread []string
	for _, args := range h.mentions() {
		path, err := h.workspace.Locate(ctx, args.FilePath)
		if err != nil {
			continue // the client, too, passes over a denied file
		}
		d, err := h.workspace.Describe(ctx, args.FilePath)
		if !claude.DeniesRead(h.settings) && (err != nil || !policy.NeedsBridge(d) || d.Binary) {
			continue
		}
		heading := fmt.Sprintf("The user mentioned %s. Go by this text of it, from %sRead:\n", path.Name, h.prefix())
		asks := h.askRule([]access.Path{path}, false, "Read").Decision != ""
		if err != nil || d.Media || asks {
			unread = append(unread, path.Name)
		} else if excerpt := h.excerpt(ctx, args, roomForText-length(text+heading)); excerpt == "" {
			unread = append(unread, path.Name)
		} else {
			text += heading + excerpt + "\n\n"
		}
	}
	heading := "The user mentioned these files, which are not attached as they are. Read them with " + h.prefix() + "Read:"
	return strings.TrimSpace(withNames(text, heading, unread))
}

// excerpt reads as many of the lines as fit in room. Only those count as read.
func (h handler) excerpt(ctx context.Context, args tools.ReadArgs, room int) string {
	const cut = "\n[Only these lines are attached. Read the others when you need them.]"
	if args.Limit == 0 {
		args.Limit = defaultLines
	}
	for note := ""; args.Limit > 0; note = cut {
		result, err := h.workspace.Rehearsal(nil).Read(ctx, args)
		if err != nil || result.Excerpt == nil {
			break
		}
		if size := length(result.Text() + note); size > room {
			lines, _ := result.Excerpt()
			args.Limit = min(len(lines)-1, len(lines)*room/size)
		} else if result, err = h.workspace.Read(ctx, args); err == nil {
			return result.Text() + note
		} else {
			break
		}
	}
	return ""
}

// mentions returns the existing files that the prompt names as @path, @"a path" or @path#L5-9.
func (h handler) mentions() (found []tools.ReadArgs) {
	const maxMentions = 100
	pattern := regexp.MustCompile(`(?:^|[^\w.])@(?:"([^"#\n]+)|((?:\\ |[^\s#@]){1,1000}))(?:#L(\d+)(?:-L?(\d+))?)?`)
	for _, match := range pattern.FindAllStringSubmatch(h.Prompt, maxMentions) {
		name := match[1] + strings.ReplaceAll(match[2], `\ `, " ")
		for name != "" && !h.isFile(h.pathFrom(h.Cwd, name)) {
			name = name[:max(strings.LastIndexFunc(name, mayFollowName), 0)]
		}
		args := tools.ReadArgs{FilePath: h.pathFrom(h.Cwd, name)}
		if first, err := strconv.Atoi(match[3]); err == nil {
			last, _ := strconv.Atoi(match[4]) // absent for a single line
			args.Offset, args.Limit = first, max(last-first, 0)+1
		}
		if name != "" && !slices.Contains(found, args) {
			found = append(found, args)
		}
	}
	return found
}

// mayFollowName reports punctuation or, as in Chinese and Japanese, the rest of the sentence.
func mayFollowName(r rune) bool {
	return r > unicode.MaxASCII || strings.ContainsRune(",.;:!?)]'\"", r)
}
