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

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/policy"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// The client passes on 10,000 UTF-16 units of a hook's context, and only a preview of more.
const (
	roomForText  = 9000
	roomForNames = 9700
)

const maxInstructionsMiB = 1

// In denyGuidance, %s stands for the prefix of our tools' names.
const denyGuidance = "The built-in file tools are off. Read, search and change files with %sRead, Grep, Glob, Edit and Write, " +
	"which keep each file's encoding. " + policy.MoreTools + " Read any file that the user mentions as @path, unless it is attached."

// briefing is what the model is told before it starts. The usual text suits a model whose built-in tools are on.
func (p workplace) briefing(ctx context.Context, mode claude.Mode, usual string) string {
	b := brief{workplace: p, text: fmt.Sprintf(denyGuidance, p.prefix())}
	if mode == claude.Guard || claude.RulesVoidedBy(p.settings) != "" && !claude.DeniesRead(p.settings) {
		if usual == "" {
			return ""
		}
		b.text, b.onlyGarbled = usual, true
	}
	b.handBackAll(ctx, func(_ string, globs []string) bool { return len(globs) == 0 })
	return b.String()
}

// handBackAll adds the wanted instructions that hold in the start directory. The nearest come first, in case there is no room for all.
func (b *brief) handBackAll(ctx context.Context, wanted func(path string, globs []string) bool) {
	for _, dir := range agent.Upwards(b.start) {
		b.handBack(ctx, dir, b.machine.InstructionFiles(dir, b.settings), wanted)
	}
}

// instructionsAmong returns those of some files that hold the project's instructions. The
// model may have been told to read them, wherever they lie, since they did not fit in the briefing.
func (h handler) instructionsAmong(ctx context.Context, files []access.Path) (found []access.Folder) {
	b := brief{workplace: h.workplace}
	b.handBackAll(ctx, func(string, []string) bool { return true })
	for _, file := range files {
		if slices.Contains(b.seen, file.Real) {
			found = append(found, access.Folder{Path: file.Real})
		}
	}
	return found
}

// instructionsFor returns what the client would load when its own Read opens these files: the
// instructions in the subdirectories that lead to them, and the rules whose paths: match them.
func (h handler) instructionsFor(ctx context.Context, files []access.Path) string {
	b, top := brief{workplace: h.workplace}, h.realPath(h.workDir())
	for _, file := range files {
		if !disk.Within(top, file.Real) || !h.isNew("instructions for "+file.Real) {
			continue
		}
		// Of the instructions that were loaded at the start, only those with paths: are left.
		applies := func(base string, loaded bool) func(string, []string) bool {
			return func(path string, globs []string) bool {
				return (len(globs) == 0 && !loaded || matchesAny(globs, base, file.Real)) && h.isNew(path)
			}
		}
		for _, dir := range agent.Upwards(file.Dir()) {
			if h.worktree == "" || disk.Within(top, dir) { // above a worktree may lie the main checkout's copies
				b.handBack(ctx, dir, h.machine.InstructionFiles(dir, h.settings), applies(dir, disk.Within(dir, top)))
			}
		}
		usersRules, _ := claude.MarkdownFiles(filepath.Join(h.machine.Claude, "rules"))
		b.handBack(ctx, h.machine.Claude, usersRules, applies(top, true))
	}
	return strings.TrimSpace(b.String())
}

func matchesAny(globs []string, dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && slices.ContainsFunc(globs, func(glob string) bool {
		p, err := pattern.Compile(glob)
		return err == nil && p.Match(filepath.ToSlash(rel), false)
	})
}

// A brief gathers instruction files: their text while there is room, then their names.
type brief struct {
	workplace
	text   string
	seen   []string
	unread []string

	onlyGarbled bool // the client loads the files itself, but takes them all for UTF-8
}

