package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"unicode/utf16"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// The server flags that stand for what depends on the directory in which
// Claude Code starts, and so cannot be written down beforehand.
const (
	FoldersFlag = "--claude-folders"
	DeniesFlag  = "--claude-denies"
)

// Folders lists the folders of Claude Code's own that it sends the model to, in
// a conversation that started in dir and works in workDir, which may be a
// worktree. The denies keep the rest of those folders out of reach.
func (m Machine) Folders(dir, workDir string, settings []Settings) (folders []access.Folder, hidden, readOnly []access.PathRule) {
	add := func(writable bool, names ...string) {
		folders = append(folders, access.Folder{Path: filepath.Join(names...), Writable: writable})
	}
	for _, name := range []string{"CLAUDE.md", "rules", "skills", filepath.Join("plugins", "cache")} {
		add(false, m.Claude, name)
	}
	add(true, m.Claude, "agent-memory")
	add(true, m.memory(dir, settings))
	for _, dir := range slices.Compact([]string{dir, workDir}) {
		conversations, temporary := filepath.Join(m.Claude, "projects", slug(dir)), filepath.Join(tempFolder(), slug(dir))
		add(false, conversations)
		add(true, temporary)
		add(true, m.Plans(dir, settings))
		add(true, dir, ".claude", "agent-memory")
		add(true, dir, ".claude", "agent-memory-local")
		// Long tool results are kept among the transcripts, which the model has no need of.
		for _, transcripts := range []string{"/**/*.jsonl", "/*/subagents"} {
			hidden = append(hidden, access.PathRule{Pattern: literal(conversations) + transcripts})
		}
		session := literal(temporary) + "/*/"
		readOnly = append(readOnly, access.PathRule{Pattern: session + "*", Except: []string{session + "scratchpad"}})
	}
	return folders, hidden, readOnly
}

// Scratchpad returns the folder for the temporary files of a conversation that started in dir.
func Scratchpad(dir, session string) string {
	return filepath.Join(tempFolder(), slug(dir), session, "scratchpad")
}

// memory returns the folder of the client's auto memory.
func (m Machine) memory(dir string, settings []Settings) string {
	for _, s := range slices.Backward(settings) {
		if folder := agent.InHome(m.Home, s.MemoryDirectory); filepath.IsAbs(folder) {
			return folder
		}
	}
	return filepath.Join(m.Claude, "projects", slug(Repository(dir)), "memory")
}

// Plans returns the folder in which plan mode saves its plan. A setting that leads out of the project does not count.
func (m Machine) Plans(dir string, settings []Settings) string {
	for _, s := range slices.Backward(settings) {
		if s.PlansDirectory == "" {
			continue
		}
		if folder := agent.Absolute(dir, s.PlansDirectory); disk.Within(dir, folder) {
			return folder
		}
		break
	}
	return filepath.Join(m.Claude, "plans")
}

// tempFolder holds the client's scratchpads and the output of its background tasks.
func tempFolder() string {
	temp, name := os.TempDir(), "claude-"+strconv.Itoa(os.Getuid())
	switch runtime.GOOS {
	case "windows":
		name = "claude"
	case "darwin":
		temp = "/tmp"
	}
	return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CODE_TMPDIR"), temp), name)
}

// slug is the folder name that Claude Code derives from a directory.
func slug(dir string) string {
	const maxLength = 200
	var name []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = hash*31 + int32(unit)
		if '0' <= unit && unit <= '9' || 'a' <= unit|0x20 && unit|0x20 <= 'z' {
			name = append(name, byte(unit))
		} else {
			name = append(name, '-')
		}
	}
	if len(name) <= maxLength {
		return string(name)
	}
	return string(name[:maxLength]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}
