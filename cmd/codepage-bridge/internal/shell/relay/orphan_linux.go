package relay

import "syscall"

// killWithParent has the command killed when this process is: SIGKILL cannot be caught and passed on.
func killWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
