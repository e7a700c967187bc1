package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/all"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/copilot"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/setup"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools"
)

func setupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "setup [DIR]", Args: cobra.MaximumNArgs(1)}
	cmd.Short = "Adopt a project: write its rules, register the server, configure the client"
	scope := choiceFlag(cmd, "scope", agent.Local, agent.Scopes(), "who gets it: you in this project, everyone in it, or you everywhere")
	mode := choiceFlag(cmd, "mode", "", claude.Modes(),
		"switch Claude Code's own file tools off, or only keep them from legacy files (default: as before, else deny)")
	edits := choiceFlag(cmd, "edits", "", []claude.Edits{claude.AskEdits, claude.AllowEdits},
		"let edits follow the permission mode, or run without asking (default: as before, else ask)")
	shell := choiceFlag(cmd, "shell", "", []string{"on", "off"}, "decode what shell commands print (default: as before, else on)")
	name := choiceFlag(cmd, "client", agent.Default, all.Names[agent.Agent](), "the program to set up")
	dryRun := cmd.Flags().Bool("dry-run", false, "list the changes and make none")
	undo := cmd.Flags().Bool("undo", false, "remove what setup added, except the rules")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *name != agent.Default && (*mode != "" || *edits != "") {
			return fmt.Errorf("--mode and --edits are for Claude Code alone. Leave them out, and choose in %s what it may run unasked.",
				*name)
		}
		place, err := locate(args, *undo)
		if err != nil {
			return err
		}
		recoverIn(place.Dir)
		request := agent.Request{Machine: place.Machine, Scope: *scope, Dir: place.Dir, Undo: *undo}
		request.Mode, request.Edits = string(*mode), string(*edits)
		options := setup.Options{Request: request, Agent: all.Named[agent.Agent](*name), Executable: place.Executable}
		if *name == copilot.New().Name() { // which reads Claude Code's settings
			options.Neighbour = all.Named[agent.Agent](agent.Default)
		}
		if *shell != "" {
			options.Filter = new(*shell == "on")
		}
		plan, err := setup.Prepare(cmd.Context(), options)
		if err == nil {
			err = carryOut(cmd, plan, *dryRun)
		}
		if err != nil {
			return err
		}
		plan.Report(cmd.OutOrStdout(), *dryRun)
		if !cmd.Flags().Changed("client") && !*undo {
			nameOtherAgents(cmd, place)
		}
		if *dryRun || *undo {
			return nil
		}
		fmt.Fprintln(cmd.OutOrStdout())
		place.Executable, place.AfterSetup = plan.Program(), true
		return examine(cmd, place, options.Agent)
	}
	return cmd
}

// nameOtherAgents tells of the agents that the user has, and that this setup leaves unguarded.
func nameOtherAgents(cmd *cobra.Command, place agent.Exam) {
	for _, name := range all.Names[agent.Detectable]() {
		other := all.Named[agent.Detectable](name)
		found, _ := other.Registrations(place.Machine, place.Dir) // its own setup names a broken file
		// One that reads Claude Code's entry still lacks its own hooks.
		isOwn := func(r agent.Registration) bool { return filepath.Base(r.File) != ".mcp.json" }
		if other.Present(place.Machine) && !slices.ContainsFunc(found, isOwn) {
			fmt.Fprintf(cmd.OutOrStdout(), "You also have %s. To guard it too, run `%s setup --client %[1]s`.\n", name, place.Self())
		}
	}
}

// carryOut writes the rules last: theirs is the one change that is never taken back.
func carryOut(cmd *cobra.Command, plan *setup.Plan, dryRun bool) error {
	writeRules := func() error {
		if !plan.WantsRules() {
			return nil
		}
		if path, err := rules.Find(plan.Dir); path != "" || err != nil {
			return err
		}
		workspace, err := newWorkspace(tools.Options{Start: plan.Dir}) // with no history, or an Undo would take the rules away
		if err != nil {
			return err
		}
		meter := newProgress("Surveyed")
		result, err := workspace.Init(cmd.Context(), tools.InitArgs{DryRun: dryRun, Progress: meter.show})
		meter.clear()
		if err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "%s\n\n", result.Text())
		}
		return err
	}
	if dryRun {
		return writeRules()
	}
	return plan.Apply(writeRules)
}

// locate finds the machine's folders, this program, and the real path of the
// project that args name. Only an undo can do without that directory.
func locate(args []string, mayBeGone bool) (place agent.Exam, err error) {
	if place.Machine, err = agent.ThisMachine(); err != nil {
		return place, err
	}
	if place.Executable, err = os.Executable(); err != nil {
		return place, err
	}
	if place.Dir, err = agent.RealDir(filepath.Join(args...)); err != nil {
		return place, err
	}
	info, err := os.Stat(place.Dir)
	switch {
	case mayBeGone && errors.Is(err, fs.ErrNotExist):
		return place, nil
	case err != nil || !info.IsDir():
		return place, fmt.Errorf("%s is not a directory. Name the top directory of the project.", place.Dir)
	}
	return place, nil
}
