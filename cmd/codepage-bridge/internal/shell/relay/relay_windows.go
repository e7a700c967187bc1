package relay

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

const throughAShell = `cmd /c "…"`

var (
	peekNamedPipe        = windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")
	compareObjectHandles = windows.NewLazySystemDLL("kernelbase.dll").NewProc("CompareObjectHandles")
)

func command(args []string) (*exec.Cmd, error) {
	cmd, err := lookUp(args)
	if err != nil {
		return nil, err
	}
	return throughCmd(cmd)
}

// sameDestination does not ask os.SameFile about pipes, for which it is always true.
func sameDestination(a, b *os.File) bool {
	var mode uint32
	if windows.GetConsoleMode(handle(a), &mode) == nil && windows.GetConsoleMode(handle(b), &mode) == nil {
		return true
	}
	if compareObjectHandles.Find() == nil {
		if same, _, _ := compareObjectHandles.Call(a.Fd(), b.Fd()); uint32(same) != 0 {
			return true
		}
	}
	infoA, errA := a.Stat()
	infoB, errB := b.Stat()
	return errA == nil && errB == nil && infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
}

func handle(file *os.File) windows.Handle { return windows.Handle(file.Fd()) }

// catchSignals keeps this process alive through Ctrl-C, which the console sends to the command as well.
func catchSignals() chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	return signals
}

func forward(chan os.Signal, *os.Process, <-chan struct{}) {}

func exitStatus(state *os.ProcessState) int { return state.ExitCode() }

func interruptRead(pipe *os.File) {
	_ = windows.CancelIoEx(handle(pipe), nil) // it fails if no read is waiting
}

// readNow reads what a pipe holds without waiting.
func readNow(pipe *os.File, buffer []byte) (int, error) {
	var available uint32
	if ok, _, _ := peekNamedPipe.Call(pipe.Fd(), 0, 0, 0, uintptr(unsafe.Pointer(&available)), 0); uint32(ok) == 0 {
		return 0, io.EOF
	}
	if available == 0 {
		return 0, errEmpty
	}
	return pipe.Read(buffer)
}

// IsClosedPipe reports whether a write failed because its reader has gone, which is no fault.
func IsClosedPipe(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA) ||
		errors.Is(err, windows.ERROR_PIPE_NOT_CONNECTED)
}

// detached keeps Ctrl-C from a process.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}
