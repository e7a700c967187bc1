package policy

import (
	"bufio"
	"encoding/json"
	"os"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/cache"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// ServerLimits are what the server's entry keeps private. They bind the hooks around commands too, which read and copy files.
type ServerLimits struct {
	Deny      []string
	NoHistory bool
}

// LimitsOfServer reads the entry in force when a conversation begins. Later hooks get a cached answer, as the agent's file may be large.
func LimitsOfServer(start string, begins bool, registrations func(dir string) ([]agent.Registration, error)) (limits ServerLimits) {
	place, noCache := cache.Path("server-limits", start)
	stored, _ := os.ReadFile(place) // which then does not parse
	if !begins && json.Unmarshal(stored, &limits) == nil {
		return limits
	}
	if found, _ := registrations(start); len(found) > 0 { // doctor names the files that cannot be read
		history := strings.TrimSpace(found[0].Env["CODEPAGE_BRIDGE_HISTORY"])
		limits = ServerLimits{found[0].Args.Values("--deny"), strings.EqualFold(history, "off")}
	}
	if noCache == nil {
		_ = disk.WriteOwn(place, func(w *bufio.Writer) error { return json.NewEncoder(w).Encode(limits) }) // or the entry is read again
	}
	return limits
}

// Open returns a hook's workspace, with the user's history.
func (l ServerLimits) Open(options tools.Options) (*tools.Workspace, error) {
	options.Deny = l.Deny
	if !l.NoHistory {
		options.History, _ = tools.DefaultHistory() // the server reports a bad setting
	}
	return tools.New(options)
}
