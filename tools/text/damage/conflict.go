package damage

import (
	"bytes"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Git and Subversion label a conflict's markers with a branch, a path or a commit's subject, always in UTF-8.

// isLabelled reports whether a line is a conflict marker with a label that is not ASCII.
func isLabelled(line []byte) bool {
	const markerSize = 7
	if len(line) <= markerSize || line[0] != '<' && line[0] != '>' && line[0] != '|' {
		return false
	}
	label := bytes.TrimLeft(line, string(line[:1]))
	return len(line)-len(label) >= markerSize && bytes.HasPrefix(label, []byte(" ")) && !codec.IsASCII(label) && utf8.Valid(label)
}

// withoutLabels empties the lines of such markers. Data that has none comes back as it is.
func withoutLabels(data []byte) []byte {
	if !bytes.Contains(data, []byte("<<<<<<< ")) && !bytes.Contains(data, []byte(">>>>>>> ")) {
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

// FailsOnLabels reports whether the labels of conflict markers are all that keeps data from decoding in c.
func FailsOnLabels(data []byte, c *codec.Codec) bool {
	if !c.Legacy() || !c.ASCIICompatible() && !c.Stateful() {
		return false
	}
	rest := withoutLabels(data)
	return len(rest) < len(data) && c.FirstInvalid(data) >= 0 && c.FirstInvalid(rest) < 0
}
