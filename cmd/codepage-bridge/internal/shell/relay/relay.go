// Package relay runs a command with a filter on its output, and otherwise as if it had been run directly.
//
//   - [Run] starts the command, passes on signals, and returns its exit status.
//   - A stream (stream.go) carries one pipe through its filter, and hands the pipe on if a daemon keeps it open.
//   - relay_unix.go and relay_windows.go hold what the systems do differently.
package relay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
)

// The exit statuses of a command that did not start, as in a shell, and of a failure of our own.
const (
	statusFailed      = 2
	statusCannotStart = 126
	statusNotFound    = 127
)

// A Command is what to run, and how to filter it.
type Command struct {
	Args      []string
	NewFilter func(out io.Writer) (io.WriteCloser, error)
	// LeaveBehind are the arguments with which this program filters stdin to stdout.
	// It is started for the output of processes that outlive the command.
	LeaveBehind []string
}

// Run returns once the command has ended and all that it printed is written.
// If the command died of a signal, Run may end this process with the same one.
func Run(c Command) (status int, err error) {
	destinations := []*os.File{os.Stdout, os.Stderr}
	if sameDestination(os.Stdout, os.Stderr) {
		destinations = destinations[:1] // only one pipe keeps the two in order
	}
	var streams []*stream
	for _, out := range destinations {
		s, err := newStream(out, c.NewFilter)
		if err != nil {
			return statusFailed, err
		}
		streams = append(streams, s)
	}
	cmd, err := command(c.Args)
	if err != nil {
		return cannotStart(c.Args[0], err)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, streams[0].writeEnd, streams[len(streams)-1].writeEnd

	// Linux ends the command with the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	signals := catchSignals()
	if err := cmd.Start(); err != nil {
		return cannotStart(c.Args[0], err)
	}
	for _, s := range streams {
		s.start()
	}
	exited := make(chan struct{})
	go forward(signals, cmd.Process, exited)
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return statusFailed, err
	}
	close(exited)

	var finishing sync.WaitGroup
	failures := make([]error, len(streams))
	for i, s := range streams {
		finishing.Go(func() { failures[i] = s.finish(c.LeaveBehind) })
	}
	finishing.Wait()
	status = exitStatus(cmd.ProcessState)
	if err := cmp.Or(failures...); err != nil {
		return cmp.Or(status, statusFailed), fmt.Errorf("Some of the output of %s was lost: %w.", c.Args[0], err)
	}
	return status, nil
}

func cannotStart(program string, err error) (int, error) {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return statusNotFound, fmt.Errorf("The program %q was not found. Give it and its arguments as separate words; "+
			"for a pipeline or a shell's own command, use `codepage-bridge run -- %s`.", program, throughAShell)
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	}
	return statusCannotStart, fmt.Errorf("Cannot start %s: %w.", program, err)
}

// lookUp is exec.Command, except that it follows the user's PATH into the current directory too.
func lookUp(args []string) (*exec.Cmd, error) {
	cmd := exec.Command(args[0], args[1:]...)
	if errors.Is(cmd.Err, exec.ErrDot) {
		cmd.Err = nil
	}
	return cmd, cmd.Err
}
