package journal

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
)

// The records in testdata/version1 were written by the program at 2cf4810: a replace in two files,
// and then a Write into a new directory. Do not make them again.
func TestReleasedRecordsAreTakenBack(t *testing.T) {
	s := newSite(t, tree{
		"a.c": "// \xd6\xd0\xce\xc4\r\nint \xd7\xdc\xca\xfd;\r\n",
		"b.c": "int \xd7\xdc\xca\xfd; // \xba\xcf\xbc\xc6\r\n",
	})
	s.must(os.Mkdir(s.path("sub"), 0o777))
	s.put("sub/new.c", "// \xd0\xc2\r\n")
	j := s.journal()
	s.must(os.MkdirAll(j.donePath(""), 0o700))
	records, err := filepath.Glob("testdata/version1/*")
	s.must(err)
	for _, path := range records {
		stored, err := os.ReadFile(path)
		s.must(err)
		s.must(os.WriteFile(j.donePath(filepath.Base(path)), s.relocate(stored, "a.c", "b.c", "sub/new.c"), 0o600))
	}
	for range records {
		s.must(s.undo(t.Context(), j))
	}
	s.want(tree{"a.c": "// \xd6\xd0\xce\xc4\r\nint total;\r\n", "b.c": "int total; // \xba\xcf\xbc\xc6\r\n"})
}

// relocate gives the named files of a stored record their paths in the site. Other frames keep their bytes.
func (s site) relocate(stored []byte, names ...string) []byte {
	const start = len("codepage-bridge history 1\n")
	out := bytes.NewBuffer(bytes.Clone(stored[:start]))
frames:
	for rest := stored[start:]; len(rest) > 0; {
		frame := rest[:8+binary.LittleEndian.Uint64(rest)+4]
		rest = rest[len(frame):]
		for _, name := range names {
			if fields, ok := bytes.CutPrefix(frame[8:len(frame)-4], appendText(nil, "/tmp/project/"+name)); ok {
				writeFrame(out, writing(append(appendText(nil, s.path(name)), fields...)))
				continue frames
			}
		}
		out.Write(frame)
	}
	return out.Bytes()
}
