//go:build !linux && !darwin && !windows

package walk

// KeepsChangeTimes reports whether stamps can be reliable at a real path. This
// system's file systems are not known to us.
func KeepsChangeTimes(string) bool { return false }
