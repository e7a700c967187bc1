package codex

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/bridge"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// Codex sends its sandbox with each call to a server that declares this capability.
const sandboxCapability = "codex/sandbox-state-meta"

// Known implements [agent.Limited].
func (Agent) Known(m agent.Machine) bridge.Known {
	caller := func(from bridge.Origin) (access.Caller, error) { return callerOf(m, from.Meta) }
	return bridge.Known{Name: "codex-mcp-client", ResultBytes: 32_000, Capability: sandboxCapability, Caller: caller}
}

type callMeta struct {
	Thread string `json:"threadId"`
	Turn   struct {
		Mode string `json:"sandbox_mode"`
	} `json:"x-codex-turn-metadata"`
	Sandbox *struct {
		Cwd     string `json:"sandboxCwd"`
		Profile struct {
			Files struct {
				Type    string
				Entries []sandboxEntry
			} `json:"file_system"`
		} `json:"permissionProfile"`
	} `json:"codex/sandbox-state-meta"`
}

type sandboxEntry struct {
	Access string
	Path   struct {
		Path, Pattern string
		Value         struct{ Kind, Subpath string }
	}
}

// A clearance is what a sandbox allows. Where two entries name one place, the higher holds.
type clearance int

const (
	read clearance = iota
	write
	deny
)

// A sandbox gives each path the access of the deepest place that holds it, and none outside them all.
type sandbox struct {
	places map[string]clearance // "" is the root, of every drive
	hidden []*pattern.Pattern
}

func callerOf(m agent.Machine, raw map[string]any) (access.Caller, error) {
	var meta callMeta
	if err := json.Unmarshal(jsonfile.Marshal(raw), &meta); err != nil {
		const format = "Codex describes its sandbox in a new way (%w). Ask the user to update %s."
		return access.Caller{}, fmt.Errorf(format, err, agent.ServerName)
	}
	box := sandbox{places: map[string]clearance{}}
	switch {
	case meta.Sandbox == nil && meta.Turn.Mode == "read-only":
		box.places[""] = read
	case meta.Sandbox == nil || meta.Sandbox.Profile.Files.Type != "restricted":
		return access.Caller{ID: meta.Thread}, nil
	default:
		for _, e := range meta.Sandbox.Profile.Files.Entries {
			if err := box.add(m, bridge.LocalPath(meta.Sandbox.Cwd), e); err != nil {
				return access.Caller{}, err
			}
		}
	}
	return access.Caller{ID: meta.Thread, Hides: box.hides, Freezes: box.freezes}, nil
}

func (s *sandbox) add(m agent.Machine, cwd string, e sandboxEntry) error {
	allowed, known := map[string]clearance{"read": read, "write": write}[e.Access]
	if !known {
		allowed = deny
	}
	if e.Path.Pattern != "" && allowed == deny {
		glob, err := pattern.Compile("/" + strings.TrimLeft(filepath.ToSlash(e.Path.Pattern), "/"))
		if err != nil {
			return fmt.Errorf("The sandbox's pattern %s cannot be applied: %w. Ask the user to rewrite it.", e.Path.Pattern, err)
		}
		s.hidden = append(s.hidden, glob)
		return nil
	}
	special := map[string]string{"project_roots": cwd, "tmpdir": m.Getenv("TMPDIR"), "slash_tmp": "/tmp"}
	place := cmp.Or(bridge.LocalPath(e.Path.Path), special[e.Path.Value.Kind])
	if e.Path.Value.Kind == "root" {
		s.places[""] = max(s.places[""], allowed)
	} else if place != "" {
		place = filepath.Join(place, e.Path.Value.Subpath)
		for _, spelling := range []string{place, agent.RealPath(cwd, place)} {
			s.places[spelling] = max(s.places[spelling], allowed)
		}
	}
	return nil
}

func (s sandbox) access(path string, isDir bool) clearance {
	rel := strings.TrimLeft(filepath.ToSlash(path), "/")
	if slices.ContainsFunc(s.hidden, func(glob *pattern.Pattern) bool { return glob.Match(rel, isDir) }) {
		return deny
	}
	allowed, depth := deny, -1
	for place, its := range s.places {
		if len(place) > depth && (place == "" || disk.Within(place, path)) {
			allowed, depth = its, len(place)
		}
	}
	return allowed
}

func (s sandbox) hides(path string, isDir bool) string {
	if s.access(path, isDir) == deny {
		return "Codex's sandbox hides it"
	}
	return ""
}

func (s sandbox) freezes(path string) string {
	if s.access(path, false) != write {
		return "Codex's sandbox keeps it read-only, until the user changes that with /permissions"
	}
	return ""
}
