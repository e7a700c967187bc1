package svn

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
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
	State     string              // of the working copy and the settings that they are from
	Here      map[string][]string // svn:ignore
	Below     map[string][]string // svn:global-ignores, and at the top the user's setting
	Versioned map[string]bool     // paths that match and still count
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
	rules := &ignoreRules{Here: map[string][]string{}, Below: map[string][]string{}, Versioned: map[string]bool{}}
	forMatch := strings.NewReplacer("[!", "[^")
	for dir, lines := range here {
		for line := range strings.Lines(forMatch.Replace(lines)) {
			rules.Here[dir] = append(rules.Here[dir], strings.TrimSpace(line))
		}
	}
	for dir, words := range below {
		rules.Below[dir] = strings.Fields(forMatch.Replace(words))
	}
	entries, err := versioned(ctx, top)
	for rel := range entries {
		if rules.match(rel) {
			rules.Versioned[rel] = true
		}
	}
	return rules, err
}

func (r *ignoreRules) match(rel string) bool {
	name := path.Base(rel)
	matches := func(pattern string) bool {
		if suffix, ok := strings.CutPrefix(pattern, "*"); ok && !strings.ContainsAny(suffix, `*?[\`) {
			return strings.HasSuffix(name, suffix) // as most are, and much quicker
		}
		matched, _ := path.Match(pattern, name) // a malformed pattern matches nothing
		return matched
	}
	if slices.ContainsFunc(r.Here[path.Dir(rel)], matches) {
		return true
	}
	for dir := rel; dir != "." && dir != "/"; {
		dir = path.Dir(dir)
		if slices.ContainsFunc(r.Below[dir], matches) {
			return true
		}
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
