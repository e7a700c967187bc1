package walk

import "time"

// SettleTime is how old a file's last change must be before its stamp is
// reliable. A second change within one tick of the file system's clock leaves
// the times as they were, and the coarsest clock that we trust ticks each second.
const SettleTime = 2 * time.Second

// An Identity tells one version of a file from another without reading it, as
// git's index does. The change time gives away a restored modification time, and
// the inode a file that was renamed into place. Compare identities with ==.
type Identity struct {
	Size              int64
	modified, changed int64 // nanoseconds since 1970
	device, inode     uint64
}

// A Stamp is a file's identity at one moment.
type Stamp struct {
	Identity
	// Reliable says that any later change will alter the identity: the file system
	// is a local one that keeps change times, and the last change has settled.
	Reliable bool
}

// A Stamper stamps files for one goroutine and one walk. To remember something
// about a file's content, stamp it first and read it afterwards.
type Stamper struct {
	// Now is the moment from which ages are counted: by default that of the first stamp.
	Now time.Time

	// The verdict on the file system that was met last.
	judged, trusted bool
	device          uint64
}

// Stamp looks at what is at a real path, without following a link.
func (s *Stamper) Stamp(real string) (Stamp, error) {
	if s.Now.IsZero() {
		s.Now = time.Now()
	}
	id, err := identify(real)
	if err != nil {
		return Stamp{}, unreadable(err)
	}
	if !s.judged || s.device != id.device {
		s.judged, s.device, s.trusted = true, id.device, KeepsChangeTimes(real)
	}
	settled := id.changed > 0 && id.changed < s.Now.Add(-SettleTime).UnixNano()
	return Stamp{id, s.trusted && settled}, nil
}

// TouchedSince reports whether the file may have been written, or moved into place, at or after a moment.
func (id Identity) TouchedSince(moment time.Time) bool {
	if id.changed == 0 { // as on FAT, which rounds its one time
		moment = moment.Add(-SettleTime)
	}
	return max(id.modified, id.changed) >= moment.UnixNano()
}

// Sum is a short form of an identity that holds from one process to the next.
func (id Identity) Sum() (sum uint64) {
	for _, field := range [...]uint64{uint64(id.Size), uint64(id.modified), uint64(id.changed), id.device, id.inode} {
		sum = (sum ^ field) * 0x9E3779B97F4A7C15
		sum ^= sum >> 32
	}
	return sum
}
