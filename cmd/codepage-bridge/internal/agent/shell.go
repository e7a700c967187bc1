package agent

import (
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// HookLine is the command by which the machine's shell runs this program's hook for an agent.
func (m Machine) HookLine(program, client string, flags ...string) string {
	word := Quote(program)
	if m.Windows {
		// Bare and with slashes, a path suits cmd.exe, PowerShell and Git Bash alike.
		word = strings.ReplaceAll(program, `\`, "/")
		if strings.ContainsAny(word, " \t&()[]{}^=;!'+,`~$%#@‘’‚‛“”„") {
			word = QuoteForPowerShell(program)
		}
	}
	return strings.Join(append([]string{word, "hook", "--client", client}, flags...), " ")
}

// ForBothShells returns one line for a file that all systems share. To sh, the backquotes hold a comment and
// the second script is another. To PowerShell, the first script lies in a comment between <# and #>.
func ForBothShells(sh, powerShell string) string {
	return "echo `# <#` >/dev/null; " + sh + " #> | Out-Null; " + powerShell
}

// QuoteForPowerShell returns what starts a program there. It takes typographic quotes for plain ones.
func QuoteForPowerShell(program string) string {
	return "& '" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(program) + "'"
}

// OnShell corrects an event of an agent whose one tool for commands runs PowerShell on Windows.
func (m Machine) OnShell(e Event) Event {
	if m.Windows && e.Action == RunsBash {
		e.Action = RunsPowerShell
	}
	return e
}

// BashEnv is the value of BASH_ENV that puts the filter before an agent's commands.
// Bash expands it, so it is the same on every machine.
const BashEnv = "${HOME}/.cache/" + ServerName + "/filter.sh"

// A bash that the command itself starts must keep its bytes, also if the agent's shell is another. So must a terminal.
const bashEnvStart = `unset BASH_ENV
if [ -t 1 ] || [ -f /dev/stdout ] || [ "${SHELL##*/}" != bash ]; then return; fi
`

// BashEnvFile returns the file that [BashEnv] names, ready for [Event.EnvFile], or "" if the user's shell would not read it.
func (m Machine) BashEnvFile() string {
	if m.Windows || ProgramName(m.Getenv("SHELL")) != "bash" || m.Getenv("BASH_ENV") != "" {
		return ""
	}
	file := strings.Replace(BashEnv, "${HOME}", m.Home, 1)
	if !Exists(file) && disk.Install(file, []byte(bashEnvStart), 0o600) != nil {
		return ""
	}
	return file
}
