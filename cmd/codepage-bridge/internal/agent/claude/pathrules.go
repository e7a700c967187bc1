package claude

import (
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// PathRule is a permission rule such as Read(./.env). Claude Code does not
// apply it to MCP tools, so the bridge must.
type PathRule struct {
	access.PathRule // whose exceptions come from later rules such as Read(!x)

	Rule, File string
	Writes     bool  // it is about Edit, not Read
	Problem    error // why there is no pattern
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

var errMatchesNothing = errors.New("It matches nothing in Claude Code either. " +
	"To keep the bridge inside the project, add --confine to the server's arguments.")

// PathDenies translates the path rules under permissions.deny.
func (m Machine) PathDenies(settings ...Settings) (denies []PathRule) {
	for _, s := range settings {
		denies = append(denies, m.PathLimits(s, s.Permissions.Deny)...)
	}
	return denies
}

// PathAllows translates the rules under permissions.allow that let the built-in Read or
// Edit run without asking. Unlike a deny, Edit(src/**) covers no deeper src.
func (m Machine) PathAllows(s Settings) (allows []PathRule) {
	for _, r := range m.pathRules(s, s.Permissions.Allow, func(path string) []string { return []string{path} }) {
		tool, path := splitRule(r.Rule)
		if !strings.Contains(path, "**/") {
			r.Pattern = strings.TrimPrefix(r.Pattern, "**/")
		}
		if tool != "Write" && r.Problem == nil {
			allows = append(allows, r)
		}
	}
	return allows
}

// PathLimits translates the path rules in a settings file's deny or ask list. A backslash may escape the
// next character or separate folders, and a limit that binds too little never shows, so it holds either way.
func (m Machine) PathLimits(s Settings, list []string) []PathRule {
	return m.pathRules(s, list, func(path string) []string {
		path = crowdedName().ReplaceAllString(strings.TrimSpace(path), "*")
		return slices.Compact([]string{path, withSlashes(path)})
	})
}

// crowdedName is a name's part with more wildcards than a pattern may have. A limit takes it for one star.
var crowdedName = lazy.Regexp(`[*?](?:[^/\\*?]*[*?]){6,}`)

// withSlashes takes each backslash for a separator, apart from those that the client puts before \, ( and ) in any rule.
func withSlashes(path string) string {
	return strings.NewReplacer(`\\`, "/", `\(`, "(", `\)`, ")", `\`, "/").Replace(path)
}

func (m Machine) pathRules(s Settings, list []string, readings func(path string) []string) (found []PathRule) {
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
		for i, reading := range readings(path) {
			if i > 0 && r.Problem != nil {
				found = found[:len(found)-1] // so the other reading was not meant
			}
			r.Pattern, r.Problem = m.translate(reading, s)
			found = append(found, r)
		}
	}
	if s.top != "" {
		for i := range found {
			found[i].startAt(s.top)
		}
	}
	return found
}

func (r *PathRule) startAt(top string) {
	r.Pattern = PatternFrom(top, r.Pattern)
	for i, exception := range r.Except {
		r.Except[i] = PatternFrom(top, exception)
	}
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
		covered = withSlashes(covered)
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
		volume := filepath.VolumeName(path)
		anchor, path = filepath.ToSlash(volume)+"/", strings.TrimLeft(withSlashes(path[len(volume):]), "/")
	case strings.HasPrefix(path, "~/"):
		anchor, path = literal(m.Home)+"/", path[2:]
	case strings.HasPrefix(path, "/") && (s.named || filepath.Dir(s.File) == m.Claude):
		anchor, path = literal(filepath.Dir(s.File))+"/", path[1:]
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
