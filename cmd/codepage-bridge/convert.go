package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/tools"
)

func convertCommand() *cobra.Command {
	var args tools.ConvertArgs
	cmd := &cobra.Command{Use: "convert --to ENCODING PATH...", Short: "Re-encode files and update their rules, all or nothing"}
	options := accessFlags(cmd)
	cmd.Flags().StringVar(&args.To, "to", "", "the new `ENCODING`; utf-8-sig is UTF-8 with a BOM")
	cmd.Flags().BoolVar(&args.DryRun, "dry-run", false, "check everything and report; write nothing")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if args.To == "" {
			return errors.New("--to is missing. Give the new encoding, as in: codepage-bridge convert --to utf-8 src")
		}
		workspace, err := openWorkspace(*options)
		if err != nil {
			return err
		}
		meter := newProgress("")
		args.Paths, args.Progress = paths, func(verb string, files int) {
			meter.verb = verb
			meter.show(files)
		}
		result, err := workspace.Convert(cmd.Context(), args)
		if meter.clear(); err != nil {
			return err
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), result.Text())
		return err
	}
	return cmd
}
