//go:build unix

package shell

import "syscall"

// detached keeps a process out of the hook's group, which the client may end.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
