package git

import (
	"bytes"
	"io"
	"runtime"
	"slices"
)

// A File is a blob as it stood in the work tree.
type File struct {
	Data []byte
	// Filtered is set if a filter, which is not run, would make more of it.
	Filtered bool
	// EndingsUnknown is set if git stores every line with LF, and the working file had both kinds.
	EndingsUnknown bool
}

// Decoded returns a blob of the file at path in its working-tree-encoding, and otherwise as git stores it.
func (r *Repository) Decoded(path, blob string) (File, error) {
	file, _, err := r.decoded(path, blob)
	return file, err
}

func (r *Repository) decoded(path, blob string) (file File, a attributes, err error) {
	if file.Data, err = r.Blob(blob); err != nil {
		return File{}, nil, err
	}
	if a, err = r.attributes(path); err != nil {
		return File{}, nil, r.failure(err)
	}
	driver := "filter." + a["filter"]
	file.Filtered = r.config[driver+".smudge"]+r.config[driver+".clean"]+r.config[driver+".process"] != ""
	if a["working-tree-encoding"] != "" {
		out, err := r.git.run(r.ctx, "cat-file", "--filters", "--path="+path, blob)
		if err != nil {
			return File{}, nil, r.failure(err)
		}
		file.Data = []byte(out)
	}
	return file, a, nil
}

// CheckedOut is Decoded with the line endings that the working file had. present is that file now.
//
// Where git normalises them, the blob does not tell: a file that was written with LF keeps them, whatever
// autocrlf says, until git next writes it. The size that the index records does tell.
func (r *Repository) CheckedOut(path, blob string, present []byte) (File, error) {
	file, a, err := r.decoded(path, blob)
	lf, crlf := []byte("\n"), []byte("\r\n")
	normalised, writesCRLF := r.endings(a)
	if err != nil || !normalised || bytes.Contains(file.Data, crlf) && a["working-tree-encoding"] == "" || bytes.IndexByte(file.Data, 0) >= 0 {
		return file, err
	}
	file.Data = bytes.ReplaceAll(file.Data, crlf, lf)
	hasCRLF := bytes.Contains(present, crlf)
	hadCRLF := hasCRLF
	if hasCRLF != writesCRLF || bytes.Count(present, lf) != bytes.Count(present, crlf) && hasCRLF {
		index, err := r.index()
		if err != nil {
			return File{}, err
		}
		entry := index[path]
		if staged, err := r.Decoded(path, entry.blob); err == nil && entry.size > 0 {
			data := bytes.ReplaceAll(staged.Data, crlf, lf)
			returns := entry.size - len(data)
			hadCRLF, file.EndingsUnknown = returns > 0, returns != 0 && returns != bytes.Count(data, lf)
		}
	}
	if hadCRLF {
		file.Data = bytes.ReplaceAll(file.Data, lf, crlf)
	}
	return file, nil
}

// endings reports whether git stores a file with LF whatever it has, and whether it then writes CRLF.
func (r *Repository) endings(a attributes) (normalised, writesCRLF bool) {
	auto := r.config["core.autocrlf"]
	autoCRLF := slices.Contains([]string{"true", "yes", "on", "1"}, auto)
	switch {
	case a["text"] == "unset":
		return false, false
	case a["eol"] != "":
		return true, a["eol"] == "crlf"
	case autoCRLF || auto == "input":
		return true, autoCRLF
	}
	eol := r.config["core.eol"]
	return a["text"] != "", eol == "crlf" || eol != "lf" && runtime.GOOS == "windows"
}

// attributes are a path's from .gitattributes, without those that are unspecified.
type attributes map[string]string

func (r *Repository) attributes(path string) (a attributes, err error) {
	names := []string{"text", "eol", "filter", "working-tree-encoding"}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.attribute == nil {
		if r.attribute, err = r.git.start(r.ctx, append([]string{"check-attr", "-z", "--stdin"}, names...)...); err != nil {
			return nil, err
		}
	}
	_, _ = io.WriteString(r.attribute.in, path+"\x00") // if that fails, so does reading
	a = attributes{}
	for _, name := range names {
		var value string
		for range 3 { // the path, the name and the value
			if value, err = r.attribute.field(); err != nil {
				return nil, err
			}
		}
		if value != "unspecified" && (value != "unset" || name == "text") {
			a[name] = value
		}
	}
	return a, nil
}
