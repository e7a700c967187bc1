// Release builds the archives of one version, with checksums and third-party notices.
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
	"strings"
)

const (
	product    = "codepage-bridge"
	mainDir    = "./cmd/" + product
	allTargets = "windows/amd64,windows/arm64,darwin/amd64,darwin/arm64,linux/amd64,linux/arm64"
)

func main() {
	version := flag.String("version", "", "the version to stamp, such as v1.2.3")
	out := flag.String("out", "dist", "the folder for the archives")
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

// build writes an archive for each of the comma-separated targets, and SHA256SUMS once all of them exist.
func (r release) build(list string) error {
	if !regexp.MustCompile(`^v\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`).MatchString(r.version) {
		return fmt.Errorf("-version must be like v1.2.3 or v1.2.3-rc.1, not %q", r.version)
	}
	targets, err := parseTargets(list)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, t := range targets {
		name, data, err := r.archive(t)
		if err != nil {
			return err
		}
		if err := r.write(name, data); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	return r.write("SHA256SUMS", sums)
}

func (r release) write(name string, data []byte) error {
	path := filepath.Join(r.out, name)
	if err := os.WriteFile(path, data, 0o644); err != nil {
		return err
	}
	_, err := fmt.Fprintln(r.progress, path)
	return err
}

// archive returns the file name and bytes of one target's archive.
func (r release) archive(t target) (string, []byte, error) {
	notices, err := notices(r.root, t)
	if err != nil {
		return "", nil, err
	}
	files, err := manual(r.root)
	if err != nil {
		return "", nil, err
	}
	binary, err := r.compile(t)
	if err != nil {
		return "", nil, err
	}
	files = append(files, binary, file{"THIRD-PARTY-NOTICES.txt", notices, 0o644})
	folder := fmt.Sprintf("%s_%s_%s_%s", product, r.version, t.os, t.arch)
	if t.os == "windows" {
		data, err := zipped(folder, files)
		return folder + ".zip", data, err
	}
	data, err := tarred(folder, files)
	return folder + ".tar.gz", data, err
}

func (r release) compile(t target) (file, error) {
	scratch, err := os.MkdirTemp("", product+"-release-")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(scratch)
	binary := file{name: product, mode: 0o755}
	if t.os == "windows" {
		binary.name += ".exe"
	}
	path := filepath.Join(scratch, binary.name)
	if _, err := t.goTool(r.root, "build", "-trimpath", "-ldflags=-s -w -X main.version="+r.version, "-o", path, mainDir); err != nil {
		return file{}, err
	}
	binary.data, err = os.ReadFile(path)
	return binary, err
}

// target is a system to build for. The zero value is this machine.
type target struct{ os, arch string }

func parseTargets(list string) ([]target, error) {
	var targets []target
	for name := range strings.SplitSeq(list, ",") {
		goos, arch, ok := strings.Cut(strings.TrimSpace(name), "/")
		if !ok || goos == "" || arch == "" {
			return nil, fmt.Errorf("-targets takes pairs like linux/amd64, not %q", name)
		}
		targets = append(targets, target{goos, arch})
	}
	return targets, nil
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
