package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

type file struct {
	name string // with forward slashes
	data []byte
	mode fs.FileMode
}

// fixedTime dates every entry, so that the same source gives the same archive.
func fixedTime() time.Time { return time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC) }

// manual collects the files of the repository that travel with the binary.
func manual(root string) ([]file, error) {
	var files []file
	for _, pattern := range []string{"README.md", "LICENSE", "CLAUDE.md.example", "settings.example.json", "docs/*.md"} {
		names, _ := fs.Glob(os.DirFS(root), pattern)
		if len(names) == 0 {
			return nil, fmt.Errorf("%s has no %s", root, pattern)
		}
		for _, name := range names {
			data, err := fs.ReadFile(os.DirFS(root), name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name, data, 0o644})
		}
	}
	return files, nil
}

func zipped(folder string, files []file) ([]byte, error) {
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

func tarred(folder string, files []file) ([]byte, error) {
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
