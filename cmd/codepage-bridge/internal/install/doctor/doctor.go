// Package doctor checks an installation.
//
// It reads the client's configuration as the client would, looks at the
// project's rules, and ends with a trial: the registered command is started
// and made to read, search and edit a scratch file. Every problem comes with
// its fix.
package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/rules"
)

type exam struct{ *agent.Exam }

// Run examines those of the agents that have the bridge. If none has, that is a problem with the first.
func Run(ctx context.Context, general *agent.Exam, agents []agent.Agent) {
	e := exam{general}
	var inForce []agent.Registration
	for i, a := range agents {
		found, err := a.Registrations(e.Machine, e.Dir)
		if i == 0 || len(found) > 0 {
			e.BrokenFiles(err)
		}
		if len(found) > 0 {
			e.registered(found[0], found[1:])
			a.Examine(general, found[0])
			inForce = append(inForce, found[0])
		}
	}
	if len(inForce) == 0 {
		missing := agent.Registration{Client: agents[0].Name(), Scope: agent.Local, Dir: e.Dir}
		e.Problem(e.Rerun(missing), "The bridge is not registered with %s for %s.", missing.Client, e.Dir)
		inForce = append(inForce, missing)
	}
	e.rules(inForce)
	e.versionControl(ctx)
	for _, r := range inForce {
		e.trial(ctx, e.runnable(r), r.DeniesFlag)
	}
}

func (e exam) registered(r agent.Registration, hidden []agent.Registration) {
	if r.File == "" {
		e.OK("The plugin is enabled in %s. It serves the projects that have a %s.", r.Client, rules.FileName)
		return
	}
	e.OK("Registered with %s in %s.", r.Client, r.File)
	if file, err := jsonfile.Load(r.File); err == nil && !file.UTF8() {
		e.Problem("Save it as UTF-8.", "%s is not UTF-8, so the client finds no server in it.", r.File)
	}
	for _, other := range hidden {
		e.Note("That entry takes precedence over the %s-scope one in %s.", other.Scope, other.File)
	}
}

// runnable returns the server to try. A project's files may come from anyone,
// so a program that they name by path is not run: this one stands in for it.
func (e exam) runnable(r agent.Registration) agent.Server {
	server := r.Server
	server.Command = e.Executable
	if r.File == "" {
		return server
	}
	switch path, found := e.FindProgram(r.Command, e.Rerun(r)); {
	case found && r.Shared && r.Command != agent.ServerName && path != e.Executable:
		e.Note("The project names the program %s. The trial runs this one with its arguments.", path)
	case found:
		server.Command = path
	}
	if r.Shared { // serve, and no other command
		server.Args = append([]string{"serve"}, slices.DeleteFunc(slices.Clone(r.Args), func(arg string) bool { return arg == "serve" })...)
	}
	return server
}

func (e exam) rules(inForce []agent.Registration) {
	path, err := rules.Find(e.Dir)
	var file *rules.File
	if err == nil && path != "" {
		file, err = rules.Load(path)
	}
	served := slices.ContainsFunc(inForce, func(r agent.Registration) bool {
		return slices.Contains(r.Args.Values("--root"), ".") || slices.Contains(r.Args.Values("--root"), e.Dir)
	})
	switch {
	case err != nil:
		e.Problem("Repair the rules file. Until then the bridge refuses the files below it.", "%v", err)
	case path != "":
		e.OK("The rules in %s are valid.", path)
		e.rulesForGonePaths(file)
	case served && agent.SameFile(e.Dir, e.Machine.Home):
		e.Note("The bridge does not serve your home directory itself. Start the client in a project.")
	case served:
		e.Note("%s has no %s. Projects without one are served as strict UTF-8.", e.Dir, rules.FileName)
	default:
		e.Problem(fmt.Sprintf("Run `%s init` there.", e.Self()), "%s has no %s, so the bridge refuses its files.", e.Dir, rules.FileName)
	}
}
