package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/tools"
)

func convertCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert --to ENCODING PATH...",
		Short: "Re-encode files with their declarations, build settings and rules, all or nothing",
		Long: "Re-encode files with their declarations, build settings and rules, all or nothing.\n" +
			"The report ends with what needs a person. `codepage-bridge undo` takes the conversion back.",
	}
	var args tools.ConvertArgs
	flags := cmd.Flags()
	flags.StringVar(&args.To, "to", "", "the new `ENCODING`; utf-8-sig is utf-8 with --bom yes")
	flags.StringVar(&args.BOM, "bom", "auto", "`WHEN` UTF-8 gets a BOM: auto (where its reader needs one), yes (where harmless) or no")
	flags.StringArrayVarP(&args.Globs, "glob", "g", nil, "convert only the files that match `GLOB`; a leading ! excludes (repeats)")
	flags.StringArrayVarP(&args.Types, "type", "t", nil, "convert only files of `TYPE`, such as cpp or pascal (repeats)")
	flags.BoolVar(&args.DryRun, "dry-run", false, "check everything and report; write nothing")
	flags.BoolVar(&args.AcceptHazards, "accept-hazards", false, "convert files although another program will then misread them")
	flags.BoolVar(&args.Complete, "json", false, "print the whole report as JSON")
	return inWorkspace(cmd, func(workspace *tools.Workspace, paths []string) error {
		if args.To == "" {
			return errors.New("--to is missing. Give the new encoding, as in: codepage-bridge convert --to utf-8 src")
		}
		meter := newProgress("")
		args.Paths, args.Progress = paths, func(verb string, files int) {
			meter.verb = verb
			meter.show(files)
		}
		done, err := workspace.Convert(cmd.Context(), args)
		meter.clear()
		if err != nil {
			return err
		}
		if args.Complete {
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetEscapeHTML(false)
			return encoder.Encode(done)
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), done.Summary())
		return err
	})
}
