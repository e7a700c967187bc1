package setup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/all"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// world is a scratch machine with one project and a freshly built program.
type world struct {
	*testing.T
	top     string
	machine agent.Machine
}

func newWorld(t *testing.T) world {
	w := world{T: t, top: t.TempDir()}
	w.machine = agent.Machine{Home: w.path("home"), Config: w.path("home/config"), Data: w.path("home/data")}
	w.write("go-build/codepage-bridge", "program")
	w.write("project/.git/HEAD", "")
	w.write("home/.profile", "")
	return w
}

func (w world) path(rel string) string { return filepath.Join(w.top, rel) }

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) write(rel, content string) {
	w.must(os.MkdirAll(filepath.Dir(w.path(rel)), 0o755))
	w.must(os.WriteFile(w.path(rel), []byte(content), 0o644))
}

func (w world) options(name string, scope agent.Scope, mode claude.Mode, dir string) Options {
	request := agent.Request{Machine: w.machine, Scope: scope, Dir: w.path(dir), Mode: string(mode)}
	return Options{Request: request, Agent: all.Named[agent.Agent](name), Executable: w.path("go-build/codepage-bridge")}
}

// settingsOf returns Claude Code's settings file.
func settingsOf(o Options) string { return claude.On(o.Machine).Target(o.Scope, o.Dir).Settings }

// filesOf lists the files that an installation changes, or none if there can be no such installation.
func filesOf(o Options) (files []string) {
	if plan, err := Prepare(context.Background(), o); err == nil {
		for _, s := range plan.steps {
			files = with(files, s.File)
		}
	}
	return files
}

func (w world) local(dir string) Options {
	return w.options(agent.Default, agent.Local, claude.Deny, dir)
}

func try(o Options, finish error) error {
	plan, err := Prepare(context.Background(), o)
	if err != nil {
		return err
	}
	return plan.Apply(func() error { return finish })
}

func (w world) run(o Options) { w.Helper(); w.must(try(o, nil)) }

func (w world) undo(o Options) { w.Helper(); o.Undo = true; w.run(o) }

// tree maps every file and directory to its content.
func (w world) tree() map[string]string {
	tree := map[string]string{}
	w.must(filepath.WalkDir(w.top, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path) // a directory has none
		tree[filepath.ToSlash(path[len(w.top):])] = string(content)
		return err
	}))
	return tree
}

func (w world) wantTree(when string, want map[string]string) {
	w.Helper()
	got := w.tree()
	both := maps.Clone(got)
	maps.Copy(both, want)
	for path := range both {
		now, has := got[path]
		if then, had := want[path]; has != had || now != then {
			w.Errorf("%s, %s is (exists: %v)\n%s\nwant (exists: %v)\n%s", when, path, has, now, had, then)
		}
	}
}

func (w world) args(o Options) string {
	w.Helper()
	found, err := o.Agent.Registrations(o.Machine, o.Dir)
	if err != nil || len(found) == 0 || !agent.IsBridge(found[0].Command) {
		w.Fatalf("registered as %+v, %v", found, err)
	}
	server := found[0].Server
	return strings.ReplaceAll(filepath.ToSlash(strings.Join(server.Args, " ")), filepath.ToSlash(w.top), "")
}

const usersOwn = `{
	"zeta": 1.50, // kept
	"permissions": {"deny": ["NotebookEdit", "Read(./.env)"], "allow": []},
	"hooks": {
		"PreToolUse": [
			{"matcher": "Bash", "hooks": [{"type": "command", "command": "a && b"}]},
		]
	},
	"mcpServers": {"codepage-bridge": {"command": "npx", "args": ["-y", "other"]}}
}`

const usersOwnTOML = `# kept
model = "o3" # and this

[mcp_servers.other]
command = 'npx'

[shell_environment_policy.set]
CC = """
gcc"""
  # and this, with no line break`

func TestEveryInstallationIsRepeatableAndUndoneExactly(t *testing.T) {
	notepad := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	starts := map[string]map[string]string{ // by the file's extension
		"missing": {},
		"empty":   {".json": "", ".toml": ""},
		"bare":    {".json": "{}", ".toml": "model = 'o3'\n"},
		"own":     {".json": usersOwn, ".toml": usersOwnTOML},
		"Notepad": {".json": notepad(usersOwn), ".toml": notepad(usersOwnTOML + "\n")},
	}
	for _, name := range all.Names[agent.Agent]() {
		for _, scope := range agent.Scopes() {
			if filesOf(newWorld(t).options(name, scope, claude.Deny, "project")) == nil {
				continue
			}
			for label, contents := range starts {
				t.Run(fmt.Sprint(name, "/", scope, "/", label), func(t *testing.T) {
					t.Parallel()
					w := newWorld(t)
					o := w.options(name, scope, claude.Deny, "project")
					for _, file := range filesOf(o) {
						if content, exists := contents[filepath.Ext(file)]; exists {
							w.write(file[len(w.top):], content)
						}
					}
					roundTrip(w, o)
				})
			}
		}
	}
}

