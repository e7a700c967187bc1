//go:build !windows

package claude

import (
	"os"
	"os/exec"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

// systemPolicies reads the managed preferences of macOS: the machine's, then the user's.
func systemPolicies() (found []Policy) {
	for _, account := range []string{"", os.Getenv("USER")} {
		file := filepath.Join("/Library/Managed Preferences", account, "com.anthropic.claudecode.plist")
		if agent.IsRegular(file) {
			text, _ := exec.Command("/usr/bin/plutil", "-convert", "json", "-o", "-", file).Output() // no JSON counts as broken
			found = append(found, Policy{Source: file, JSON: text})
		}
	}
	return found
}
