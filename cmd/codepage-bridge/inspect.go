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
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "inspect PATH...", Args: cobra.MinimumNArgs(1)}
	cmd.Short = "Tell how files are stored, and which rule decides them"
	asJSON := cmd.Flags().Bool("json", false, "print a JSON array, with an object for each file")
	return inWorkspace(cmd, func(workspace *tools.Workspace, paths []string) (status error) {
		all, meter, out := []inspect.Inspection{}, newProgress("Inspected"), cmd.OutOrStdout()
		for one := range workspace.Inspections(cmd.Context(), tools.InspectArgs{Paths: paths}) {
			all = append(all, one)
			if one.Error != "" {
				status = exitError
			}
			if *asJSON {
				meter.show(len(all))
			} else if err := printInspection(out, one, len(all) == 1); err != nil {
				return err
			}
		}
		meter.clear()
		if *asJSON {
			status = cmp.Or(printJSON(out, all), status)
		}
		return cmp.Or(cmd.Context().Err(), status)
	})
}

func printInspection(out io.Writer, one inspect.Inspection, first bool) error {
	if one.Error != "" {
		printError(errors.New(one.Error))
		return nil
	}
	text := report.WithNotes(one.String(), one.Notes) + "\n"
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
