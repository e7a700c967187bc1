package journal

import (
	"bytes"
	"io"
)

// While several files are being written, their record ends in one mark for each. Recovery goes by them, since
// a file may have the new content because someone else finished the job. A mark that is missing or
// damaged counts as written, so that the change is still taken back whole.
const unwrittenMark, writtenMark = 'u', 'w'

// addMarks says that no file has been written. It needs room on the disk now, so that marking a file needs none.
func (s *spool) addMarks(files int) {
	s.marks, _ = s.file.WriteAt(bytes.Repeat([]byte{unwrittenMark}, files), s.size)
}

func (s *spool) markWritten(f Delta) error {
	if s.file == nil || f.index >= s.marks {
		return nil
	}
	_, err := s.file.WriteAt([]byte{writtenMark}, s.size+int64(f.index))
	return err
}

// syncMarks bounds how far the marks can lag behind the files after a power cut.
func (s *spool) syncMarks() {
	if s.file != nil {
		_ = s.file.Sync() // the files themselves are synced, and would tell of a failing disk
	}
}

// written returns a test for the files that the record's writer had come to.
func (r record) written() func(Delta) bool {
	var marks []byte
	for frames := (frameReader{source: r.files}); ; frames.next() {
		description := frames.next()
		if description.SectionReader == nil {
			break
		}
		if description.Size() == checksumBytes { // the end
			marks, _ = io.ReadAll(io.NewSectionReader(r.files, frames.at, r.files.Size()-frames.at))
			break
		}
	}
	return func(f Delta) bool { return f.index >= len(marks) || marks[f.index] != unwrittenMark }
}
