package agent

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// Places are the two folders that an agent reads its configuration from.
type Places struct {
	Client  string
	Project string // relative to the project's top
	User    string
}

// For returns the folder of a request. The agents have no private file in a project, so local scope uses the shared one.
func (p Places) For(r Request) string {
	if r.Scope == User {
		return p.User
	}
	return filepath.Join(r.Dir, p.Project)
}

// Registrations looks in a file of both folders, and with above, in those of the directories above the project too.
func (p Places) Registrations(
	dir, file string, above bool, find func(Registration) ([]Registration, error),
) (found []Registration, err error) {
	look := func(r Registration) {
		entries, failure := find(r)
		found, err = append(found, entries...), errors.Join(err, failure)
	}
	users := Registration{Client: p.Client, Scope: User, Dir: dir, File: filepath.Join(p.User, file)}
	for top := dir; top != filepath.Dir(top) && (above || top == dir); top = filepath.Dir(top) {
		if own := filepath.Join(top, p.Project, file); own != users.File {
			look(Registration{Client: p.Client, Scope: Local, Dir: top, File: own, Shared: true})
		}
	}
	for i, r := range found {
		if r.Command == ServerName {
			found[i].Scope = Project
		}
	}
	look(users)
	return found, err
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

// KeepOutOfGit is the note for a project's files that name this machine's program.
func KeepOutOfGit(r Request, what string) []string {
	if r.Scope != Local {
		return nil
	}
	return []string{"Do not commit " + what + ": it names a path on this machine. For the team, use --scope project."}
}

// HookSetting is a hook in the shape that most agents share.
func HookSetting(file, event, matcher string, hook Hook) Setting {
	hook.Type = "command"
	return Setting{File: file, Path: jsonfile.Path{"hooks", event}, Hook: &HookGroup{Matcher: matcher, Hooks: []Hook{hook}}}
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
