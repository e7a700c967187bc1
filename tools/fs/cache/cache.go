// Package cache is where one process leaves facts for the next, in the user's cache folder. Each hook is another
// process. Nothing here holds the text of a file, and all of it may be lost.
package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	keptFor = 30 * 24 * time.Hour
	// keptAlike is how many conversations keep their file of one name.
	keptAlike = 8

	conversations = "conversations"
)

// Path returns the place of a file of some kind, for a key such as a folder's path.
func Path(kind, key string) (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, "codepage-bridge", kind, hashOf(key)), nil
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// A Conversation is the ID of one session of a client. It has a set of facts, and any files that it asks for.
type Conversation string

// File returns the place of one of the conversation's files.
func (c Conversation) File(name string) (string, error) {
	path, err := Path(conversations, name)
	if err != nil {
		return "", err
	}
	return path + "-" + hashOf(string(c)), nil
}

// Latest returns the newest file of that name in any conversation, or "". It removes the files of old conversations.
func Latest(name string) string {
	prefix, _ := Path(conversations, name) // "" finds nothing
	dir := filepath.Dir(prefix)
	alike := slices.DeleteFunc(recentFiles(dir), func(file os.FileInfo) bool {
		return !strings.HasPrefix(file.Name(), filepath.Base(prefix))
	})
	if len(alike) == 0 {
		return ""
	}
	slices.SortFunc(alike, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range alike[min(len(alike), keptAlike-1):] {
		_ = os.Remove(filepath.Join(dir, file.Name()))
	}
	return filepath.Join(dir, alike[0].Name())
}

// recentFiles lists the files of a folder, and removes those that have expired.
func recentFiles(dir string) (recent []os.FileInfo) {
	if !filepath.IsAbs(dir) {
		return nil
	}
	entries, _ := os.ReadDir(dir) // there is none at first
	for _, entry := range entries {
		switch info, err := entry.Info(); {
		case err != nil:
		case time.Since(info.ModTime()) > keptFor:
			_ = os.Remove(filepath.Join(dir, info.Name()))
		default:
			recent = append(recent, info)
		}
	}
	return recent
}

// facts is a file with one hash a line. Without it something is only said again, so errors are ignored.
func (c Conversation) facts() string {
	path, _ := c.File("facts")
	return path
}

// Has reports whether a fact has been added.
func (c Conversation) Has(fact string) bool {
	noted, _ := os.ReadFile(c.facts())
	return strings.Contains(string(noted), hashOf(fact)+"\n")
}

// Add notes a fact, and reports whether it is new.
func (c Conversation) Add(fact string) (isNew bool) {
	if c.Has(fact) {
		return false
	}
	_ = os.MkdirAll(filepath.Dir(c.facts()), 0o700)
	if file, err := os.OpenFile(c.facts(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(hashOf(fact) + "\n")
		file.Close()
	}
	return true
}

// Forget drops the facts.
func (c Conversation) Forget() { _ = os.Remove(c.facts()) }
