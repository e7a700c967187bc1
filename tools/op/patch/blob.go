package patch

import (
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
)

// Text does not say how a commit stores it, but the hashes in git's index lines do. A hash that fits nothing says
// nothing: the patch may come from a tree in another encoding, or have been edited.

// isBlob reports whether a commit that has this hash for a file has just these bytes, or stores them with LF.
func isBlob(hash string, data []byte) bool {
	fits := func(blob []byte) bool {
		sum := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(blob), blob))
		return strings.HasPrefix(hex.EncodeToString(sum[:]), hash)
	}
	return hash != "" && (fits(data) || fits(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
}

// checkEncodings refuses a commit that has a file in another encoding than its rule's. That can only be told if
// it has some text in the codepage that it has here, and so was made in a tree like this one.
func (r *Run) checkEncodings() error {
	var patched []*entry
	used := []*codec.Codec{codec.UTF8()}
	noteCodepage := func(hash string, f *project.File) {
		if c := f.Format.Codec; c.Legacy() && !slices.Contains(used, c) && !codec.IsASCII(f.Data) && isBlob(hash, f.Data) {
			used = append(used, c)
		}
	}
	for _, e := range r.entries {
		if e.last != nil && !codec.IsASCII(e.now.Data) {
			noteCodepage(e.last.oldBlob, e.original)
			noteCodepage(e.last.newBlob, e.now)
			patched = append(patched, e)
		}
	}
	if len(used) == 1 {
		return nil
	}
	for _, e := range patched {
		if isBlob(e.last.newBlob, e.now.Data) {
			continue
		}
		own := e.now.Format.Codec
		text := strings.TrimPrefix(string(own.AppendDecoded(nil, e.now.Data)), bom)
		for _, c := range used {
			if data, err := c.Encode(text); c != own && err == nil && isBlob(e.last.newBlob, data) {
				return otherEncoding(e, c)
			}
		}
	}
	return nil
}

func otherEncoding(e *entry, c *codec.Codec) error {
	if !codec.IsASCII(e.original.Data) {
		return changesEncoding(e.last.number, e.now.Name)
	}
	return faultAt(e.last.number, "The commit has %s in %s, but its encoding here is %s. To have it as in the commit, %s. "+
		"To keep the encoding, take the file's index line out of the patch.",
		e.now.Name, c.Name(), e.now.Format.Codec.Name(), project.AddRuleAdvice(e.now.Rule, c))
}
