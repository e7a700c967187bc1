//go:build !windows && !darwin

package claude

import (
	"fmt"
	"os"
	"strings"
)

// ParentArgs returns the command line of the process that started this one, if the system shows it.
func ParentArgs() []string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", os.Getppid()))
	return strings.Split(string(data), "\x00")
}
