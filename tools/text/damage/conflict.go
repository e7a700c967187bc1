package damage

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Git and Subversion label a conflict's markers with a branch, a path or a commit's subject, always in UTF-8.
// So does Subversion fill in its keywords, with a file's name, an author's or a local date.

var keywords = []string{"Id", "Header", "Date", "LastChangedDate", "Author", "LastChangedBy", "URL", "HeadURL"}

// hasKeyword reports whether text has the likes of "$Author: 张三 $".
func hasKeyword(text []byte) bool {
	_, text, _ = bytes.Cut(text, []byte("$"))
	for between := range bytes.SplitSeq(text, []byte("$")) {
		if !bytes.HasSuffix(between, []byte(" ")) && !bytes.HasSuffix(between, []byte("#")) {
			continue
		}
		name, _, _ := bytes.Cut(between[:min(len(between), len("LastChangedDate:"))], []byte(":"))
		if slices.Contains(keywords, string(name)) && !bytes.Contains(between, []byte("\n")) && isUTF8Label(between) {
			return true
		}
	}
	return false
}

// isLabelled reports whether a line is a conflict marker, or has a keyword, with a label in UTF-8 that is not ASCII.
func isLabelled(line []byte) bool {
	const markerSize = 7
	if hasKeyword(line) {
		return true
	}
	if len(line) <= markerSize || line[0] != '<' && line[0] != '>' && line[0] != '|' {
		return false
	}
	label := bytes.TrimLeft(line, string(line[:1]))
	return len(line)-len(label) >= markerSize && bytes.HasPrefix(label, []byte(" ")) && isUTF8Label(label)
}

func isUTF8Label(label []byte) bool { return !codec.IsASCII(label) && utf8.Valid(label) }

// withoutLabels empties such lines.
func withoutLabels(data []byte) []byte {
	if !bytes.Contains(data, []byte("<<<<<<< ")) && !bytes.Contains(data, []byte(">>>>>>> ")) && !hasKeyword(data) {
		return data
	}
	var rest []byte
	for line := range bytes.Lines(data) {
		if isLabelled(line) {
			line = []byte("\n")
		}
		rest = append(rest, line...)
	}
	return rest
}

// FailsOnLabels reports whether such labels are all that keeps data from decoding in c.
func FailsOnLabels(data []byte, c *codec.Codec) bool {
	if !c.Legacy() || !c.ASCIICompatible() && !c.Stateful() {
		return false
	}
	rest := withoutLabels(data)
	return len(rest) < len(data) && c.FirstInvalid(data) >= 0 && c.FirstInvalid(rest) < 0
}
