package walk

import "golang.org/x/sys/unix"

// KeepsChangeTimes reports whether stamps can be reliable at a real path. Network
// and FUSE file systems answer from a cache, and FAT has no change time.
func KeepsChangeTimes(real string) bool {
	var info unix.Statfs_t
	if unix.Statfs(real, &info) != nil {
		return false
	}
	name := unix.ByteSliceToString(info.Fstypename[:])
	return name == "apfs" || name == "hfs"
}
