//go:build unix

package relay

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const throughAShell = "sh -c '…'"

// A signal that was ignored when this process started, as under nohup, must stay so for the command.
// That has to be asked before anything else handles signals.
var ignoredAtStart = slices.DeleteFunc([]os.Signal{syscall.SIGHUP, syscall.SIGINT}, func(s os.Signal) bool { return !signal.Ignored(s) })

// The signals that are passed on: those that ask a program to end, and those whose meaning is the program's own.
var (
	endingSignals = []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM}
	otherSignals  = []os.Signal{syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM, syscall.SIGVTALRM, syscall.SIGXCPU, syscall.SIGABRT}
)

func command(args []string) (*exec.Cmd, error) {
	cmd, err := lookUp(args)
	if err != nil {
		return nil, err
	}
	if isBareScript(cmd.Path) {
		cmd = exec.Command("/bin/sh", append([]string{cmd.Path}, args[1:]...)...)
	}
	cmd.SysProcAttr = killWithParent()
	return cmd, nil
}

// isBareScript recognises an executable text file without #!, which shells and env give to sh.
func isBareScript(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || unix.Access(path, unix.X_OK) != nil {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 80)
	n, _ := file.Read(head) // an empty file is a script too
	return string(head[:2]) != "#!" && !slices.Contains(head[:n], 0)
}

func sameDestination(a, b *os.File) bool {
	infoA, errA := a.Stat()
	infoB, errB := b.Stat()
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func catchSignals() chan os.Signal {
	// With this, a write to a closed stdout fails instead of ending the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 16)
	signal.Notify(signals, slices.Concat(endingSignals, otherSignals)...)
	for _, s := range ignoredAtStart {
		signal.Ignore(s)
	}
	return signals
}

// forward passes signals on to the command. After one that asks it to end, this process exits at most
// two seconds after the command does, even if the reader of the output has stalled.
func forward(signals chan os.Signal, to *os.Process, exited <-chan struct{}) {
	for s := range signals {
		if fromKeyboard := (s == syscall.SIGINT || s == syscall.SIGQUIT) && inForeground(); !fromKeyboard {
			_ = to.Signal(s) // it fails only if the command has ended
		}
		if slices.Contains(endingSignals, s) {
			go func() {
				<-exited
				time.Sleep(2 * time.Second)
				os.Exit(128 + int(s.(syscall.Signal)))
			}()
		}
	}
}

// inForeground reports whether the terminal sends its signals to our process group, and so to the command as well.
func inForeground() bool {
	terminal, err := os.OpenFile("/dev/tty", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && int(int32(group)) == syscall.Getpgrp()
}

func exitStatus(state *os.ProcessState) int {
	status := state.Sys().(syscall.WaitStatus)
	if !status.Signaled() {
		return status.ExitStatus()
	}
	// Go would answer the other signals with a stack trace, or not at all.
	if s := status.Signal(); s == syscall.SIGHUP || s == syscall.SIGINT || s == syscall.SIGTERM || s == syscall.SIGKILL {
		signal.Reset(s)
		if !slices.Contains(ignoredAtStart, os.Signal(s)) && syscall.Kill(os.Getpid(), s) == nil {
			time.Sleep(time.Second)
		}
	}
	return 128 + int(status.Signal())
}

func interruptRead(pipe *os.File) {
	_ = pipe.SetReadDeadline(time.Unix(1, 0)) // it fails only if the pipe is closed
}

// readNow reads what a pipe holds without waiting. os.Pipe has made it non-blocking.
func readNow(pipe *os.File, buffer []byte) (n int, err error) {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return 0, err
	}
	if controlErr := raw.Control(func(fd uintptr) { n, err = syscall.Read(int(fd), buffer) }); controlErr != nil || err != nil {
		return 0, errEmpty
	}
	if n == 0 {
		return 0, io.EOF
	}
	return n, nil
}

// IsClosedPipe reports whether a write failed because its reader has gone, which is no fault.
func IsClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

// detached keeps the signals of our terminal and process group from a process.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
