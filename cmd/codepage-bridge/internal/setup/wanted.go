package setup

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/client"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/jsonfile"
)

// An installation describes the configuration that a target should have.
type installation struct {
	client.Target
	mode    client.Mode
	program string
	denies  []client.PathDeny
}

// owner identifies the installation in the record.
func (in installation) owner() string {
	switch in.Client {
	case client.ClaudeCode:
		return in.Settings
	case client.Cursor:
		return in.Registry
	}
	return in.Registry + " for " + in.Dir // one entry serves a list of projects
}

func (in installation) changes() []change {
	program := in.program
	if in.Scope == client.Project {
		program = client.ServerName
	}
	list := []change{
		{File: in.Registry, Path: in.Entry, Server: unexpanded(program)},
		{File: in.Registry, Path: in.Entry.To("command"), Command: unexpanded(program)},
	}
	for _, flag := range in.flags() {
		list = append(list, change{File: in.Registry, Path: in.Entry.To("args"), Items: flag})
	}
	if in.Client == client.ClaudeCode {
		list = slices.Concat(list, in.permissions(), in.hooks(program))
	}
	return list
}

// unexpanded keeps Claude Code from taking "${" in a path for a variable.
func unexpanded(text string) string {
	return strings.ReplaceAll(text, "${", "${CODEPAGE_BRIDGE_UNSET:-$}{")
}

// startsInProject reports whether the entry counts on the client to start the
// server in the project. Otherwise it names the project's directory.
func (in installation) startsInProject() bool {
	return in.Client == client.ClaudeCode || in.Client == client.Cursor && in.Scope != client.Local
}

func (in installation) flags() (flags [][]string) {
	if !in.startsInProject() {
		flags = append(flags, []string{"--root", in.Dir})
	} else if in.Scope == client.User {
		flags = append(flags, []string{"--root", "."})
	}
	if in.Client != client.ClaudeCode {
		return flags
	}
	if in.mode == client.Deny {
		flags = append(flags, []string{client.FoldersFlag})
	}
	// Such an entry also serves people and directories whose settings are not ours to see.
	if in.Scope != client.Local || client.Repository(in.Dir) != in.Dir {
		flags = append(flags, []string{client.DeniesFlag})
	}
	for _, d := range in.denies {
		if d.Problem != nil || !in.carries(d) {
			continue
		}
		flags = append(flags, []string{d.Flag, d.Pattern})
		// A repository's local entry also serves a client that starts in a subfolder.
		if fixed := d.PatternFrom(in.Dir); fixed != d.Pattern && in.Scope == client.Local && client.Repository(filepath.Join(in.Dir, "subfolder")) == in.Dir {
			flags = append(flags, []string{d.Flag, fixed})
		}
	}
	return flags
}

// carries reports whether a deny belongs in this scope's entry: one project's
// must not bind all others, and one person's must not be committed.
func (in installation) carries(d client.PathDeny) bool {
	return in.Scope == client.Local || d.File == in.Settings && (in.Scope == client.User || !d.Absolute())
}

func (in installation) permissions() (list []change) {
	add := func(path jsonfile.Path, items ...string) {
		for _, item := range items {
			list = append(list, change{File: in.Settings, Path: path, Items: []string{item}})
		}
	}
	add(jsonfile.Path{"permissions", "allow"}, client.Allowed()...)
	if in.mode == client.Deny {
		add(jsonfile.Path{"permissions", "deny"}, client.BuiltIns()...)
	}
	if in.Scope == client.Project {
		add(jsonfile.Path{"enabledMcpjsonServers"}, client.ServerName)
	}
	return list
}

func (in installation) hooks(program string) (list []change) {
	for _, event := range []string{client.PreToolUse, client.SessionStart, client.SubagentStart} {
		group := &client.HookGroup{Hooks: []client.Hook{client.NewHook(program, in.mode)}}
		if event == client.PreToolUse {
			group.Matcher = client.Matcher(in.mode)
		}
		list = append(list, change{File: in.Settings, Path: jsonfile.Path{"hooks", event}, Hook: group})
	}
	return list
}
