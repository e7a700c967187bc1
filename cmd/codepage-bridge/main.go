// Command codepage-bridge gives AI coding tools byte-exact access to files in
// legacy encodings. With no arguments it is an MCP server on stdio.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// version is stamped into release builds by the linker.
var version string

// An exitStatus ends a command that has already said all there is to say.
type exitStatus int

const (
	exitFindings exitStatus = 1 // findings, or no match
	exitError    exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() { os.Exit(run()) }

func run() int {
	// The first signal lets a write finish; a second ends the process at once.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP) // a closing terminal sends it more than once
		defer stop()
	}

	err := rootCommand().ExecuteContext(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New(strings.Replace(err.Error(), context.Canceled.Error(), "Interrupted before it had finished.", 1))
	}
	printError(err)
	return int(exitError)
}

func printError(err error) { fmt.Fprintln(os.Stderr, "codepage-bridge:", err) }

func printNotes(cmd *cobra.Command, notes []string) {
	for _, note := range notes {
		cmd.PrintErrf("[%s]\n", note)
	}
}

func rootCommand() *cobra.Command {
	root := serveCommand()
	root.Use = "codepage-bridge"
	root.Short = "Read, search and edit files in legacy encodings, byte for byte"
	root.Long = root.Short + ".\nWith no command it is an MCP server on stdio. To adopt a project, run: codepage-bridge setup"
	root.Version = buildVersion()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Args = nil // so that a mistyped command gets a suggestion
	root.SetVersionTemplate("codepage-bridge {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		serveCommand(),
		catCommand(),
		initCommand(),
		grepCommand(),
		decodeCommand(),
		runCommand(),
		inspectCommand(),
		checkCommand(),
		repairCommand(),
		convertCommand(),
		mergeCommand(),
		replaceCommand(),
		applyCommand(),
		undoCommand(),
		setupCommand(),
		doctorCommand(),
		hookCommand(),
		catchUpCommand(),
	)
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
