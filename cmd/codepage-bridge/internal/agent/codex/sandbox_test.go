package codex

import (
	"path/filepath"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
)

type object = map[string]any

func TestTheSandboxOfACall(t *testing.T) {
	top := t.TempDir()
	special := func(kind, below string) object { return object{"value": object{"kind": kind, "subpath": below}} }
	entries := []object{
		{"access": "read", "path": special("root", "")},
		{"access": "write", "path": special("project_roots", "")},
		{"access": "read", "path": special("project_roots", "vendor")},
		{"access": "write", "path": object{"path": filepath.Join(top, "project", "vendor", "ours")}},
		{"access": "none", "path": object{"path": filepath.Join(top, "keys")}},
		{"access": "deny", "path": object{"pattern": filepath.Join(top, "**", "*.env")}},
	}
	profile := object{"file_system": object{"type": "restricted", "entries": entries}}
	state := object{"sandboxCwd": filepath.Join(top, "project"), "permissionProfile": profile}
	caller, err := callerOf(agent.Machine{}, object{sandboxCapability: state})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]clearance{
		"project/a.c": write, "project/vendor/a.c": read, "project/vendor/ours/a.c": write,
		"projects/a.c": read, "keys/a.c": deny, "project/src/.env": deny,
	} {
		path := filepath.Join(top, name)
		hidden, frozen := caller.Hides(path, false) != "", caller.Freezes(path) != ""
		if hidden != (want == deny) || frozen != (want != write) {
			t.Errorf("%s: hidden is %v, frozen is %v", name, hidden, frozen)
		}
	}
	if _, err := callerOf(agent.Machine{}, object{sandboxCapability: "of another shape"}); err == nil {
		t.Error("a sandbox that cannot be understood was taken for none")
	}
}
