package relay

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"time"
)

const (
	// stragglerTime is how long a pipe that is still open is read after the command has ended. The likes
	// of `> >(tee log)` finish in that time, and a daemon delays the command by no more.
	stragglerTime = 15 * time.Millisecond
	// maxPipeBytes is the most that a pipe holds. Whatever comes after that is not the command's.
	maxPipeBytes = 1 << 20
)

// errEmpty says that a pipe is open, but has nothing to read.
var errEmpty = errors.New("the pipe is empty")

// A stream is a pipe from the command, through a filter, to one of our own outputs.
type stream struct {
	readEnd, writeEnd *os.File
	out               *os.File
	filter            io.WriteCloser
	buffer            []byte

	stopping atomic.Bool
	stopped  chan struct{}
	over     bool  // every writer has closed the pipe, or the output has failed
	err      error // the output's
}

func newStream(out *os.File, newFilter func(io.Writer) (io.WriteCloser, error)) (s *stream, err error) {
	s = &stream{out: out, buffer: make([]byte, 64<<10), stopped: make(chan struct{})}
	s.filter, err = newFilter(out)
	if err != nil {
		return nil, err
	}
	s.readEnd, s.writeEnd, err = os.Pipe()
	return s, err
}

// start begins to copy, once the command has its end of the pipe.
func (s *stream) start() {
	s.writeEnd.Close()
	go func() {
		defer close(s.stopped)
		for !s.over && !s.stopping.Load() {
			s.pass(s.readEnd.Read(s.buffer))
		}
	}()
}

// pass handles the outcome of one read.
func (s *stream) pass(n int, readErr error) {
	if n > 0 {
		_, s.err = s.filter.Write(s.buffer[:n])
	}
	if s.err != nil {
		s.over = true
		s.readEnd.Close() // so that the command meets a closed pipe too
	} else if errors.Is(readErr, io.EOF) || readErr != nil && !s.stopping.Load() {
		s.over = true
	}
}

// finish writes the rest of the command's output. If other processes still hold the pipe, it
// starts this program with the leaveBehind arguments to read on: without a reader they would die of SIGPIPE.
func (s *stream) finish(leaveBehind []string) error {
	s.stopCopying()
	for read := 0; !s.over && read < maxPipeBytes; {
		n, err := readNow(s.readEnd, s.buffer)
		s.pass(n, err)
		if err != nil {
			break
		}
		read += n
	}
	if err := cmp.Or(s.err, s.filter.Close()); err != nil && !IsClosedPipe(err) {
		return err
	}
	if s.over {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, leaveBehind...)
	cmd.Stdin, cmd.Stdout, cmd.SysProcAttr = s.readEnd, s.out, detached()
	return cmd.Start()
}

// stopCopying waits for the end of the pipe for a moment, and then ends the read that waits for more.
func (s *stream) stopCopying() {
	for wait := stragglerTime; ; wait = time.Millisecond {
		select {
		case <-s.stopped:
			return
		case <-time.After(wait):
			s.stopping.Store(true)
			interruptRead(s.readEnd)
		}
	}
}