// handBack adds those of a directory's instruction files that are wanted, given the globs of
// their paths: field. No import or link brings in a denied file.
func (b *brief) handBack(ctx context.Context, dir string, paths []string, wanted func(path string, globs []string) bool) {
	if len(paths) == 0 || b.machine.NoInstructions {
		return
	}
	workspace, err := b.reader(dir, b.linkedRules(dir)...)
	if err != nil {
		b.unread = append(b.unread, slices.DeleteFunc(paths, b.loadedByClient)...)
		return
	}
	for _, path := range paths {
		if _, err := workspace.Locate(ctx, path); err != nil {
			continue // denied, or behind a link that the client does not follow either
		}
		text, err := instructionsIn(ctx, workspace, path)
		var globs []string
		if strings.Contains(filepath.ToSlash(path), "/rules/") {
			globs, text = claude.FrontMatter(text, "paths")
		}
		if !claude.Excluded(path, b.settings) && wanted(path, globs) {
			b.include(ctx, dir, path, strings.TrimSpace(text), err)
		}
	}
}

// reader returns a workspace that reads a folder or file as the server would, decoded by the rules.
func (b *brief) reader(root string, more ...access.Folder) (*tools.Workspace, error) {
	caller := b.caller("", Grants{Denies: true})
	caller.Folders = append(caller.Folders, more...)
	return policy.Open(tools.Options{Start: b.start, ReadRoots: []string{root}, Confine: true, MaxTextFileMiB: maxInstructionsMiB}, caller)
}

func instructionsIn(ctx context.Context, workspace *tools.Workspace, path string) (string, error) {
	var content strings.Builder
	_, err := workspace.Cat(ctx, path, &content)
	return strings.TrimSpace(claude.WithoutComments(strings.ReplaceAll(content.String(), "\r\n", "\n"))), err
}

// loadedByClient reports whether the client itself has given the model a file's true text.
func (b *brief) loadedByClient(path string) bool {
	if !b.onlyGarbled {
		return false
	}
	if info, err := os.Stat(path); err != nil || info.Size() > maxInstructionsMiB<<20 {
		return true // missing or too large, so there is nothing to add
	}
	data, _ := os.ReadFile(path) // what cannot be read cannot be handed back either
	return utf8.Valid(data)
}

// include adds a file's text, or its name if that could not be read, and then what it imports.
func (b *brief) include(ctx context.Context, dir, path, text string, failure error) {
	if slices.Contains(b.seen, b.realPath(path)) {
		return
	}
	b.seen = append(b.seen, b.realPath(path))
	section := fmt.Sprintf("\n\nProject instructions from %s, which you must follow:\n\n%s", path, text)
	switch {
	case b.loadedByClient(path):
	case failure != nil || length(b.text+section) > roomForText:
		b.unread = append(b.unread, path) // if it is refused, Read will say why
	default:
		b.text += section
	}
	for _, imported := range b.imports(text, filepath.Dir(path)) {
		// From outside, the client imports only once the user has approved of that, or into the user's own rules.
		real := b.realPath(imported)
		if !disk.Within(b.realPath(dir), real) && !b.holds(real) && dir != b.machine.Claude && !b.machine.ProjectState(b.start).Imports {
			continue
		}
		workspace, err := b.reader(real)
		if err == nil {
			_, err = workspace.Locate(ctx, imported)
		}
		if err == nil { // or it is denied
			text, err := instructionsIn(ctx, workspace, imported)
			b.include(ctx, dir, imported, text, err)
		}
	}
}

// imports returns the existing files that a text names as @path, outside code.
func (b *brief) imports(text, dir string) (paths []string) {
	prose := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(text, "")
	for _, match := range regexp.MustCompile(`(?:^|\s)@((?:\\ |[^\s\\])+)`).FindAllStringSubmatch(prose, -1) {
		path := b.pathFrom(dir, strings.ReplaceAll(match[1], `\ `, " "))
		if b.isFile(path) && !claude.Excluded(path, b.settings) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (b *brief) String() string {
	heading := "\n\nThese files hold project instructions too. Before anything else, read them with " + b.prefix() + "Read:"
	return withNames(b.text, heading, b.unread)
}

// withNames adds to a hook's context as many of some files' names as fit.
func withNames(text, heading string, names []string) string {
	if len(names) == 0 {
		return text
	}
	text += heading
	for i, name := range names {
		if length(text+name) > roomForNames {
			return text + fmt.Sprintf("\nand %d more.", len(names)-i)
		}
		text += "\n" + name
	}
	return text
}

func length(text string) int { return len(utf16.Encode([]rune(text))) }
