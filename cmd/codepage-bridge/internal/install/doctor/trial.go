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

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/stdioclient"
	"github.com/codepage-bridge/codepage-bridge/rules"
)

const (
	trialTimeout = 30 * time.Second
	trialFile    = "trial.gbk"
	gbkBefore    = "// \xd6\xd0\xce\xc4\r\nint a;\r\n" // 中文
	gbkAfter     = "// \xba\xba\xd7\xd6\r\nint a;\r\n" // 汉字
)

var errDenied = errors.New("a path deny covers the scratch file")

func (e *exam) trial(ctx context.Context, server claude.Server) {
	err := tryServer(ctx, server)
	if errors.Is(err, errDenied) {
		e.note("One of your path denies covers the scratch file in %s, so the trial runs without them.", os.TempDir())
		server.Args = withoutDenies(server.Args)
		err = tryServer(ctx, server)
	}
	if err != nil {
		e.problem("Correct the server's entry, or remove it and run setup again.",
			"The trial of `%s` failed: %v", strings.Join(append([]string{server.Command}, server.Args...), " "), err)
		return
	}
	e.ok("Read, Grep and Edit work on a GBK file, over stdio.")
}

func withoutDenies(args []string) (rest []string) {
	for i := 0; i < len(args); i++ {
		switch flag, _, joined := strings.Cut(args[i], "="); flag {
		case claude.DeniesFlag:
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
func tryServer(ctx context.Context, server claude.Server) error {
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
			cmd.Env = append(cmd.Env, name+"="+expand(value))
		}
	}
	cmd.Env = append(cmd.Env, "CODEPAGE_BRIDGE_HISTORY=off") // the trial is no part of the user's history
	if err := converse(cmd); err != nil {
		return fmt.Errorf("%w%s", err, strings.TrimRight("\n"+log.String(), "\r\n"))
	}
	if got, err := os.ReadFile(file); err != nil || string(got) != gbkAfter {
		return errors.Join(err, fmt.Errorf("Edit left the bytes %q, not %q.", got, gbkAfter))
	}
	return nil
}

func converse(cmd *exec.Cmd) (err error) {
	connection, err := stdioclient.Start(cmd)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, connection.Close()) }()
	for _, call := range []struct {
		tool, shows string
		arguments   map[string]string
	}{
		{"Read", "1\t// 中文", map[string]string{"file_path": trialFile}},
		{"Grep", trialFile + ":1:// 中文", map[string]string{"pattern": "中文", "output_mode": "content"}},
		{"Edit", "+// 汉字", map[string]string{"file_path": trialFile, "old_string": "中文", "new_string": "汉字"}},
	} {
		result, err := connection.Call(call.tool, call.arguments)
		if err != nil {
			return fmt.Errorf("%s: %w", call.tool, err)
		}
		if result.IsError && strings.Contains(result.Text(), "(--deny") { // a refusal names the flag behind it
			return errDenied
		}
		if result.IsError || !strings.Contains(result.Text(), call.shows) {
			return fmt.Errorf("%s answered: %s", call.tool, result.Text())
		}
	}
	return nil
}
