package main

import (
	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/shell"
	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/cache"
)

// catchUpCommand needs no denies: it reads only the files that the hook has listed under them.
func catchUpCommand() *cobra.Command {
	cmd := &cobra.Command{Use: shell.CatchUpCommand + " DIR CONVERSATION", Hidden: true, Args: cobra.ExactArgs(2)}
	cmd.Short = "Finish the hook's first reading of a project"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		workspace, err := workspaceWithHistory(tools.Options{Start: args[0]})
		if err != nil {
			return err
		}
		files, err := workspace.Watch(cmd.Context(), args[0], cache.Conversation(args[1]))
		if err != nil {
			return err
		}
		return files.CatchUp(cmd.Context())
	}
	return cmd
}
