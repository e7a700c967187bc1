package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/all"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "serve", Short: "Run the MCP server on stdio (the default)", Args: cobra.NoArgs}
	options, session := accessFlags(cmd), claudeFlags(cmd)
	cmd.Flags().IntVar(&options.MaxResultBytes, "max-result-bytes", 48_000, "most `BYTES` of text in one result")
	logLevel := cmd.Flags().String("log-level", cmp.Or(os.Getenv("CODEPAGE_BRIDGE_LOG_LEVEL"), "warn"),
		"`LEVEL` of the log on stderr: debug, info, warn or error")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var level slog.Level
		if level.UnmarshalText([]byte(*logLevel)) != nil {
			return fmt.Errorf("log level %q is not valid; use debug, info, warn or error", *logLevel)
		}
		options.ClientTokens = clientTokens()
		log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
		workspace, err := workspaceWithHistory(*options) // its first call recovers, and tells the model
		if err == nil {
			err = openSession(session, workspace)
		}
		if err != nil {
			return err
		}
		if term.IsTerminal(int(os.Stdin.Fd())) {
			cmd.PrintErrln("This is an MCP server, waiting for a client on stdin. Press Ctrl+C, then see `codepage-bridge --help`.")
		}
		server := bridge.Server{Workspace: workspace, Version: buildVersion(), Log: log, Client: session, Known: all.Known()}
		err = server.Serve(cmd.Context(), os.Stdin, os.Stdout)
		if errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	}
	return cmd
}

// clientTokens is the size at which Claude Code cuts a result that has pictures, or 0 for another
// client. The cut would drop the last pages, and with them the note on how to go on.
func clientTokens() int {
	if os.Getenv("CLAUDE_PROJECT_DIR") == "" {
		return 0
	}
	if tokens, err := strconv.Atoi(os.Getenv("MAX_MCP_OUTPUT_TOKENS")); err == nil && tokens > 0 {
		return tokens
	}
	return 25_000
}
