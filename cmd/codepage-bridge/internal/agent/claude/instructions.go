package claude

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/share"
)

// InstructionFiles lists the files of instructions that the client loads from
// dir, unless Read is denied. Those that claudeMdExcludes names are left out.
func (m Machine) InstructionFiles(dir string, settings []Settings) []string {
	paths := []string{filepath.Join(dir, "CLAUDE.md"), filepath.Join(dir, "CLAUDE.local.md")}
	own := filepath.Join(dir, ".claude")
	usersOwn := agent.SameFile(own, m.Claude) // which it loads in any case
	if !usersOwn {
		paths = append(paths, filepath.Join(own, "CLAUDE.md"))
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !agent.IsRegular(path) })
	if fallback := filepath.Join(dir, "AGENTS.md"); len(paths) == 0 && agent.IsRegular(fallback) {
		paths = append(paths, fallback)
	}
	if !usersOwn {
		found, _ := MarkdownFiles(filepath.Join(own, "rules"))
		paths = append(paths, found...)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return Excluded(path, settings) })
}

// WithoutComments leaves out what the client does not pass on: HTML comments that start a line, outside fenced code.
func WithoutComments(text string) string {
	fenceOrComment := regexp.MustCompile("(?ms)^ *```.*?^ *```|^ *~~~.*?^ *~~~|^<!--.*?-->\n?")
	return fenceOrComment.ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasPrefix(found, "<!--") {
			return ""
		}
		return found
	})
}

// Excluded reports whether claudeMdExcludes names a file, by this path or its real one.
func Excluded(path string, settings []Settings) bool {
	fromRoot := func(path string) string { return strings.TrimPrefix(filepath.ToSlash(path), "/") }
	for _, s := range settings {
		for _, glob := range s.Excludes {
			real, _ := agent.RealDir(path) // it is absolute already
			p, err := pattern.Compile("/" + fromRoot(glob))
			if err == nil && (p.Match(fromRoot(path), false) || p.Match(fromRoot(real), false)) {
				return true
			}
		}
	}
	return false
}

// MarkdownFiles lists the Markdown files below dir, through links too, and the
// links that lead to them. A link to any other kind of file is not followed.
func MarkdownFiles(dir string) (files, links []string) {
	const maxEntries = 10_000 // a link may lead to a whole disk
	entries, seen := 0, map[string]bool{}
	var visit func(path string)
	visit = func(path string) {
		entries++
		if entries > maxEntries || share.LinkedFrom(path) {
			return
		}
		real, err := filepath.EvalSymlinks(path)
		if err != nil || seen[real] {
			return // most projects have no such folder
		}
		seen[real] = true
		before := len(files)
		if strings.HasSuffix(path, ".md") && strings.HasSuffix(real, ".md") && agent.IsRegular(real) {
			files = append(files, path)
		} else if info, err := os.Stat(real); err == nil && info.IsDir() {
			listing, _ := os.ReadDir(path) // unreadable, it holds nothing
			for _, entry := range listing {
				visit(filepath.Join(path, entry.Name()))
			}
		}
		if info, err := os.Lstat(path); err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 && len(files) > before {
			links = append(links, path)
		}
	}
	visit(dir)
	return files, links
}

// FrontMatter returns the items of a field at the head of a Markdown file,
// whether they stand on its line or in a list below it, and the text after that head.
func FrontMatter(text, field string) (items []string, body string) {
	parts := regexp.MustCompile(`(?s)^\x{feff}?\s*---(.*?)\n---[^\n]*\n?(.*)`).FindStringSubmatch(text)
	if parts == nil {
		return nil, text
	}
	value := regexp.MustCompile(`(?m)^` + field + `:(.*(?:\n(?:[ \t#-].*|\r?$))*)`).FindStringSubmatch(parts[1])
	if value == nil {
		return nil, parts[2]
	}
	for line := range strings.Lines(value[1]) {
		line, _, _ = strings.Cut(" "+line, " #")
		line = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), "- "))
		if strings.HasPrefix(line, "[") || line == "]" {
			line = strings.TrimSuffix(strings.TrimPrefix(line, "["), "]")
		}
		// A comma in braces belongs to its pattern.
		for _, item := range regexp.MustCompile(`(?:\{[^}]*\}|[^,])+`).FindAllString(line, -1) {
			item = strings.Trim(item, " \t\"'")
			if item != "" {
				items = append(items, item)
			}
		}
	}
	return items, parts[2]
}
