package relay

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// throughCmd rewrites the command line of a batch file or of `cmd /c SCRIPT`. cmd.exe does not read
// the quoting that other programs do: it would take & in an argument for a second command.
func throughCmd(cmd *exec.Cmd) (*exec.Cmd, error) {
	if found, _ := exec.LookPath(cmd.Path); found != "" { // .\build gets its .bat only when it is started
		cmd.Path = found
	}
	name, last := strings.ToLower(filepath.Base(cmd.Path)), len(cmd.Args)-1
	if name == "cmd.exe" && last >= 2 && strings.EqualFold(cmd.Args[last-1], "/c") && !isFile(cmd.Args[last]) {
		options := strings.Join(cmd.Args[1:last-1], " ")
		cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: "cmd.exe " + options + ` /s /c "` + cmd.Args[last] + `"`}
		return cmd, nil
	}
	if extension := filepath.Ext(name); extension != ".bat" && extension != ".cmd" {
		return cmd, nil
	}
	script, err := filepath.Abs(cmd.Path)
	if err != nil {
		return nil, err
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return nil, err
	}
	batch := exec.Command(filepath.Join(system, "cmd.exe"))
	words := slices.Concat([]string{script}, cmd.Args[1:])
	for i, word := range words {
		if strings.ContainsAny(word, "\r\n") {
			return nil, errors.New("an argument of a batch file cannot hold a line break")
		}
		if i == 0 || needsQuotes(word) {
			words[i] = quoteForBatch(word)
		}
	}
	line := strings.Join(words, " ")
	if name := variableIn(line); name != "" {
		return nil, fmt.Errorf("cmd.exe would replace %%%s%% in the arguments with that variable, and has no way to quote it", name)
	}
	batch.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /v:off /s /c "` + line + `"`}
	return batch, nil
}

// variableIn returns the first variable that cmd.exe would expand in a command line, or "".
func variableIn(line string) string {
	const builtIn = " CD DATE TIME RANDOM ERRORLEVEL CMDEXTVERSION CMDCMDLINE "
	between := strings.Split(line, "%")
	for i := 1; i < len(between)-1; i++ {
		name, _, _ := strings.Cut(between[i], ":")
		if name != "" && (os.Getenv(name) != "" || strings.Contains(builtIn, " "+strings.ToUpper(name)+" ")) {
			return name
		}
	}
	return ""
}

// isFile tells a program with a space in its path from a script.
func isFile(word string) bool {
	if !strings.Contains(word, " ") {
		return false
	}
	_, err := exec.LookPath(word)
	return err == nil || errors.Is(err, exec.ErrDot)
}
