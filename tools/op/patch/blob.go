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

// makes reports whether the commit has just these bytes, or stores them with LF.
func (s *section) makes(data []byte) bool {
	isNewBlob := func(blob []byte) bool {
		hash := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(blob), blob))
		return strings.HasPrefix(hex.EncodeToString(hash[:]), s.newBlob)
	}
	return s.newBlob != "" && (isNewBlob(data) || isNewBlob(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
}

// checkEncodings refuses a commit that has a file in another encoding than its rule's. That can only be told if
// it has other files in the codepages that they have here, and so was made in a tree like this one.
func (r *Run) checkEncodings() error {
	var unlike []*entry
	used := []*codec.Codec{codec.UTF8()}
	for _, e := range r.entries {
		switch c := e.now.Format.Codec; {
		case e.last == nil || e.now.Kind != project.Text || codec.IsASCII(e.now.Data):
		case !e.last.makes(e.now.Data):
			unlike = append(unlike, e)
		case c.Legacy() && !slices.Contains(used, c):
			used = append(used, c)
		}
	}
	if len(used) == 1 {
		return nil
	}
	for _, e := range unlike {
		own := e.now.Format.Codec
		text := strings.TrimPrefix(string(own.AppendDecoded(nil, e.now.Data)), bom)
		for _, c := range used {
			if data, err := c.Encode(text); c != own && err == nil && e.last.makes(data) {
				return faultAt(e.last.number, "The commit has %s in %s, but its encoding here is %s. To have it as in the commit, %s. "+
					"To keep the encoding, take the file's index line out of the patch.",
					e.now.Name, c.Name(), own.Name(), project.AddRuleAdvice(e.now.Rule, c))
			}
		}
	}
	return nil
}
