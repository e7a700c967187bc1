package access

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A flag in a client's JSON passes through no shell, so its quotes, ~ and variables arrive as they
// were typed. Taken literally they would name nothing, and protect nothing.

// meantDirectory returns the directory that the value of --root or --read-root stands for.
func (p *Policy) meantDirectory(typed string) (string, error) {
	if p.exists(typed) {
		return typed, nil
	}
	dir, rest, err := expandStart(unquote(typed))
	return dir + rest, err
}

// meantPatterns returns every pattern that the value of --deny or --deny-write may stand for.
// A deny that is too wide shows in a refusal; one that is too narrow never shows.
func (p *Policy) meantPatterns(typed string) ([]string, error) {
	typed = report.AsPattern(typed)
	sources := []string{typed}
	for _, item := range p.splitList(unquote(typed)) {
		item = unquote(item)
		if strings.HasPrefix(item, "!") {
			return nil, errors.New("a deny has no exceptions, so ! would protect nothing; " +
				"deny only what is to be hidden, or write **/!name for a name that starts with !")
		}
		dir, rest, err := expandStart(item)
		if err != nil {
			return nil, err
		}
		if source := filepath.ToSlash(dir) + rest; source != "" && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	return sources, nil
}

func (p *Policy) exists(given string) bool {
	path, err := disk.Resolve(p.start, given)
	if err == nil {
		_, err = os.Lstat(path.Real)
	}
	return err == nil
}

func unquote(value string) string {
	value = strings.TrimSpace(value)
	for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}} {
		if inner, ok := strings.CutPrefix(value, pair[0]); ok && strings.Index(inner, pair[1]) == len(inner)-len(pair[1]) {
			return strings.TrimSuffix(inner, pair[1])
		}
	}
	return value
}

// splitList cuts "*.env,*.key", "a;b" and "*.env *.key", but not "*.{c,h}", "*.c,v" or a name that is on the disk.
func (p *Policy) splitList(list string) (items []string) {
	start, depth := 0, 0
	for i, r := range list {
		item, rest := list[start:i], list[i:]
		name, _, _ := strings.Cut(WithSlashes(rest), "/")
		switch {
		case r == '{' || r == '[':
			depth++
		case r == '}' || r == ']':
			depth--
		case depth != 0 || rest == ",v":
		case (r == ',' || r == ';') && !p.exists(WithSlashes(item)+name), strings.HasPrefix(rest, " *") && strings.Contains(item, "*."):
			items, start = append(items, item), i+1
		}
	}
	return append(items, list[start:])
}

// expandStart cuts a leading ~, $NAME, ${NAME} or %NAME% off a path, and returns the directory that it stands for.
func expandStart(path string) (dir, rest string, err error) {
	end := strings.IndexAny(path+"/", `/\`)
	first, rest := path[:end], path[end:]
	if first == "~" {
		dir, err = os.UserHomeDir()
		return dir, rest, err
	}
	match := regexp.MustCompile(`^(?:\$(\w+)|\$\{(\w+)\}|%(\w+)%)$`).FindStringSubmatch(first)
	if match == nil {
		return "", path, nil
	}
	name := strings.Join(match[1:], "")
	if value := os.Getenv(name); value != "" {
		return value, rest, nil
	}
	return "", "", fmt.Errorf("the variable %s is not set; give the path itself, or start with ./ for a directory of that name", name)
}
