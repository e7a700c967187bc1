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
	"github.com/codepage-bridge/codepage-bridge/tools/fs/journal"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// serverLimits are what the server's entry keeps private. They bind the hooks around commands too, which read and copy files.
type serverLimits struct {
	Deny      []string
	NoHistory bool
}

// limitsOfServer reads the entry in force when a conversation begins. Later hooks get a cached answer, as the agent's file may be large.
func (p Policy) limitsOfServer(client agent.Agent, m agent.Machine) (limits serverLimits) {
	place, noCache := cache.Path("server-limits", client.Name()+" in "+p.Start)
	stored, _ := os.ReadFile(place) // which then does not parse
	if p.Moment != agent.SessionStart && json.Unmarshal(stored, &limits) == nil {
		return limits
	}
	if found, _ := client.Registrations(m, p.Start); len(found) > 0 { // doctor names the files that cannot be read
		history := strings.TrimSpace(found[0].Env["CODEPAGE_BRIDGE_HISTORY"])
		limits = serverLimits{found[0].Args.Values("--deny"), strings.EqualFold(history, "off")}
	}
	if noCache == nil {
		_ = disk.WriteOwn(place, func(w *bufio.Writer) error { return json.NewEncoder(w).Encode(limits) }) // or the entry is read again
	}
	return limits
}

// Open returns a workspace apart from the server's, for one caller and with the user's history.
func Open(options tools.Options, caller access.Caller) (*tools.Workspace, error) {
	return serverLimits{}.open(options, caller)
}

func (l serverLimits) open(options tools.Options, caller access.Caller) (*tools.Workspace, error) {
	options.Deny = l.Deny
	if !l.NoHistory {
		options.History, _ = journal.DefaultDir() // the server reports a bad setting
	}
	workspace, err := tools.New(options)
	if err != nil {
		return nil, err
	}
	return workspace.For(caller)
}
