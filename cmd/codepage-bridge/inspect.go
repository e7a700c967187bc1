package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/op/inspect"
)

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "inspect PATH...", Short: "Tell how files are stored, and which rule decides them", Args: cobra.MinimumNArgs(1)}
	options := accessFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print a JSON array, with an object for each file")
	cmd.RunE = func(cmd *cobra.Command, paths []string) (status error) {
		workspace, err := openWorkspace(*options)
		if err != nil {
			return err
		}
		all, meter, out := []inspect.Inspection{}, newProgress("Inspected"), cmd.OutOrStdout()
		for one := range workspace.Inspections(cmd.Context(), tools.InspectArgs{Paths: paths}) {
			if all = append(all, one); one.Error != "" {
				status = exitError
			}
			if *asJSON {
				meter.show(len(all))
			} else if err := printInspection(out, one, len(all) == 1); err != nil {
				return err
			}
		}
		if meter.clear(); *asJSON {
			err = printJSON(out, all)
		}
		return cmp.Or(cmd.Context().Err(), err, status)
	}
	return cmd
}

func printInspection(out io.Writer, one inspect.Inspection, first bool) error {
	if one.Error != "" {
		printError(errors.New(one.Error))
		return nil
	}
	text := one.String() + "\n"
	for _, note := range one.Notes {
		text += "[" + note + "]\n"
	}
	if !first {
		text = "\n" + text
	}
	_, err := fmt.Fprint(out, text)
	return err
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
