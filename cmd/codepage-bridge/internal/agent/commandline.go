package agent

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

// A CommandLine is the words with which a process was started. Agents tell no hook or server of the limits in theirs.
type CommandLine []string

// Ancestors returns the command lines of up to n processes above this one, the parent's first, as far as the system shows them.
func Ancestors(n int) (lines []CommandLine) {
	for pid := os.Getppid(); len(lines) < n; {
		args, parent, err := process(pid)
		if err != nil || len(args) == 0 {
			break
		}
		lines, pid = append(lines, args), parent
	}
	return lines
}

// Values returns what follows each use of a flag with one of these names, up to the next flag.
func (c CommandLine) Values(names ...string) (values []string) {
	taking := false
	for _, arg := range c {
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			return values
		case !strings.HasPrefix(arg, "-"):
			if taking {
				values = append(values, arg)
			}
		case slices.Contains(names, name) && joined:
			values, taking = append(values, value), false
		default:
			taking = slices.Contains(names, name)
		}
	}
	return values
}

// Rules returns a flag's permission rules. Commas or spaces part them, except between parentheses.
func (c CommandLine) Rules(names ...string) []string {
	return regexp.MustCompile(`[^\s,(]+(?:\([^)]*\))?`).FindAllString(strings.Join(c.Values(names...), " "), -1)
}
