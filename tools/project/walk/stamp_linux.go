package walk

import "golang.org/x/sys/unix"

// KeepsChangeTimes reports whether stamps can be reliable at a real path. Network
// and FUSE file systems answer from a cache, and FAT has no change time.
func KeepsChangeTimes(real string) bool {
	const zfs = 0x2FC12FC1
	var info unix.Statfs_t
	if unix.Statfs(real, &info) != nil {
		return false
	}
	switch uint32(info.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfs:
		return true
	}
	return false
}
