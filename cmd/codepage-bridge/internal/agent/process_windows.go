package agent

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

// process returns the arguments of a process, and the id of its parent.
func process(pid int) (args []string, parent int, err error) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return nil, 0, err
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // it was only read
	var basic windows.PROCESS_BASIC_INFORMATION
	line := new(struct {
		windows.NTUnicodeString
		room [1 << 15]uint16 // for the longest command line
	})
	err = errors.Join(
		windows.NtQueryInformationProcess(handle, windows.ProcessBasicInformation, unsafe.Pointer(&basic), uint32(unsafe.Sizeof(basic)), nil),
		windows.NtQueryInformationProcess(handle, windows.ProcessCommandLineInformation, unsafe.Pointer(line), uint32(unsafe.Sizeof(*line)), nil))
	if err != nil {
		return nil, 0, err
	}
	args, err = windows.DecomposeCommandLine(line.String())
	return args, int(basic.InheritedFromUniqueProcessId), err
}
