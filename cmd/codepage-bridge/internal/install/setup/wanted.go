package setup

import (
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// An installation describes the configuration that a target should have.
type installation struct {
	claude.Target
	mode    claude.Mode
	edits   claude.Edits
	filter  bool
	program string
}

// owner identifies the installation in the record.
func (in installation) owner() string {
	switch in.Client {
	case claude.ClaudeCode:
		return in.Settings
	case claude.Cursor:
		return in.Registry
	}
	return in.Registry + " for " + in.Dir // one entry serves a list of projects
}

func (in installation) changes() []change {
	program := in.program
	if in.Scope == claude.Project {
		program = claude.ServerName
	}
	var list []change
	for _, entry := range append([]jsonfile.Path{in.Entry}, in.Aliases...) {
		list = append(list,
			change{File: in.Registry, Path: entry, Server: unexpanded(program)},
			change{File: in.Registry, Path: entry.To("command"), Command: unexpanded(program)})
		for _, flag := range in.flags() {
			list = append(list, change{File: in.Registry, Path: entry.To("args"), Items: flag})
		}
	}
	if in.Client == claude.ClaudeCode {
		list = slices.Concat(list, in.permissions(), in.hooks(program))
	}
	return list
}

// unexpanded keeps Claude Code from taking "${" in a path for a variable.
func unexpanded(text string) string {
	return strings.ReplaceAll(text, "${", "${CODEPAGE_BRIDGE_UNSET:-$}{")
}

// startsInProject reports whether the entry leaves it to the client to say
// where the project is. Otherwise it names the project's directory.
func (in installation) startsInProject() bool {
	return in.Client == claude.ClaudeCode || in.Client == claude.Cursor && in.Scope != claude.Local
}

func (in installation) flags() (flags [][]string) {
	if !in.startsInProject() {
		flags = append(flags, []string{"--root", in.Dir})
	} else if in.Scope == claude.User {
		flags = append(flags, []string{"--root", "."})
	}
	if in.Client != claude.ClaudeCode {
		return flags
	}
	if in.mode == claude.Deny {
		flags = append(flags, []string{claude.FoldersFlag})
	}
	return append(flags, []string{claude.DeniesFlag})
}

func (in installation) permissions() (list []change) {
	add := func(path jsonfile.Path, items ...string) {
		for _, item := range items {
			list = append(list, change{File: in.Settings, Path: path, Items: []string{item}})
		}
	}
	add(jsonfile.Path{"permissions", "allow"}, claude.Allowed(in.edits)...)
	if in.mode == claude.Deny {
		add(jsonfile.Path{"permissions", "deny"}, claude.BuiltIns()...)
	}
	if in.Scope == claude.Project {
		add(jsonfile.Path{"enabledMcpjsonServers"}, claude.ServerName)
	}
	return list
}

func (in installation) hooks(program string) (list []change) {
	for _, h := range (claude.Wiring{Program: program, Mode: in.mode, Filter: in.filter}).Hooks() {
		list = append(list, in.hook(h.Event, h.HookGroup))
	}
	return list
}

func (in installation) hook(event string, group claude.HookGroup) change {
	return change{File: in.Settings, Path: jsonfile.Path{"hooks", event}, Hook: &group}
}
