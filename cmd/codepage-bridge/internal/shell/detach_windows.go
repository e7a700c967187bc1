package shell

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached keeps a process away from the hook's console. Its own is hidden, so that the programs that it starts open no window.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
