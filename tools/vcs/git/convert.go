package git

import (
	"bytes"
	"cmp"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// decoded returns a blob of the file at path in its working-tree-encoding, and otherwise as git stores it.
func (r *repository) decoded(path, blob string) (file vcs.Version, a attributes, err error) {
	file.Data, err = r.blob(blob)
	if err != nil {
		return vcs.Version{}, nil, err
	}
	a, err = r.attributes(path)
	if err != nil {
		return vcs.Version{}, nil, r.failure(err)
	}
	driver := "filter." + a["filter"]
	file.Filtered = r.config[driver+".smudge"]+r.config[driver+".clean"]+r.config[driver+".process"] != ""
	label := a["working-tree-encoding"]
	if label == "" || strings.EqualFold(label, "utf-8") {
		return file, a, nil
	}
	c, err := codec.Lookup(label)
	// Starting git for each version is slow. But only for a single-byte page are its tables sure to agree with ours.
	if err == nil && c.Legacy() && c.ASCIICompatible() && !codec.IsMultibyte(c) {
		if encoded, err := c.Encode(string(file.Data)); err == nil {
			file.Data = encoded
			return file, a, nil
		}
	}
	out, err := r.git.run(r.ctx, "cat-file", "--filters", "--path="+path, blob)
	if err != nil {
		return vcs.Version{}, nil, r.failure(err)
	}
	file.Data = []byte(out)
	return file, a, nil
}

// checkedOut is decoded with the line endings that the working file had. present is that file now.
//
// Where git normalises them, the blob does not tell: a file that was written with LF keeps them, whatever
// autocrlf says, until git next writes it. The size that the index records does tell.
func (r *repository) checkedOut(path, blob string, present []byte) (vcs.Version, error) {
	file, a, err := r.decoded(path, blob)
	lf, crlf := []byte("\n"), []byte("\r\n")
	normalised, writesCRLF := r.endings(a)
	storedWithCRLF := bytes.Contains(file.Data, crlf) && a["working-tree-encoding"] == ""
	if err != nil || !normalised || storedWithCRLF || bytes.IndexByte(file.Data, 0) >= 0 {
		return file, err
	}
	file.Data = bytes.ReplaceAll(file.Data, crlf, lf)
	hasCRLF := bytes.Contains(present, crlf)
	hadCRLF := hasCRLF
	if hasCRLF != writesCRLF || bytes.Count(present, lf) != bytes.Count(present, crlf) && hasCRLF {
		index, err := r.index()
		if err != nil {
			return vcs.Version{}, err
		}
		entry := index.files[path]
		if staged, _, err := r.decoded(path, entry.blob); err == nil && entry.size > 0 {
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
func (r *repository) endings(a attributes) (normalised, writesCRLF bool) {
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

func (r *repository) attributes(path string) (a attributes, err error) {
	names := []string{"text", "crlf", "eol", "filter", "working-tree-encoding"}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.attribute == nil {
		r.attribute, err = r.git.start(r.ctx, append([]string{"check-attr", "-z", "--stdin"}, names...)...)
		if err != nil {
			return nil, err
		}
	}
	_, _ = io.WriteString(r.attribute.in, path+"\x00") // if that fails, so does reading
	a = attributes{}
	for _, name := range names {
		var value string
		for range 3 { // the path, the name and the value
			value, err = field(r.attribute.out)
			if err != nil {
				return nil, err
			}
		}
		if value != "unspecified" && (value != "unset" || name == "text" || name == "crlf") {
			a[name] = value
		}
	}
	// crlf is the older name of text, and its value input stands for eol=lf.
	if a["text"] == "" && a["crlf"] == "input" {
		a["eol"] = cmp.Or(a["eol"], "lf")
	}
	a["text"] = cmp.Or(a["text"], a["crlf"])
	return a, nil
}
