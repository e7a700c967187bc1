package setup

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// beforeSetup is the machine on which the samples were made.
func beforeSetup(t *testing.T) world {
	w := newWorld(t)
	w.machine.Data = w.path("home/.local/share")
	w.write("project/.claude/settings.json", `{"permissions": {"deny": ["Read(./.env)", "Edit(/vendor/**)"]}}`+"\n")
	return w
}

func (w world) unpack(sample string) {
	archive, err := txtar.ParseFile(sample)
	w.must(err)
	for _, file := range archive.Files {
		w.write(file.Name, strings.ReplaceAll(string(file.Data), "$TOP", w.top))
	}
	w.write("home/.local/bin/codepage-bridge", "the first release")
}

// meaning is what the client makes of the files, whatever their order and layout.
func (w world) meaning(o Options) map[string]bool {
	facts := map[string]bool{"args " + w.args(o): true}
	file, err := jsonfile.Load(settingsOf(o))
	w.must(err)
	var settings struct {
		Permissions map[string][]string
		Hooks       map[string][]agent.HookGroup
	}
	w.must(file.Decode(nil, &settings))
	add := func(fact string) {
		if fact = strings.ReplaceAll(fact, w.top, ""); facts[fact] {
			w.Errorf("%s stands twice", fact)
		}
		facts[fact] = true
	}
	for list, rules := range settings.Permissions {
		for _, rule := range rules {
			add(list + " " + rule)
		}
	}
	for event, groups := range settings.Hooks {
		for _, group := range groups {
			add(event + " " + string(jsonfile.Marshal(group)))
		}
	}
	return facts
}

func TestWhatReleasesWroteIsUpgradedAndUndone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the samples hold Unix paths")
	}
	for _, sample := range []string{"local-deny", "local-guard", "project-deny", "user-guard", "local-deny-unguarded"} {
		for _, way := range []string{"undo", "upgrade", "undo without the record", "upgrade without the record"} {
			t.Run(sample+"/"+way, func(t *testing.T) {
				t.Parallel()
				words := strings.Split(sample, "-")
				scope, mode := words[0], words[1]
				options := func(w world) Options {
					return w.options(agent.Default, agent.Scope(scope), claude.Mode(mode), "project")
				}
				w := beforeSetup(t)
				before, o := w.tree(), options(w)
				w.unpack(filepath.Join("testdata", "released-"+sample+".txtar"))
				if strings.HasSuffix(way, "without the record") {
					w.must(os.RemoveAll(w.path("home/.local")))
				}
				if strings.HasPrefix(way, "upgrade") {
					w.run(o)
					fresh := beforeSetup(t)
					same := options(fresh)
					same.Edits = string(claude.AllowEdits) // as in the samples
					fresh.run(same)
					if got, want := w.meaning(o), fresh.meaning(options(fresh)); !maps.Equal(got, want) {
						t.Errorf("the upgrade gives\n%v\nand a new installation\n%v", got, want)
					}
				}
				w.undo(o)
				if strings.HasSuffix(way, "without the record") { // which alone tells who made the client's folder
					_ = os.Remove(w.path("home/.claude"))
				}
				w.wantTree("after the undo", before)
			})
		}
	}
}
