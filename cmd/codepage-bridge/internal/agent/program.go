package agent

import "strings"

// ServerName is the name of the program, and the one it is registered under.
const ServerName = "codepage-bridge"

// IsBridge reports whether a command names this program.
func IsBridge(command string) bool { return ProgramName(command) == ServerName }

// ProgramName is the name that a command runs, in lower case and without its folder and .exe.
func ProgramName(command string) string {
	return strings.TrimSuffix(strings.ToLower(command[strings.LastIndexAny(command, `/\`)+1:]), ".exe")
}

// Quote makes one word of text for a POSIX shell.
func Quote(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Server is an entry in an agent's list of MCP servers.
type Server struct {
	Command string            `json:"command"`
	Args    CommandLine       `json:"args"`
	Env     map[string]string `json:"env"`
}
