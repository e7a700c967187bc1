package claude

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// PathRule is a permission rule such as Read(./.env). Claude Code does not
// apply it to MCP tools, so the bridge must.
type PathRule struct {
	Rule, File string
	Writes     bool     // it is about Edit, not Read
	Pattern    string   // in the syntax of --deny
	Except     []string // the patterns that later rules such as Read(!x) take out of it
	Problem    error    // why there is no pattern
}

// Portable returns the rule as the tools take it.
func (r PathRule) Portable() tools.PathRule {
	return tools.PathRule{Pattern: r.Pattern, Except: r.Except}
}

// Flag returns the server flag that denies what the rule is about.
func (r PathRule) Flag() string {
	if r.Writes {
		return "--deny-write"
	}
	return "--deny"
}

// Harmless reports whether the rule lacks a pattern at no risk: it matches
// nothing in the client either.
func (r PathRule) Harmless() bool { return errors.Is(r.Problem, errMatchesNothing) }

var errMatchesNothing = errors.New("It matches nothing in Claude Code either. To keep the bridge inside the project, add --confine to the server's arguments.")

// PathDenies translates the path rules under permissions.deny.
func (m Machine) PathDenies(settings ...Settings) (denies []PathRule) {
	for _, s := range settings {
		denies = append(denies, m.PathRules(s, s.Permissions.Deny)...)
	}
	return denies
}

// EditAllows translates the rules under permissions.allow that let the built-in
// Edit run without asking. Unlike a deny, Edit(src/**) covers no deeper src.
func (m Machine) EditAllows(s Settings) (allows []PathRule) {
	for _, r := range m.PathRules(s, s.Permissions.Allow) {
		tool, path := splitRule(r.Rule)
		if !strings.Contains(path, "**/") {
			r.Pattern = strings.TrimPrefix(r.Pattern, "**/")
		}
		if tool == "Edit" && r.Problem == nil {
			allows = append(allows, r)
		}
	}
	return allows
}

// PathRules translates the path rules in one list of a settings file.
func (m Machine) PathRules(s Settings, list []string) (found []PathRule) {
	for _, rule := range list {
		tool, path := splitRule(rule)
		if tool != "Read" && tool != "Edit" && tool != "Write" || path == "" || path == "*" {
			continue // another tool, or a whole one
		}
		r := PathRule{Rule: rule, File: s.File, Writes: tool != "Read"}
		if exception, ok := strings.CutPrefix(path, "!"); ok {
			m.addException(found, r.Writes, exception, s)
			continue
		}
		r.Pattern, r.Problem = m.translate(path, s)
		found = append(found, r)
	}
	return found
}

func splitRule(rule string) (tool, path string) {
	tool, rest, _ := strings.Cut(strings.TrimSpace(rule), "(")
	if path, closed := strings.CutSuffix(rest, ")"); closed {
		return tool, path
	}
	return tool, ""
}

// addException applies "!path" as the client does: to the earlier rules of the
// same list that start at the current directory and do not name a whole folder.
func (m Machine) addException(earlier []PathRule, writes bool, path string, s Settings) {
	exception, err := m.translate(strings.TrimSuffix(path, "/**"), s)
	if err != nil {
		return // the paths stay covered
	}
	for i, r := range earlier {
		_, covered := splitRule(r.Rule)
		anchored := strings.HasPrefix(covered, "/") || r.Absolute()
		if r.Writes == writes && !anchored && !strings.HasSuffix(covered, "/**") {
			earlier[i].Except = append(r.Except, exception)
		}
	}
}

// PatternFrom returns a pattern as it applies to a client started in dir, in a
// form that holds wherever below dir the server starts.
func PatternFrom(dir, pattern string) string {
	if isAbsolute(pattern) || strings.HasPrefix(pattern, "**/") || !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		return pattern
	}
	for ; strings.HasPrefix(pattern, "../"); pattern = pattern[len("../"):] {
		dir = filepath.Dir(dir)
	}
	return strings.TrimSuffix(literal(dir), "/") + "/" + strings.TrimPrefix(pattern, "./")
}

// Absolute reports whether the pattern names a place on this machine.
func (r PathRule) Absolute() bool { return isAbsolute(r.Pattern) }

func isAbsolute(pattern string) bool {
	return strings.HasPrefix(pattern, "/") || filepath.IsAbs(pattern)
}

// translate turns a path in Claude Code's dialect of gitignore into a deny
// pattern. There, "//x" is absolute, "~/x" is in the home directory and "/x"
// is at the top of what the settings file is for. Neither a leading "./" nor
// a trailing "/**" anchors a pattern, so "./x/**" matches x at any depth.
func (m Machine) translate(path string, s Settings) (string, error) {
	if namesNothing(path) {
		return "", errMatchesNothing
	}
	anchor := ""
	switch {
	case strings.HasPrefix(path, "//"):
		anchor, path = absoluteAnchor(path[2:], runtime.GOOS)
	case filepath.IsAbs(path) && filepath.VolumeName(path) != "":
		anchor, path = path[:2]+"/", filepath.ToSlash(path[3:])
	case strings.HasPrefix(path, "~/"):
		anchor, path = literal(m.Home)+"/", path[2:]
	case strings.HasPrefix(path, "/") && filepath.Dir(s.File) == m.Claude:
		anchor, path = literal(m.Claude)+"/", path[1:]
	case strings.HasPrefix(path, "/"):
		anchor, path = "./", path[1:]
	default:
		path = strings.TrimPrefix(path, "./")
		if name, ok := strings.CutSuffix(path, "/**"); ok && !strings.Contains(name, "/") {
			anchor = "**/"
		}
	}
	source := anchor + respell(path)
	below := source // a deny, unlike a rule, may start by leading upwards
	for strings.HasPrefix(below, "../") {
		below = below[len("../"):]
	}
	if _, err := pattern.Compile(below); err != nil {
		return "", err
	}
	return source, nil
}

// namesNothing recognises paths such as "." and "../**", which match nothing in
// Claude Code, but as a deny pattern would hide the whole project.
func namesNothing(path string) bool {
	path = strings.TrimPrefix(path, "./")
	return path == "" || path == "." || path == "/" || strings.HasPrefix(path+"/", "../") && strings.Trim(path, "./*") == ""
}

// absoluteAnchor splits off the root, which on Windows is written "c/".
func absoluteAnchor(path, goos string) (anchor, rest string) {
	first, rest, _ := strings.Cut(path, "/")
	if drive := strings.TrimSuffix(first, ":"); goos == "windows" && len(drive) == 1 && drive != "*" {
		return strings.ToUpper(drive) + ":/", rest
	}
	return "/", path
}

// respell writes a gitignore pattern in rule syntax, where braces have a
// meaning and a backslash separates folders.
func respell(glob string) string {
	var out strings.Builder
	for i := 0; i < len(glob); i++ {
		c := glob[i : i+1]
		escaped := c == `\` && i+1 < len(glob) && strings.Contains(`*?[]{}()!# `, glob[i+1:i+2])
		if escaped {
			i++
			c = glob[i : i+1]
		}
		if c == "{" || c == "}" || escaped && strings.Contains("*?[", c) {
			c = "[" + c + "]"
		}
		out.WriteString(c)
	}
	return out.String()
}

// literal is the pattern for just this absolute path.
func literal(path string) string {
	drive := filepath.VolumeName(path)
	return filepath.ToSlash(drive) + pattern.Literal(filepath.ToSlash(path[len(drive):]))
}
