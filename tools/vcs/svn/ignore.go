package svn

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/cache"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// defaultIgnores is svn's own value of the setting global-ignores.
const defaultIgnores = "*.o *.lo *.la *.al .libs *.so *.so.[0-9]* *.a *.pyc *.pyo __pycache__ " +
	"*.rej *~ #*# .#* .*.swp .DS_Store [Tt]humbs.db"

// ignoreRules are the patterns of a working copy, by the rel of the folder that has them.
type ignoreRules struct {
	State     string               // of the working copy and the settings that they are from
	Here      map[string][]pattern // svn:ignore
	Below     map[string][]pattern // svn:global-ignores, and at the top the user's setting
	Versioned map[string]bool      // paths that match and still count
}

// ignores is [vcs.System.Ignores]. Every walk needs the answer, so that is cached until svn next writes to the working copy.
// If svn fails, nothing is ignored: then more is searched, not less.
func ignores(ctx context.Context, top string) func(path string) bool {
	database, err := os.Stat(filepath.Join(top, ".svn", "wc.db"))
	if err != nil {
		return nil
	}
	setting := globalIgnores()
	state := fmt.Sprint(database.Size(), database.ModTime().UnixNano(), setting)
	place, noCache := cache.Path("svn-ignores", top)
	stored, _ := os.ReadFile(place) // which then does not parse
	rules := &ignoreRules{}
	if json.Unmarshal(stored, rules) != nil || rules.State != state {
		rules, err = readIgnores(ctx, top, setting)
		if err != nil {
			return nil
		}
		rules.State = state
		if noCache == nil {
			_ = disk.WriteOwn(place, func(w *bufio.Writer) error { return json.NewEncoder(w).Encode(rules) }) // or svn is asked again
		}
	}
	return func(file string) bool {
		rel := filepath.ToSlash(strings.TrimLeft(file[len(top):], string(filepath.Separator)))
		return rules.match(rel) && !rules.Versioned[rel]
	}
}

func readIgnores(ctx context.Context, top, setting string) (*ignoreRules, error) {
	here, err := property(ctx, top, "svn:ignore", false)
	if err != nil {
		return nil, err
	}
	below, err := property(ctx, top, "svn:global-ignores", true)
	if err != nil {
		return nil, err
	}
	below["."] += setting
	rules := &ignoreRules{Here: map[string][]pattern{}, Below: map[string][]pattern{}, Versioned: map[string]bool{}}
	for dir, lines := range here {
		rules.Here[dir] = patternsOf(strings.Lines(lines))
	}
	for dir, words := range below {
		rules.Below[dir] = patternsOf(strings.FieldsSeq(words))
	}
	return rules, versioned(ctx, top, func(rel string, _ entry) {
		if rules.match(rel) {
			rules.Versioned[rel] = true
		}
	})
}

// A pattern has some text that every name it matches must hold. Looking for that first is much quicker.
type pattern struct{ Glob, Literal string }

func patternsOf(globs iter.Seq[string]) (patterns []pattern) {
	wildcard := regexp.MustCompile(`\[.*\]|\\.|[*?]`)
	for glob := range globs {
		glob = strings.ReplaceAll(strings.TrimSpace(glob), "[!", "[^")
		literals := wildcard.Split(glob, -1)
		patterns = append(patterns, pattern{glob, slices.MaxFunc(literals, func(a, b string) int { return len(a) - len(b) })})
	}
	return patterns
}

func (r *ignoreRules) match(rel string) bool {
	name := path.Base(rel)
	matches := func(p pattern) bool {
		if !strings.Contains(name, p.Literal) {
			return false
		}
		matched, _ := path.Match(p.Glob, name) // a malformed pattern matches nothing
		return matched
	}
	for dir := rel; dir != "."; {
		parent := cmp.Or(dir[:max(strings.LastIndexByte(dir, '/'), 0)], ".")
		if dir == rel && slices.ContainsFunc(r.Here[parent], matches) || slices.ContainsFunc(r.Below[parent], matches) {
			return true
		}
		dir = parent
	}
	return false
}

// globalIgnores returns the user's setting of that name. Its value may go on in indented lines.
func globalIgnores() string {
	home, _ := os.UserHomeDir() // without one there is no such file
	file := filepath.Join(home, ".subversion", "config")
	if runtime.GOOS == "windows" {
		file = filepath.Join(os.Getenv("APPDATA"), "Subversion", "config")
	}
	config, _ := os.ReadFile(file)
	match := regexp.MustCompile(`(?m)^global-ignores[ \t]*[=:](.*(?:\n[ \t]+\S.*)*)`).FindSubmatch(config)
	if match != nil && filepath.IsAbs(file) {
		return string(match[1])
	}
	return defaultIgnores
}
