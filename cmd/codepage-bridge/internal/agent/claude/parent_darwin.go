package claude

import (
	"encoding/binary"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// ParentArgs returns the command line of the process that started this one, if the system shows it.
func ParentArgs() []string {
	// The number of arguments, the program's path, padding, and then the arguments.
	data, err := unix.SysctlRaw("kern.procargs2", os.Getppid())
	if err != nil || len(data) < 4 {
		return nil
	}
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	args := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return args[:min(len(args), int(binary.NativeEndian.Uint32(data)))]
}
