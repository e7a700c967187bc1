package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the plugin's server entry and hooks")

func TestPluginFollowsTheGoDefinitions(t *testing.T) {
	for _, want := range pluginConfig(product) {
		path := filepath.Join(ourRoot, pluginDir, want.name)
		if *update {
			if err := os.WriteFile(path, want.data, want.mode); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); !bytes.Equal(got, want.data) {
			t.Errorf("%s/%s is out of date (%v). Run: go test ./cmd/codepage-bridge/internal/release -run TestPluginFollows -update", pluginDir, want.name, err)
		}
	}
}

func TestReleasedPluginCarriesItsPrograms(t *testing.T) {
	var programs []program
	for _, target := range must(parseTargets(allTargets)) {
		script := "#!/bin/sh\necho " + target.os + "/" + target.arch + ` "$1"`
		programs = append(programs, program{target, packedFile{target.binaryName(), []byte(script), 0o755}, packedFile{name: "notices"}})
	}
	files := must(release{root: ourRoot, version: "v1.2.3"}.plugin(programs))
	archive, listing := files[0], string(files[1].data)
	if !strings.Contains(listing, fmt.Sprintf("%x", sha256.Sum256(archive.data))) || !strings.Contains(listing, "/v1.2.3/"+archive.name) {
		t.Errorf("the marketplace does not point to %s:\n%s", archive.name, listing)
	}
	plugin := must(fs.Sub(unpack(archive.name, archive.data), "codepage-bridge_v1.2.3_plugin"))
	for name, want := range map[string]string{
		pluginManifest:            `"version": "1.2.3"`,
		".mcp.json":               carriedProgram,
		"hooks/hooks.json":        carriedProgram,
		"commands/init.md":        "codepage-bridge init",
		"bin/codepage-bridge.exe": "windows/amd64",
	} {
		if got, err := fs.ReadFile(plugin, name); !strings.Contains(string(got), want) {
			t.Errorf("%s lacks %s: %v", name, want, err)
		}
	}
	if runtime.GOOS == "windows" {
		return // the stand-ins are scripts
	}
	dir := filepath.Join(t.TempDir(), "O'Hara $x")
	if err := os.CopyFS(dir, plugin); err != nil {
		t.Fatal(err)
	}
	for platform, want := range map[string]string{
		"Linux x86_64": "linux/amd64 a b", "Linux aarch64": "linux/arm64 a b", "Darwin x86_64": "darwin/amd64 a b", "Darwin arm64": "darwin/arm64 a b",
		"MINGW64_NT-10.0 x86_64": "windows/amd64 a b", "Linux riscv64": "no program for Linux riscv64",
	} {
		mocks := t.TempDir()
		if err := os.WriteFile(filepath.Join(mocks, "uname"), []byte("#!/bin/sh\necho "+platform), 0o755); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command(filepath.Join(dir, "bin", product), "a b")
		cmd.Env = []string{"PATH=" + mocks + ":" + os.Getenv("PATH")}
		if out, err := cmd.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("on %s: %q (%v), want %q", platform, out, err, want)
		}
	}
}