func roundTrip(w world, o Options) {
	before := w.tree()
	w.run(o)
	w.args(o) // fails without an entry
	installed := w.tree()
	w.run(o)
	w.wantTree("after a second run", installed)
	o.Mode = string(claude.Guard)
	w.run(o)
	w.undo(o)
	w.wantTree("after the undo", before)
}

func TestTOMLOfAnyLayoutIsUndoneExactly(t *testing.T) {
	for _, body := range []string{
		"", "# a comment", "[mcp_servers]", "[shell_environment_policy]\ninherit = 'all'", "[shell_environment_policy.set] # none",
		"[shell_environment_policy]\nset = {CC = 'gcc'}", "[shell_environment_policy.set]\nSHLVL = '3'\n\n\n[[list]]\na = [\n1, # ]\n]",
		"[mcp_servers.'codepage-bridge']\ncommand = '/old/codepage-bridge' # mine\n[mcp_servers.codepage-bridge.env]\nA = 'b'",
		"a = 1\r\nb = 2",
	} {
		for _, end := range []string{"", "\n", "\n\n", "\r\n"} {
			t.Run(fmt.Sprintf("%q", body+end), func(t *testing.T) {
				t.Parallel()
				w := newWorld(t)
				w.write("project/.codex/config.toml", body+end)
				roundTrip(w, w.options("codex", agent.Local, "", "project"))
			})
		}
	}
}

func TestServerArguments(t *testing.T) {
	for _, c := range []struct {
		name  string
		scope agent.Scope
		mode  claude.Mode
		want  string
	}{
		{agent.Default, agent.Local, claude.Deny, "--claude-folders --claude-denies"},
		{agent.Default, agent.Project, claude.Guard, "--claude-denies"},
		{agent.Default, agent.User, claude.Deny, "--root . --claude-folders --claude-denies"},
		{"cursor", agent.Project, claude.Deny, ""},
		{"cursor", agent.User, claude.Deny, "--root ."},
		{"claude-desktop", agent.User, claude.Deny, "--root /project"},
	} {
		w := newWorld(t)
		o := w.options(c.name, c.scope, c.mode, "project")
		w.run(o)
		if got := w.args(o); got != c.want {
			t.Errorf("%s at %s scope has %q, want %q", c.name, c.scope, got, c.want)
		}
	}
}

func TestAHandMadeEntryKeepsItsArguments(t *testing.T) {
	w := newWorld(t)
	w.write("home/.claude.json", `{"mcpServers": {"codepage-bridge": {"command": "/old/codepage-bridge", "args": ["--root", ".", "--confine"]}}}`)
	before := w.tree()
	o := w.options(agent.Default, agent.User, claude.Guard, "project")
	w.run(o)
	if got := w.args(o); got != "--root . --confine --claude-denies" {
		t.Errorf("got %q", got)
	}
	w.undo(o)
	w.wantTree("after the undo", before)
}

