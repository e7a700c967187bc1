package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/all"
	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
)

// accessFlags adds the flags that say what a command may see and change, and
// returns the options that they fill.
func accessFlags(cmd *cobra.Command) *tools.Options {
	options, flags := &tools.Options{}, cmd.Flags()
	flags.StringArrayVar(&options.Roots, "root", nil, "also serve `DIR` without a rules file, as UTF-8 (repeats)")
	flags.StringArrayVar(&options.ReadRoots, "read-root", nil, "like --root, but never write below `DIR` (repeats)")
	flags.StringArrayVar(&options.Deny, "deny", nil, "hide the paths that match `PATTERN` (repeats)")
	flags.StringArrayVar(&options.DenyWrite, "deny-write", nil, "never change the paths that match `PATTERN` (repeats)")
	flags.BoolVar(&options.Confine, "confine", false, "serve nothing outside the start directory and the roots")
	flags.BoolVar(&options.AllowProtected, "allow-protected", false, "allow writes to .git/, .mcp.json and other files that can run code")
	return options
}

// inWorkspace gives a command the access flags, and runs it in the workspace that they describe.
func inWorkspace(cmd *cobra.Command, run func(workspace *tools.Workspace, args []string) error) *cobra.Command {
	options := accessFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		workspace, err := openWorkspace(*options)
		if err != nil {
			return err
		}
		return run(workspace, args)
	}
	return cmd
}

// openWorkspace returns a command's workspace, after recovering any change whose process was killed.
func openWorkspace(options tools.Options) (*tools.Workspace, error) {
	workspace, err := workspaceWithHistory(options)
	if err != nil {
		return nil, err
	}
	if told := workspace.Recover(context.Background()); told != "" {
		fmt.Fprintln(os.Stderr, told)
	}
	return workspace, nil
}

// recoverIn does that recovery for a command that needs no workspace. A failure does not stop the command.
func recoverIn(dir string) {
	if history, err := journal.DefaultDir(); err == nil && journal.New(history).HasOpenRecords() {
		_, _ = openWorkspace(tools.Options{Start: dir})
	}
}

func workspaceWithHistory(options tools.Options) (_ *tools.Workspace, err error) {
	if options.History, err = journal.DefaultDir(); err != nil {
		return nil, err
	}
	return newWorkspace(options)
}

// newWorkspace completes the options from the environment.
func newWorkspace(options tools.Options) (*tools.Workspace, error) {
	listed := filepath.SplitList(os.Getenv("CODEPAGE_BRIDGE_ROOTS"))
	options.Roots = slices.Concat(options.Roots, slices.DeleteFunc(listed, func(dir string) bool { return dir == "" }))
	options.Protected, options.WorktreeFolders = all.Folders().Protected, all.Folders().Worktrees
	if err := takeLimits(&options); err != nil {
		return nil, err
	}
	return tools.New(options)
}

// takeLimits sets those that the environment gives.
func takeLimits(options *tools.Options) error {
	for _, limit := range []struct {
		variable, unit string
		value          *int
	}{
		{"CODEPAGE_BRIDGE_MAX_TEXT_FILE_MIB", "MiB", &options.MaxTextFileMiB},
		{"CODEPAGE_BRIDGE_HOOK_SECONDS", "seconds", &options.HookSeconds},
	} {
		text := os.Getenv(limit.variable)
		if text == "" {
			continue
		}
		number, err := strconv.ParseInt(text, 10, 32)
		if err != nil || number < 1 {
			return fmt.Errorf("%s is %q; it must be a whole number of %s, 1 or more", limit.variable, text, limit.unit)
		}
		*limit.value = int(number)
	}
	return nil
}
