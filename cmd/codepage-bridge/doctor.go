package main

import (
	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/doctor"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "doctor [DIR]", Short: "Check the installation, and try a Read, Grep and Edit", Args: cobra.MaximumNArgs(1)}
	name := choiceFlag(cmd, "client", "", claude.Names(), "check only this client, not all that have the bridge")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		place, err := locate(args, false)
		if err != nil {
			return err
		}
		recoverIn(place.Dir)
		place.Client = *name
		return examine(cmd, place)
	}
	return cmd
}

func examine(cmd *cobra.Command, options doctor.Options) error {
	if doctor.Run(cmd.Context(), options, cmd.OutOrStdout()) > 0 {
		return exitFindings
	}
	return nil
}
