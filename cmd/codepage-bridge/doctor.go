package main

import (
	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/all"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/doctor"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "doctor [DIR]", Short: "Check the installation, and try a Read, Grep and Edit", Args: cobra.MaximumNArgs(1)}
	name := choiceFlag(cmd, "client", "", all.Names[agent.Agent](), "check only this client, not all that have the bridge")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		place, err := locate(args, false)
		if err != nil {
			return err
		}
		recoverIn(place.Dir)
		if *name == "" {
			return examine(cmd, place, all.Agents()...)
		}
		return examine(cmd, place, all.Named[agent.Agent](*name))
	}
	return cmd
}

func examine(cmd *cobra.Command, exam agent.Exam, agents ...agent.Agent) error {
	exam.Out = cmd.OutOrStdout()
	doctor.Run(cmd.Context(), &exam, agents)
	if exam.Problems > 0 {
		return exitFindings
	}
	return nil
}
