package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/rules"
)

const (
	trialTimeout = 30 * time.Second
	trialFile    = "trial.gbk"
	gbkBefore    = "// \xd6\xd0\xce\xc4\r\nint a;\r\n" // 中文
	gbkAfter     = "// \xba\xba\xd7\xd6\r\nint a;\r\n" // 汉字
)

func (e exam) trial(ctx context.Context, server agent.Server, deniesFlag string) {
	err := tryServer(ctx, server)
	unbound := server
	unbound.Args = withoutDenies(server.Args, deniesFlag)
	if err != nil && len(unbound.Args) < len(server.Args) && tryServer(ctx, unbound) == nil {
		e.Note("One of your path denies covers the scratch file in %s, so the trial runs without them.", os.TempDir())
		err = nil
	}
	if err != nil {
		e.Problem("Correct the server's entry, or remove it and run setup again.",
			"The trial of `%s` failed: %v", strings.Join(append([]string{server.Command}, server.Args...), " "), err)
		return
	}
	e.OK("Read, Grep and Edit work on a GBK file, over stdio.")
}

func withoutDenies(args []string, deniesFlag string) (rest []string) {
	for i := 0; i < len(args); i++ {
		switch flag, _, joined := strings.Cut(args[i], "="); flag {
		case deniesFlag:
		case "--deny", "--deny-write":
			if !joined {
				i++
			}
		default:
			rest = append(rest, args[i])
		}
	}
	return rest
}

// tryServer starts a server in a scratch project, and checks the bytes that it leaves there.
func tryServer(ctx context.Context, server agent.Server) error {
	dir, err := os.MkdirTemp("", "codepage-bridge-doctor")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, trialFile)
	if err := errors.Join(
		os.WriteFile(filepath.Join(dir, rules.FileName), []byte("*.gbk gbk\n"), 0o600),
		os.WriteFile(file, []byte(gbkBefore), 0o600),
	); err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	var log bytes.Buffer
	cmd := exec.CommandContext(ctx, server.Command, server.Args...)
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = dir, os.Environ(), &log, time.Second
	for name, value := range server.Env {
		if strings.HasPrefix(name, "CODEPAGE_BRIDGE_") { // others, from a project's file, could load code
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	cmd.Env = append(cmd.Env, "CODEPAGE_BRIDGE_HISTORY=off") // the trial is no part of the user's history
	if err := converse(ctx, cmd); err != nil {
		return fmt.Errorf("%w%s", err, strings.TrimRight("\n"+log.String(), "\r\n"))
	}
	if got, err := os.ReadFile(file); err != nil || string(got) != gbkAfter {
		return errors.Join(err, fmt.Errorf("Edit left the bytes %q, not %q.", got, gbkAfter))
	}
	return nil
}

func converse(ctx context.Context, cmd *exec.Cmd) (err error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "doctor"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	for _, call := range []*mcp.CallToolParams{
		{Name: "Read", Arguments: map[string]string{"file_path": trialFile}},
		{Name: "Grep", Arguments: map[string]string{"pattern": "中.", "output_mode": "content"}},
		{Name: "Edit", Arguments: map[string]string{"file_path": trialFile, "old_string": "中文", "new_string": "汉字"}},
	} {
		result, err := session.CallTool(ctx, call)
		if err != nil {
			return fmt.Errorf("%s: %w", call.Name, err)
		}
		var shown string
		for _, part := range result.Content {
			if text, ok := part.(*mcp.TextContent); ok {
				shown += text.Text
			}
		}
		if result.IsError || !strings.Contains(shown, "中文") {
			return fmt.Errorf("%s answered: %s", call.Name, shown)
		}
	}
	return nil
}
