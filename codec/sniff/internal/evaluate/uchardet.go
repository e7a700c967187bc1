package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// uchardetRight counts the files for which uchardet names any encoding that gives their text.
func uchardetRight(c *codec.Codec, comments []string) (s score, err error) {
	dir, err := os.MkdirTemp("", "evaluate")
	if err != nil {
		return s, err
	}
	defer os.RemoveAll(dir)
	var paths []string
	for i, comment := range comments {
		paths = append(paths, filepath.Join(dir, strconv.Itoa(i)))
		if err := os.WriteFile(paths[i], encoded(c, comment), 0o600); err != nil {
			return s, err
		}
	}
	out, err := exec.Command("uchardet", paths...).Output()
	if err != nil {
		return s, fmt.Errorf("uchardet: %w", err)
	}
	for i, answer := range strings.Split(strings.TrimSpace(string(out)), "\n") {
		label := answer[strings.LastIndex(answer, " ")+1:]
		s.count(decode(label, encoded(c, comments[i])) == source(comments[i]))
	}
	return s, nil
}

// decode returns "" for an answer that names no encoding, or one that cannot decode data.
func decode(label string, data []byte) string {
	if c, err := codec.Lookup(label); err == nil {
		return string(c.AppendDecoded(nil, data))
	}
	if label == "unknown" {
		return ""
	}
	iconv := exec.Command("iconv", "-f", label, "-t", "UTF-8")
	iconv.Stdin = bytes.NewReader(data)
	text, _ := iconv.Output()
	return string(text)
}
