package main

import (
	"cmp"
	_ "embed"
	"maps"
	"strings"
)

// The package that users name holds only a launcher. It lists a package for each platform
// as an optional dependency, and npm installs the one whose "os" and "cpu" fit.

//go:embed launcher.js
var launcher []byte

// registryName is ours in the MCP Registry, which accepts an npm package only if that repeats it.
const registryName = "io.github." + product + "/" + product

type object = map[string]any

// npmPackages packs each program, and the launcher.
func (r release) npmPackages(programs []program) (packages []packedFile, err error) {
	licence, err := collect(r.root, "LICENSE")
	if err != nil {
		return nil, err
	}
	dependencies := object{}
	for _, p := range programs {
		os, cpu := p.nodeNames()
		name := "@" + product + "/" + os + "-" + cpu
		dependencies[name] = r.number()
		tarball, err := r.npmTarball(name, append(licence, p.binary, p.notices), object{
			"description":     "The " + product + " program for " + os + " on " + cpu + ". Install " + product + " to use it.",
			"os":              []string{os},
			"cpu":             []string{cpu},
			"preferUnplugged": true, // Yarn would otherwise leave the program inside a zip file
		})
		if err != nil {
			return nil, err
		}
		packages = append(packages, tarball)
	}
	files, err := collect(r.root, "LICENSE", "README.md")
	if err != nil {
		return nil, err
	}
	tarball, err := r.npmTarball(product, append(files, packedFile{"launcher.js", launcher, 0o755}), object{
		"description":          summary,
		"keywords":             []string{"mcp", "claude-code", "encoding", "codepage", "gbk", "shift-jis", "big5"},
		"mcpName":              registryName,
		"bin":                  object{product: "launcher.js"},
		"engines":              object{"node": ">=18"},
		"optionalDependencies": dependencies,
	})
	return append(packages, tarball), err
}

// npmTarball lays out and names a package as `npm pack` does.
func (r release) npmTarball(name string, files []packedFile, members object) (packedFile, error) {
	manifest := object{
		"name":       name,
		"version":    r.number(),
		"license":    "MIT",
		"repository": object{"type": "git", "url": "git+" + repository + ".git"},
	}
	maps.Copy(manifest, members)
	data, err := tarred("package", append(files, jsonFile("package.json", manifest)))
	return packedFile{name: strings.NewReplacer("@", "", "/", "-").Replace(name) + "-" + r.number() + ".tgz", data: data}, err
}

// nodeNames spells the target as Node's process.platform and process.arch do.
func (t target) nodeNames() (os, cpu string) {
	names := map[string]string{"windows": "win32", "amd64": "x64"}
	return cmp.Or(names[t.os], t.os), cmp.Or(names[t.arch], t.arch)
}

// registryEntry describes the launcher's package to the MCP Registry.
func (r release) registryEntry() packedFile {
	return jsonFile("server.json", object{
		"$schema":     "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
		"name":        registryName,
		"description": summary,
		"version":     r.number(),
		"repository":  object{"url": repository, "source": "github"},
		"packages": []object{{
			"registryType": "npm",
			"identifier":   product,
			"version":      r.number(),
			"transport":    object{"type": "stdio"},
			"packageArguments": []object{{
				"type": "named", "name": "--root", "format": "filepath", "isRepeated": true,
				"description": "A project folder to serve, as UTF-8 until it has an .encoding-rules file",
			}},
		}},
	})
}
