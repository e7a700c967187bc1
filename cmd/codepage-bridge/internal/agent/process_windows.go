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
	query := func(class int32, into unsafe.Pointer, size uintptr) error {
		return windows.NtQueryInformationProcess(handle, class, into, uint32(size), nil)
	}
	err = errors.Join(
		query(windows.ProcessBasicInformation, unsafe.Pointer(&basic), unsafe.Sizeof(basic)),
		query(windows.ProcessCommandLineInformation, unsafe.Pointer(line), unsafe.Sizeof(*line)))
	if err != nil {
		return nil, 0, err
	}
	args, err = windows.DecomposeCommandLine(line.String())
	return args, int(basic.InheritedFromUniqueProcessId), err
}
