package agent

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// process returns the arguments of a process, and the id of its parent.
func process(pid int) (args []string, parent int, err error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return nil, 0, err
	}
	// The number of arguments, the program's path, padding, the arguments and the environment.
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil, 0, err
	}
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	args = strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return args[:min(len(args), int(binary.NativeEndian.Uint32(data)))], int(info.Eproc.Ppid), nil
}
