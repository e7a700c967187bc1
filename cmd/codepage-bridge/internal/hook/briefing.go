package hook

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/client"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// The client passes on 10,000 UTF-16 units of a hook's context, and only a preview of more.
const (
	roomForText  = 9000
	roomForNames = 9700
)

const maxInstructionsMiB = 1

const (
	denyGuidance = "The built-in file tools are off. Read, search and change files with " +
		client.ToolPrefix + "Read, Grep, Glob, Edit and Write, which keep each file's encoding. " + noShell +
		" Before you work in a subdirectory, read its CLAUDE.md if it has one. Read any file that the user mentions as @path."
	guardGuidance = "Files here may be in legacy encodings, as " + rules.FileName + " says, even those that look like ASCII. " +
		"The built-in Read, Grep, Edit and Write misread or damage them: use " +
		client.ToolPrefix + "Read, Grep, Edit and Write, which work on UTF-8 files too. " + noShell
	noShell = "Never read, edit or convert file content with shell commands such as cat, sed or iconv, even if an error suggests it."
)

// briefing is what the model is told before it starts.
func (h handler) briefing(ctx context.Context) string {
	b := brief{text: denyGuidance}
	if h.mode == client.Guard {
		if path, _ := rules.Find(h.start); path == "" { // unreadable rules are reported when a file is opened
			return ""
		}
		b = brief{text: guardGuidance, onlyGarbled: true}
	}
	// The nearest instructions come first: they matter most if there is no room for all.
	for dir := h.start; ; dir = filepath.Dir(dir) {
		if paths := h.instructionFiles(dir); len(paths) > 0 {
			h.handBack(ctx, &b, dir, paths)
		}
		if dir == filepath.Dir(dir) {
			return b.String()
		}
	}
}

// handBack reads instruction files as the server would, decoded by the rules.
// No import or link brings in a denied file, or one from outside dir.
func (h handler) handBack(ctx context.Context, b *brief, dir string, paths []string) {
	options := tools.Options{Start: h.start, ReadRoots: []string{dir}, Confine: true, MaxTextFileMiB: maxInstructionsMiB}
	_ = h.machine.InheritDenies(&options, h.start) // doctor reports those that are left out
	workspace, err := tools.New(options)
	if err != nil {
		b.unread = append(b.unread, slices.DeleteFunc(paths, b.hasArrived)...)
		return
	}
	for _, path := range paths {
		b.include(ctx, workspace, path)
	}
}

// instructionFiles lists the files in dir that the client stops loading once Read is denied.
func (h handler) instructionFiles(dir string) []string {
	paths := []string{filepath.Join(dir, "CLAUDE.md"), filepath.Join(dir, "CLAUDE.local.md")}
	own := filepath.Join(dir, ".claude")
	usersOwn := realPath(own) == realPath(h.machine.Claude) // which it still loads
	if !usersOwn {
		paths = append(paths, filepath.Join(own, "CLAUDE.md"))
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !isRegular(path) })
	if fallback := filepath.Join(dir, "AGENTS.md"); len(paths) == 0 && isRegular(fallback) {
		paths = append(paths, fallback)
	}
	if !usersOwn {
		paths = append(paths, markdownFiles(filepath.Join(own, "rules"))...)
	}
	return paths
}

// A brief gathers instruction files: their text while there is room, then their names.
type brief struct {
	text   string
	seen   []string
	unread []string

	onlyGarbled bool // the client loads the files itself, but takes them all for UTF-8
}

// hasArrived reports whether the model already has a file's true text.
func (b *brief) hasArrived(path string) bool {
	if !b.onlyGarbled {
		return false
	}
	if info, err := os.Stat(path); err != nil || info.Size() > maxInstructionsMiB<<20 {
		return true // no file of instructions
	}
	data, _ := os.ReadFile(path) // what cannot be read cannot be handed back either
	return utf8.Valid(data)
}

func (b *brief) include(ctx context.Context, workspace *tools.Workspace, path string) {
	if slices.Contains(b.seen, realPath(path)) {
		return
	}
	b.seen = append(b.seen, realPath(path))
	var content strings.Builder
	_, err := workspace.Cat(ctx, path, &content)
	text := strings.TrimSpace(strings.ReplaceAll(content.String(), "\r\n", "\n"))
	section := fmt.Sprintf("\n\nProject instructions from %s, which you must follow:\n\n%s", path, text)
	switch {
	case b.hasArrived(path):
	case err != nil || length(b.text+section) > roomForText:
		b.unread = append(b.unread, path) // if it is refused, Read will say why
	default:
		b.text += section
	}
	for _, imported := range imports(text, filepath.Dir(path)) {
		b.include(ctx, workspace, imported)
	}
}

func (b *brief) String() string {
	if len(b.unread) == 0 {
		return b.text
	}
	text := b.text + "\n\nThese files hold project instructions too. Before anything else, read them with " + client.ToolPrefix + "Read:"
	for i, path := range b.unread {
		if length(text+path) > roomForNames {
			return text + fmt.Sprintf("\nand %d more, in .claude/rules or imported by the above.", len(b.unread)-i)
		}
		text += "\n" + path
	}
	return text
}

func length(text string) int { return len(utf16.Encode([]rune(text))) }

// imports returns the existing files that a text names as @path, outside code.
func imports(text, dir string) (paths []string) {
	prose := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(text, "")
	for _, match := range regexp.MustCompile(`(?:^|\s)@((?:\\ |[^\s\\])+)`).FindAllStringSubmatch(prose, -1) {
		name, base := strings.ReplaceAll(match[1], `\ `, " "), dir
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			base, _ = os.UserHomeDir() // known, or the hook would not be running
			name = rest
		}
		if path := absolute(base, name); !isUNC(path) && isRegular(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
