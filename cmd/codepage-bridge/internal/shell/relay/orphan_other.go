//go:build unix && !linux

package relay

import "syscall"

// killWithParent needs Linux. Here, if this process is killed, the command runs on until it prints.
func killWithParent() *syscall.SysProcAttr { return nil }
