package client

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

// PathDeny is a permission rule such as Read(./.env). Claude Code does not
// apply it to MCP tools, so the server must be given it as a flag.
type PathDeny struct {
	Rule, File    string
	Flag, Pattern string
	Problem       error // why there is no pattern
}

// Harmless reports whether the deny lacks a pattern at no risk: the bridge
// still hides every path that the client does.
func (d PathDeny) Harmless() bool {
	_, ok := errors.AsType[harmless](d.Problem)
	return ok
}

type harmless string

func (h harmless) Error() string { return string(h) }

// PathDenies translates the path denies of some settings.
func (m Machine) PathDenies(settings ...Settings) (denies []PathDeny) {
	for _, s := range settings {
		for _, rule := range s.Permissions.Deny {
			tool, rest, _ := strings.Cut(strings.TrimSpace(rule), "(")
			path, closed := strings.CutSuffix(rest, ")")
			flag := map[string]string{"Read": "--deny", "Edit": "--deny-write", "Write": "--deny-write"}[tool]
			if flag == "" || !closed || path == "" || path == "*" {
				continue // another tool, or a whole one
			}
			d := PathDeny{Rule: rule, File: s.File, Flag: flag}
			d.Pattern, d.Problem = m.translate(path, s)
			denies = append(denies, d)
		}
	}
	return denies
}

// InheritDenies adds to a server's options the path denies that apply in dir.
// The error names those that could not be read or translated.
func (m Machine) InheritDenies(o *tools.Options, dir string) error {
	settings, err := m.Settings(dir)
	above, failure := m.deniesAbove(dir)
	err = errors.Join(err, failure)
	for _, d := range append(m.PathDenies(settings...), above...) {
		switch {
		case d.Harmless():
		case d.Problem != nil:
			err = errors.Join(err, fmt.Errorf("%s in %s: %w", d.Rule, d.File, d.Problem))
		case d.Flag == "--deny":
			o.Deny = append(o.Deny, d.Pattern)
		default:
			o.DenyWrite = append(o.DenyWrite, d.Pattern)
		}
	}
	return err
}

// deniesAbove returns the path denies of the project around dir. The client
// does not load them in a subfolder, where it asks before it looks further up.
// The bridge serves the whole project without asking, so it needs them.
func (m Machine) deniesAbove(dir string) ([]PathDeny, error) {
	file, _ := rules.Find(dir) // without one, nothing above dir is served
	top := filepath.Dir(file)
	if file == "" || top == dir {
		return nil, nil
	}
	settings, err := m.Settings(top)
	denies := m.PathDenies(settings...)
	for i, d := range denies {
		denies[i].Pattern = d.PatternFrom(top)
	}
	return denies, err
}

// PatternFrom returns the pattern as it applies to a client started in dir,
// in a form that holds wherever below dir the server starts.
func (d PathDeny) PatternFrom(dir string) string {
	rest := d.Pattern
	if d.Absolute() || strings.HasPrefix(rest, "**/") || !strings.Contains(strings.TrimSuffix(rest, "/"), "/") {
		return rest
	}
	for ; strings.HasPrefix(rest, "../"); rest = rest[len("../"):] {
		dir = filepath.Dir(dir)
	}
	return strings.TrimSuffix(literal(dir), "/") + "/" + strings.TrimPrefix(rest, "./")
}

// Absolute reports whether the pattern names a place on this machine.
func (d PathDeny) Absolute() bool {
	return strings.HasPrefix(d.Pattern, "/") || filepath.IsAbs(d.Pattern)
}

// translate turns a path in Claude Code's dialect of gitignore into a deny
// pattern. There, "//x" is absolute, "~/x" is in the home directory and "/x"
// is at the top of what the settings file is for. Neither a leading "./" nor
// a trailing "/**" anchors a pattern, so "./x/**" matches x at any depth.
func (m Machine) translate(path string, s Settings) (string, error) {
	if strings.HasPrefix(path, "!") {
		return "", harmless("The bridge makes no exceptions to a deny, so those paths stay denied. Narrow the rule that covers them.")
	}
	if namesNothing(path) {
		return "", harmless("It matches nothing in Claude Code either. To keep the bridge inside the project, add --confine to the server's arguments.")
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

// namesNothing tells paths such as "." and "../**", which match nothing in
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
