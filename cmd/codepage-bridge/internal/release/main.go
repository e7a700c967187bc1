// Release builds all that is published for one version. It compiles a program for each
// target, with its third-party notices, and packs the programs as archives, as npm
// packages and as a Claude Code plugin. It publishes nothing.
//
//	go run ./cmd/codepage-bridge/internal/release -version v1.2.3
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	product    = "codepage-bridge"
	mainDir    = "./cmd/" + product
	repository = "https://github.com/" + product + "/" + product
	summary    = "Read, search and edit files in GBK, Shift-JIS, Big5 and other legacy encodings, byte for byte"
	allTargets = "windows/amd64,windows/arm64,darwin/amd64,darwin/arm64,linux/amd64,linux/arm64"
)

func main() {
	version := flag.String("version", "", "the version to stamp, such as v1.2.3")
	out := flag.String("out", "dist", "the folder to write to")
	targets := flag.String("targets", allTargets, "the systems to build for")
	flag.Parse()
	if err := run(*version, *out, *targets); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(2)
	}
}

func run(version, out, targets string) error {
	if flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q; give the version as -version v1.2.3", flag.Arg(0))
	}
	root, err := target{}.goTool(".", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return err
	}
	return release{root: strings.TrimSpace(string(root)), version: version, out: out, progress: os.Stdout}.build(targets)
}

type release struct {
	root, version, out string
	progress           io.Writer
}

// A program is the build for one target.
type program struct {
	target
	binary, notices packedFile
}

// build writes the files for the comma-separated targets, and SHA256SUMS once all of them exist.
func (r release) build(list string) error {
	if !regexp.MustCompile(`^v\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`).MatchString(r.version) {
		return fmt.Errorf("-version must be like v1.2.3 or v1.2.3-rc.1, not %q", r.version)
	}
	targets, err := parseTargets(list)
	if err != nil {
		return err
	}
	programs := make([]program, len(targets))
	for i, t := range targets {
		if programs[i], err = r.compile(t); err != nil {
			return err
		}
	}
	var files []packedFile
	for _, pack := range []func([]program) ([]packedFile, error){r.archives, r.npmPackages, r.plugin} {
		packed, err := pack(programs)
		if err != nil {
			return err
		}
		files = append(files, packed...)
	}
	return r.write(append(files, r.registryEntry()))
}

func (r release) write(files []packedFile) error {
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	sums := packedFile{name: "SHA256SUMS"}
	for _, f := range files {
		sums.data = fmt.Appendf(sums.data, "%x  %s\n", sha256.Sum256(f.data), f.name)
	}
	for _, f := range append(files, sums) {
		path := filepath.Join(r.out, f.name)
		if err := os.WriteFile(path, f.data, 0o644); err != nil {
			return err
		}
		fmt.Fprintln(r.progress, path)
	}
	return nil
}

// number is the version as npm and the registries spell it.
func (r release) number() string { return strings.TrimPrefix(r.version, "v") }

func (r release) compile(t target) (program, error) {
	text, err := notices(r.root, t)
	if err != nil {
		return program{}, err
	}
	scratch, err := os.MkdirTemp("", product+"-release-")
	if err != nil {
		return program{}, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, t.binaryName())
	if _, err := t.goTool(r.root, "build", "-trimpath", "-ldflags=-s -w -X main.version="+r.version, "-o", path, mainDir); err != nil {
		return program{}, err
	}
	binary, err := os.ReadFile(path)
	return program{t, packedFile{t.binaryName(), binary, 0o755}, packedFile{"THIRD-PARTY-NOTICES.txt", text, 0o644}}, err
}

// target is a system to build for. The zero value is this machine.
type target struct{ os, arch string }

func parseTargets(list string) ([]target, error) {
	var targets []target
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		if !slices.Contains(strings.Split(allTargets, ","), name) {
			return nil, fmt.Errorf("-targets takes pairs from %s, not %q", allTargets, name)
		}
		goos, arch, _ := strings.Cut(name, "/")
		targets = append(targets, target{goos, arch})
	}
	return targets, nil
}

func (t target) binaryName() string {
	if t.os == "windows" {
		return product + ".exe"
	}
	return product
}

// goTool runs the go command for the target and returns its output.
func (t target) goTool(dir string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GOOS="+t.os, "GOARCH="+t.arch)
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return out, nil
}
