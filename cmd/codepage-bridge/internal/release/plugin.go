package main

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/rules"
)

// The Claude Code plugin has two forms. The one in the repository runs the program that is on
// PATH. The one in a release carries a program for each platform. A plugin has one command for
// all platforms, so that is bin/codepage-bridge: Windows adds ".exe" and finds the program, and
// elsewhere it is a script that picks one from libexec.

const (
	pluginDir      = "cmd/claude-plugin"
	pluginManifest = ".claude-plugin/plugin.json"
	carriedProgram = "${CLAUDE_PLUGIN_ROOT}/bin/" + product
)

//go:embed launcher.sh
var pluginLauncher []byte

// pluginConfig returns the files that tell Claude Code how to run the program.
func pluginConfig(program string) []packedFile {
	hooks := claude.PluginHooks()
	for _, groups := range hooks {
		for _, group := range groups {
			// A bare name goes through the shell, which alone can start what npm puts on PATH on Windows.
			// A path cannot: no quoting suits both Git Bash and PowerShell.
			switch hook := &group.Hooks[0]; {
			case hook.Command != "" && program != product:
				hook.Command, hook.Args = program, strings.Fields(hook.Command)[1:]
			case hook.OnFailure != "":
				hook.Command = blockingOnlyWithRules(hook.Command)
			}
		}
	}
	servers := object{product: object{"command": program, "args": []string{claude.PluginFlag}}}
	return []packedFile{jsonFile(".mcp.json", object{"mcpServers": servers}), jsonFile("hooks/hooks.json", object{"hooks": hooks})}
}

// blockingOnlyWithRules wraps the guard for a machine whose PATH lacks the program. The plugin
// is on in every project, and only one with a rules file has anything to lose by an unguarded edit.
func blockingOnlyWithRules(guard string) string {
	const refusal = "'This project has encoding rules, and " + product + " is not on the PATH. Ask the user to put it there and to restart.'"
	sh := `command -v ` + product + ` >/dev/null && exec ` + guard + `; d="$CLAUDE_PROJECT_DIR"; ` +
		`until [ -e "$d/` + rules.FileName + `" ]; do up=$(dirname "$d"); [ "$up" = "$d" ] && exit 0; d=$up; done; ` +
		`echo ` + refusal + ` >&2; exit 2`
	powerShell := `if (!(Get-Command ` + product + ` -ErrorAction Ignore)) { ` +
		`for ($d = $env:CLAUDE_PROJECT_DIR; $d; $d = Split-Path -LiteralPath $d) { ` +
		`if (Test-Path -LiteralPath ($d + '/` + rules.FileName + `')) { Write-Error ` + refusal + `; exit 2 } }; exit 0 }; ` + guard
	return agent.ForBothShells(sh, powerShell)
}

// plugin packs the plugin with its programs, and writes the marketplace file that points to it.
func (r release) plugin(programs []program) ([]packedFile, error) {
	files, err := collect(filepath.Join(r.root, pluginDir), pluginManifest, "commands/*.md")
	if err != nil {
		return nil, err
	}
	var manifest object
	if err := json.Unmarshal(files[0].data, &manifest); err != nil {
		return nil, fmt.Errorf("%s: %w", pluginManifest, err)
	}
	manifest["version"] = r.number()
	files[0] = jsonFile(pluginManifest, manifest)
	licence, err := collect(r.root, "LICENSE")
	if err != nil {
		return nil, err
	}
	files = append(files, licence[0], packedFile{"bin/" + product, pluginLauncher, 0o755})
	files = append(files, marketplace(".claude-plugin/marketplace.json", "./")) // so that the unpacked folder installs offline
	files = append(files, pluginConfig(carriedProgram)...)
	for _, p := range programs {
		folder := "libexec/" + p.os + "-" + p.arch + "/"
		if p.os == "windows" {
			if p.arch != "amd64" {
				continue // there is room for one, and Windows on Arm emulates amd64
			}
			folder = "bin/"
		}
		p.binary.name, p.notices.name = folder+p.binary.name, folder+p.notices.name
		files = append(files, p.binary, p.notices)
	}
	folder := product + "_" + r.version + "_plugin"
	data, err := zipped(folder, files)
	return []packedFile{{name: folder + ".zip", data: data}, marketplace("marketplace.json", object{
		"source": "archive",
		"url":    repository + "/releases/download/" + r.version + "/" + folder + ".zip",
		"sha256": fmt.Sprintf("%x", sha256.Sum256(data)),
	})}, err
}

func marketplace(name string, source any) packedFile {
	return jsonFile(name, object{
		"name": product, "description": summary, "owner": object{"name": product},
		"plugins": []object{{"name": product, "description": summary, "source": source}},
	})
}
