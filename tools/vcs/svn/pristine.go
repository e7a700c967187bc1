package svn

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// pristineText returns a file as it was checked out. Windows turns an argument that its codepage
// lacks into ? or into a lookalike, which may name another file. So that text is read from svn's store.
func (wc *workingCopy) pristineText(rel string) ([]byte, error) {
	if _, err := nativePage().Encode(rel); err == nil {
		return wc.cat("./" + rel + "@") // the last @ starts a peg revision, so a name may hold one
	}
	checksums, err := wc.checksums()
	if err != nil {
		return nil, wc.failure(err)
	}
	sum := checksums[rel]
	if len(sum) < 2 { // a folder, or a file that was never committed
		return nil, vcs.ErrNoContent
	}
	stored := filepath.Join(wc.top, ".svn", "pristine", sum[:2], sum+".svn-base")
	if info, err := os.Stat(stored); err == nil && info.Size() > wc.maxBytes {
		return nil, vcs.ErrNoContent
	}
	data, err := os.ReadFile(stored)
	if err != nil {
		return nil, wc.failure(err)
	}
	style, err := wc.ending(rel)
	if style == "CRLF" && !bytes.Contains(data, []byte("\r\n")) { // "native" is stored with LF
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	return data, err
}

// readChecksums returns the names of the pristine texts, by rel.
func (wc *workingCopy) readChecksums() (map[string]string, error) {
	var info struct {
		Entries []struct {
			Path     string `xml:"path,attr"`
			Checksum string `xml:"wc-info>checksum"`
		} `xml:"entry"`
	}
	err := ask(wc.ctx, wc.top, &info, "info", "--recursive")
	checksums := map[string]string{}
	for _, e := range info.Entries {
		checksums[filepath.ToSlash(e.Path)] = e.Checksum
	}
	return checksums, err
}
