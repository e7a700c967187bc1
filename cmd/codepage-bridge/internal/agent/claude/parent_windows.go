package claude

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// ParentArgs returns the command line of the process that started this one, if the system shows it.
func ParentArgs() []string {
	parent, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(os.Getppid()))
	if err != nil {
		return nil
	}
	defer windows.CloseHandle(parent)
	var line struct {
		windows.NTUnicodeString
		_ [1 << 15]uint16 // the text, which the system puts after its description
	}
	size := uint32(unsafe.Sizeof(line))
	if windows.NtQueryInformationProcess(parent, windows.ProcessCommandLineInformation, unsafe.Pointer(&line), size, nil) != nil {
		return nil
	}
	args, _ := windows.DecomposeCommandLine(line.String()) // fails only on a NUL
	return args
}
