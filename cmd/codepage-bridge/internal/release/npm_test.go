package main

import (
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/stdioclient"
)

const ourRoot = "../../../.."

type npmManifest struct {
	Name, Version, MCPName string
	OS, CPU                []string
	OptionalDependencies   map[string]string
	Scripts                map[string]string
}

func TestNPMPackagesFitTogether(t *testing.T) {
	r := release{root: ourRoot, version: "v1.2.3-rc.1"}
	var programs []program
	for _, target := range must(parseTargets(allTargets)) {
		programs = append(programs, program{target, packedFile{name: target.binaryName()}, packedFile{name: "notices"}})
	}
	var platforms []string
	var launcher npmManifest // the last
	for _, tarball := range must(r.npmPackages(programs)) {
		var m npmManifest
		if err := json.Unmarshal(must(fs.ReadFile(unpack(tarball.name, tarball.data), "package/package.json")), &m); err != nil {
			t.Fatal(err)
		}
		if launcher = m; m.Version != "1.2.3-rc.1" || m.Scripts != nil {
			t.Errorf("%s: %+v", tarball.name, m)
		}
		if m.Name != product {
			platforms = append(platforms, strings.Join(slices.Concat(m.OS, m.CPU), "-"))
		}
	}
	if got := strings.Join(platforms, " "); got != "win32-x64 win32-arm64 darwin-x64 darwin-arm64 linux-x64 linux-arm64" {
		t.Errorf("the platforms are %s", got)
	}
	for _, platform := range platforms {
		if launcher.OptionalDependencies["@codepage-bridge/"+platform] != launcher.Version {
			t.Errorf("the launcher does not depend on this version for %s", platform)
		}
	}
	var entry struct {
		Name, Description string
		Packages          []struct{ Identifier, Version string }
	}
	if err := json.Unmarshal(r.registryEntry().data, &entry); err != nil {
		t.Fatal(err)
	}
	const registryLimit = 100
	if p := entry.Packages[0]; entry.Name != launcher.MCPName || p.Identifier != launcher.Name || p.Version != launcher.Version || len(entry.Description) > registryLimit {
		t.Errorf("server.json has %+v for %+v", entry, launcher)
	}
}

// npmUser has a scratch home and a project, into which npm has installed the real program's packages.
type npmUser struct {
	*testing.T
	home, project string
}

func newNPMUser(t *testing.T) npmUser {
	for _, tool := range []string{"go", "npm"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip("needs " + tool)
		}
	}
	u := npmUser{t, t.TempDir(), t.TempDir()}
	r, here := release{root: ourRoot, version: "v1.2.3", out: t.TempDir(), progress: io.Discard}, target{runtime.GOOS, runtime.GOARCH}
	// Not r.compile, whose flags would have every package compiled once more.
	path := filepath.Join(t.TempDir(), here.binaryName())
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "../..").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	tarballs := must(r.npmPackages([]program{{here, packedFile{here.binaryName(), must(os.ReadFile(path)), 0o755}, packedFile{name: "notices"}}}))
	if err := r.write(tarballs); err != nil {
		t.Fatal(err)
	}
	u.put("package.json", "{}")
	u.run(0, "npm", append([]string{"install"}, must(filepath.Glob(filepath.Join(r.out, "*.tgz")))...)...)
	return u
}

func (u npmUser) put(name, content string) {
	if err := os.WriteFile(filepath.Join(u.project, name), []byte(content), 0o644); err != nil {
		u.Fatal(err)
	}
}

func (u npmUser) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = u.project, append(os.Environ(), "npm_config_offline=true", "npm_config_audit=false", "npm_config_update_notifier=false")
	for name := range strings.FieldsSeq("HOME USERPROFILE CLAUDE_CONFIG_DIR APPDATA LOCALAPPDATA XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME XDG_STATE_HOME npm_config_cache") {
		cmd.Env = append(cmd.Env, name+"="+u.home)
	}
	return cmd
}

func (u npmUser) run(status int, program string, args ...string) string {
	u.Helper()
	cmd := u.command(program, args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		u.Fatalf("%s: %v, want status %d\n%s", cmd, err, status, out)
	}
	return string(out)
}

// edit has a server change the comment in main.c.
func (u npmUser) edit(server *exec.Cmd, before, after, wantBytes string) {
	u.Helper()
	client := must(stdioclient.Start(server))
	must(client.Call("Read", object{"file_path": "main.c"}))
	result := must(client.Call("Edit", object{"file_path": "main.c", "old_string": before, "new_string": after}))
	if err := client.Close(); err != nil {
		u.Error(err)
	}
	if got := string(must(os.ReadFile(filepath.Join(u.project, "main.c")))); got != wantBytes {
		u.Errorf("main.c holds %q after: %s", got, result.Text())
	}
}

func TestNPMPackagesInstallOfflineAndEditGBK(t *testing.T) {
	const zhongwen, hanzi = "// \xd6\xd0\xce\xc4\r\n", "// \xba\xba\xd7\xd6\r\n"
	u := newNPMUser(t)
	u.put(".encoding-rules", "*.c gbk\n")
	u.put("main.c", zhongwen)
	modules := filepath.Join(u.project, "node_modules")
	launcher := filepath.Join(modules, product, "launcher.js")

	u.edit(u.command("node", launcher), "中文", "汉字", hanzi)
	u.run(1, "node", launcher, "grep", "中文", "main.c")
	u.run(0, "npx", product, "setup")

	if err := os.RemoveAll(filepath.Join(modules, "@"+product)); err != nil {
		t.Fatal(err)
	}
	if out := u.run(2, "node", launcher); !strings.Contains(out, "--omit=optional") {
		t.Errorf("without its program, the launcher says: %s", out)
	}

	// What setup registered needs neither Node nor the packages.
	var state struct {
		Projects map[string]struct {
			MCPServers map[string]struct {
				Command string
				Args    []string
			}
		}
	}
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(u.home, ".claude.json"))), &state); err != nil {
		t.Fatal(err)
	}
	entry := state.Projects[filepath.ToSlash(must(filepath.EvalSymlinks(u.project)))].MCPServers[product]
	u.edit(u.command(entry.Command, entry.Args...), "汉字", "中文", zhongwen)
}
