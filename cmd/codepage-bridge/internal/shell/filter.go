package shell

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

// The client pastes $CLAUDE_ENV_FILE into the script of each Bash command, ahead of the command and
// after its permission rules have judged it. Our line there starts the whole script again under
// `run`, so the command's own pipes, redirects and traps are as they were.
//
//   - A binary that is gone, broken or older would end the shell without the command. So it gets a trial
//     run, unless it still has the time of the stamp that it left beside the file.
//   - The script travels in the environment. As an argument it would be quoted twice on Windows, by
//     rules that Git Bash does not share.
//   - The mark that ends the recursion is not exported, so a client started by the command has a filter too.
const (
	scriptVariable = "CODEPAGE_BRIDGE_SCRIPT"
	filterTemplate = `if [ -z "${codepage_bridge_filtered-}" ] && [ -n "${<SCRIPT>-}" ] && [ -x <PROGRAM> ] && { ` +
		`[ -e <STAMP> ] && ! [ <PROGRAM> -nt <STAMP> ] && ! [ <PROGRAM> -ot <STAMP> ] && [ -s <PROGRAM> ] || ` +
		`{ <ENV> <PROGRAM> run -- "$<SHELL>" -c 'exit 42' </dev/null >/dev/null; [ $? = 42 ]; } 2>/dev/null; }; then ` +
		`export <ENV>; exec <PROGRAM> run -- "$<SHELL>" -c ` +
		`'codepage_bridge_filtered=1 <SCRIPT>=$` + scriptVariable + `; unset ` + scriptVariable + `; eval "$<SCRIPT>"'; fi` + "\n"
)

// filterLines returns the line for bash and the line for zsh. Each does nothing in the other shell.
func filterLines(program, stamp string) (lines string) {
	for _, shell := range []struct{ path, script string }{{"BASH", "BASH_EXECUTION_STRING"}, {"ZSH_ARGZERO", "ZSH_EXECUTION_STRING"}} {
		env := scriptVariable + `="$` + shell.script + `"`
		if runtime.GOOS == "windows" { // or Git Bash would rewrite what looks like a path in it
			env += ` MSYS2_ENV_CONV_EXCL="${MSYS2_ENV_CONV_EXCL:+$MSYS2_ENV_CONV_EXCL;}` + scriptVariable + `"`
		}
		lines += strings.NewReplacer("<SHELL>", shell.path, "<SCRIPT>", shell.script, "<ENV>", env,
			"<PROGRAM>", agent.Quote(filepath.ToSlash(program)), "<STAMP>", agent.Quote(filepath.ToSlash(stamp))).Replace(filterTemplate)
	}
	return lines
}

// leaveStamp writes a file with the program's time. Without one every command has a trial run, as it must on
// Windows, where it also proves that the program can start the shell.
func leaveStamp(stamp, program string) {
	if info, err := os.Stat(program); err == nil && runtime.GOOS != "windows" && os.WriteFile(stamp, nil, 0o600) == nil {
		_ = os.Chtimes(stamp, info.ModTime(), info.ModTime())
	}
}

// InstallFilter appends the filter to the client's file, unless an earlier start of the session has.
func InstallFilter(envFile, program string) error {
	stamp := envFile + ".stamp"
	leaveStamp(stamp, program)
	lines := filterLines(program, stamp)
	present, _ := os.ReadFile(envFile) // it need not exist yet
	if bytes.Contains(present, []byte(lines)) {
		return nil
	}
	if len(present) > 0 && !bytes.HasSuffix(present, []byte("\n")) {
		lines = "\n" + lines
	}
	file, err := os.OpenFile(envFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_, err = file.WriteString(lines)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("The output of shell commands will not be decoded: %w", err)
	}
	return nil
}

// CommandWords returns the words of the command that `run` is given. If that is the filter's shell,
// they are those of the model's command; and a script for another shell is taken apart too.
func CommandWords(args []string) (words []string) {
	if len(args) < 3 || args[len(args)-2] != "-c" {
		return args
	}
	script := args[len(args)-1]
	// The client's script ends with eval and the command, in quotes.
	_, rest, _ := strings.Cut(os.Getenv(scriptVariable), "&& eval ")
	if quoted := split(rest, agent.RunsBash); len(quoted) > 0 {
		script = quoted[0].words[0]
	}
	for _, command := range split(script, agent.RunsBash) {
		words = append(words, command.words...)
	}
	return words
}
