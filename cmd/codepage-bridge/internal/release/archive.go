package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

type packedFile struct {
	name string // with forward slashes
	data []byte
	mode fs.FileMode
}

// fixedTime dates every entry, so that the same source gives the same archive.
func fixedTime() time.Time { return time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC) }

// jsonFile takes maps, lists and strings, which always encode.
func jsonFile(name string, value any) packedFile {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return packedFile{name, out.Bytes(), 0o644}
}

// archives packs each program with the manual.
func (r release) archives(programs []program) (archives []packedFile, err error) {
	manual, err := collect(r.root, "README.md", "LICENSE", "CLAUDE.md.example", "settings.example.json", "docs/*.md")
	if err != nil {
		return nil, err
	}
	for _, p := range programs {
		pack, extension := tarred, ".tar.gz"
		if p.os == "windows" {
			pack, extension = zipped, ".zip"
		}
		folder := fmt.Sprintf("%s_%s_%s_%s", product, r.version, p.os, p.arch)
		data, err := pack(folder, append(manual, p.binary, p.notices))
		if err != nil {
			return nil, err
		}
		archives = append(archives, packedFile{name: folder + extension, data: data})
	}
	return archives, nil
}

// collect reads the files below root that the patterns match. Each must match one.
func collect(root string, patterns ...string) ([]packedFile, error) {
	var files []packedFile
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(root), pattern)
		if len(names) == 0 {
			return nil, fmt.Errorf("%s has no %s", root, pattern)
		}
		for _, name := range names {
			data, err := fs.ReadFile(os.DirFS(root), name)
			if err != nil {
				return nil, err
			}
			files = append(files, packedFile{name, data, 0o644})
		}
	}
	return files, nil
}

func zipped(folder string, files []packedFile) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: fixedTime()}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

func tarred(folder string, files []packedFile) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{Name: folder + "/" + f.name, Size: int64(len(f.data)), Mode: int64(f.mode), ModTime: fixedTime()}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return out.Bytes(), err
}