func TestUndoKeepsWhatWasAddedSince(t *testing.T) {
	w := newWorld(t)
	o := w.local("project")
	w.run(o)
	file, err := jsonfile.Load(settingsOf(o))
	w.must(err)
	w.must(file.Append(jsonfile.Path{"permissions", "allow"}, jsonfile.Marshal("Bash(make)")))
	w.must(file.Append(jsonfile.Path{"hooks", "SessionStart", "0", "hooks"}, json.RawMessage(`{"command":"mine"}`)))
	data, err := file.Bytes()
	w.must(err)
	w.must(os.WriteFile(file.Name, data, 0o644))
	w.undo(o)
	got := strings.Join(strings.Fields(w.tree()["/project/.claude/settings.local.json"]), "")
	if want := `{"permissions":{"allow":["Bash(make)"]},"hooks":{"SessionStart":[{"hooks":[{"command":"mine"}]}]}}`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAHookForOtherToolsIsNotTakenForOurs(t *testing.T) {
	w := newWorld(t)
	o := w.options(agent.Default, agent.Project, claude.Guard, "project")
	const settings, matcher = "project/.claude/settings.json", "^(Edit|MultiEdit|Write)$"
	w.write(settings, `{"hooks": {"PreToolUse": [{"matcher": "Read", "hooks": [{"type": "command", "command": "codepage-bridge hook --mode guard"}]}]}}`)
	before := w.tree()
	w.run(o)
	installed := w.tree()["/"+settings]
	if !strings.Contains(installed, matcher) {
		t.Fatalf("no hook sees all the tools: %s", installed)
	}
	w.undo(o)
	w.wantTree("after the undo", before)

	w.write(settings, "{}")
	w.run(o)
	intact := w.tree()
	w.write(settings, strings.Replace(intact["/"+settings], matcher, "Bash", 1))
	w.run(o)
	w.wantTree("after a run that follows an edit of the matcher", intact)
}

func TestSharedThingsGoWithTheirLastOwner(t *testing.T) {
	w := newWorld(t)
	w.write("project/a/x", "")
	w.write("project/b/x", "")
	before := w.tree()
	a, b := w.local("project/a"), w.local("project/b") // one repository, so one server entry
	w.run(b)
	alone := w.tree()
	w.run(a)
	w.undo(a)
	w.wantTree("after undoing the other", alone)
	w.run(a)
	w.undo(b)
	if w.args(a) == "" {
		t.Error("the entry went while still in use")
	}
	w.undo(a)
	w.wantTree("after undoing both", before)
}

func TestATeammateCanUndo(t *testing.T) {
	w := newWorld(t)
	w.write("project/.claude/settings.json", `{"permissions": {"deny": ["Bash(rm *)"]}}`)
	before := w.tree()
	o := w.options(agent.Default, agent.Project, claude.Deny, "project")
	w.run(o)
	w.must(errors.Join(os.RemoveAll(w.machine.Data), os.RemoveAll(w.path("home/.local"))))
	w.undo(o)
	w.wantTree("after the undo", before)
}

func TestAFailureLeavesNothingHalfDone(t *testing.T) {
	for name, c := range map[string]struct {
		spoil  func(world)
		finish error
		want   string
	}{
		"broken settings": {spoil: func(w world) { w.write("project/.claude/settings.local.json", "{\n,}") }, want: "line 2"},
		"broken denies":   {spoil: func(w world) { w.write("home/.claude/settings.json", `{"permissions":{"deny":"x"}}`) }, want: `"permissions.deny"`},
		"read-only": {spoil: func(w world) {
			w.write("project/.claude/settings.local.json", "{}")
			w.must(os.Chmod(w.path("project/.claude/settings.local.json"), 0o444))
		}, want: "read-only"},
		"last step": {spoil: func(world) {}, finish: errors.New("no rules"), want: "no rules"},
	} {
		w := newWorld(t)
		c.spoil(w)
		before := w.tree()
		if err := try(w.local("project"), c.finish); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
		w.wantTree(name, before)
	}
}

func TestTheUsersOwnProgramAndLinksStay(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links")
	}
	w := newWorld(t)
	w.write("home/.local/bin/codepage-bridge", "another version")
	w.write("home/dotfiles/claude.json", "{}")
	w.must(os.Symlink("dotfiles/claude.json", w.path("home/.claude.json")))
	w.run(w.local("project"))
	tree := w.tree()
	if tree["/home/.local/bin/codepage-bridge"] != "another version" || tree["/home/data/codepage-bridge/codepage-bridge"] != "program" {
		t.Errorf("programs: %q", slices.Sorted(maps.Keys(tree)))
	}
	if !strings.Contains(tree["/home/dotfiles/claude.json"], w.path("home/data/codepage-bridge/codepage-bridge")) {
		t.Errorf("the link's target holds %s", tree["/home/dotfiles/claude.json"])
	}
}

func TestTheExampleSettingsAreThoseOfDenyMode(t *testing.T) {
	w := newWorld(t)
	o := w.options(agent.Default, agent.Project, claude.Deny, "project")
	w.run(o)
	want := w.meaning(o)
	example, err := os.ReadFile("../../../../../settings.example.json")
	w.must(err)
	w.write("project/.claude/settings.json", string(example))
	if got := w.meaning(o); !maps.Equal(got, want) {
		t.Errorf("the example has\n%v\nand setup writes\n%v", got, want)
	}
}
