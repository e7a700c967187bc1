package agent

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/tomlfile"
	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Places say where an agent keeps its configuration. The agent embeds them, for the methods that need no more.
type Places struct {
	Client  string
	Own     Folders
	Project string               // its folder in a project
	User    func(Machine) string // and the user's

	File  string // in either folder, which has our entry
	Find  func(Registration) ([]Registration, error)
	Above bool // it also reads the folders of the directories above the one where it starts
}

// Name implements [Agent].
func (p Places) Name() string { return p.Client }

// Folders implements [Agent].
func (p Places) Folders() Folders { return p.Own }

// Present implements [Detectable].
func (p Places) Present(m Machine) bool { return Exists(p.User(m)) }

// For returns a file of a request. The agents have no private folder in a project, so local scope uses the shared one.
func (p Places) For(r Request, file string) string {
	if r.Scope == User {
		return filepath.Join(p.User(r.Machine), file)
	}
	return filepath.Join(r.Dir, p.Project, file)
}

// Layers lists a file in each folder that the agent reads in dir, the strongest first and the user's last.
func (p Places) Layers(m Machine, dir, file string) (layers []Registration) {
	users := Registration{Client: p.Client, Scope: User, Dir: dir, File: filepath.Join(p.User(m), file)}
	for _, top := range Upwards(dir) {
		if own := filepath.Join(top, p.Project, file); own != users.File && (p.Above || top == dir) {
			layers = append(layers, Registration{Client: p.Client, Scope: Local, Dir: top, File: own, Shared: true})
		}
	}
	return append(layers, users)
}

// Registrations implements [Agent].
func (p Places) Registrations(m Machine, dir string) (found []Registration, err error) {
	for _, layer := range p.Layers(m, dir, p.File) {
		entries, failure := p.Find(layer)
		found, err = append(found, entries...), errors.Join(err, failure)
	}
	for i, r := range found {
		if r.Shared && r.Command == ServerName {
			found[i].Scope = Project
		}
	}
	return found, err
}

// ReadSetting stores in target the value at a place in a JSON or TOML file. A missing file or value leaves it as it is.
func ReadSetting(name string, place jsonfile.Path, target any) error {
	if filepath.Ext(name) == ".toml" {
		file, err := tomlfile.Load(name)
		if err != nil {
			return err
		}
		return file.Decode(place, target)
	}
	file, err := jsonfile.Load(name)
	if err != nil {
		return err
	}
	return file.Decode(place, target)
}

// MCPServers is our place in most agents' lists of servers.
func MCPServers() jsonfile.Path { return jsonfile.Path{"mcpServers", ServerName} }

// InMCPServers finds our entry there.
func InMCPServers(r Registration) ([]Registration, error) {
	found, err := r.Find(MCPServers())
	for i := range found {
		found[i].Command = strings.ReplaceAll(found[i].Command, dollar, "$")
	}
	return found, err
}

const dollar = "${CODEPAGE_BRIDGE_UNSET:-$}"

// Unexpanded keeps an agent that fills in variables from taking a dollar sign for one.
func Unexpanded(text string) string { return strings.ReplaceAll(text, "$", dollar) }

// RootFlags are the server's arguments at a scope. For the user it serves any project, with rules or without.
func RootFlags(scope Scope) [][]string {
	if scope == User {
		return [][]string{{"--root", "."}}
	}
	return nil
}

// DoNotCommit is the note for a project's files that name this machine's program.
func DoNotCommit(r Request, what string) []string {
	if r.Scope != Local {
		return nil
	}
	return []string{"Do not commit " + what + ": it names a path on this machine. For the team, use --scope project."}
}

// HookSetting is a hook in the shape that most agents share.
func HookSetting(file, event, matcher string, hook Hook) Setting {
	hook.Type = cmp.Or(hook.Type, "command")
	return Setting{File: file, Path: jsonfile.Path{"hooks", event}, Hook: &HookGroup{Matcher: matcher, Hooks: []Hook{hook}}}
}

// RequirePlain reports a problem if a file of hooks is more than plain JSON in UTF-8, for an agent that then skips it without a word.
func (e *Exam) RequirePlain(r Registration, name string) {
	file, err := jsonfile.Load(name) // RequireHooks names a broken one
	if err == nil && (!file.Strict() || codec.DetectBOM(file.Original) != nil) {
		e.Problem("Save it as UTF-8 without them.",
			"%s has a BOM, comments or trailing commas, so %s runs none of its hooks, and legacy files are not guarded.", name, r.Client)
	}
}

// RequireHooks reports a problem unless a JSON file runs this program's hook at each of the events.
func (e *Exam) RequireHooks(r Registration, name string, events ...string) {
	file, err := jsonfile.Load(name)
	if err != nil {
		e.BrokenFiles(err)
		return
	}
	ours := regexp.MustCompile(`--client\W+` + r.Client)
	missing := slices.DeleteFunc(events, func(event string) bool { return ours.MatchString(file.Text(jsonfile.Path{"hooks", event})) })
	if len(missing) > 0 {
		const format = "%s lacks our hook for %s, so the built-in tools of %s can damage legacy files unnoticed."
		e.Problem(e.Rerun(r), format, name, strings.Join(missing, ", "), r.Client)
		return
	}
	e.OK("The hooks are in %s.", name)
}
