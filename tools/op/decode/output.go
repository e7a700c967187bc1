// Package decode turns what a command prints into UTF-8, as it arrives.
//
//   - A [Writer] owns the clock: it shows an unfinished line once the input pauses.
//   - A lineDecoder cuts the stream into lines, and tells UTF-16 from the rest.
//   - diffState and the location functions find the file that a line belongs to.
//   - A project gives that file's rule, and the encodings that any other line may be in.
//   - A chooser decodes one line, whose parts may differ.
//   - A fixedDecoder stands in for all of that when the user names the encoding.
//
// Every choice rests on a whole line and on what came before it, never on how the stream was
// split into reads. Only a pause in the middle of a line makes a choice on less.
package decode

import (
	"io"
	"sync"
	"time"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Options say where output comes from.
type Options struct {
	Dir     string       // absolute: where the command starts
	Command []string     // its words, if known; they name files and directories
	Codec   *codec.Codec // if set, all of the output is in it
	// Warn, if set, hears on Close of broken rules that the output needed.
	Warn func(error)
}

// A flow is the state of the input, which says how much of an unfinished line to show.
type flow int

const (
	flowing   flow = iota // none of it
	trickling             // its finished words: it has waited long, though input still comes
	paused                // its finished characters
	ended                 // all of it
)

// pauseTime is how long an unfinished line waits for its end.
const pauseTime = 20 * time.Millisecond

type decoder interface {
	// decode takes more input, and appends to dst what can be shown now.
	decode(dst, input []byte, state flow) []byte
	// waiting reports whether input is held back.
	waiting() bool
}

// A Writer decodes what is written to it. It holds at most one line, or 32 KiB of a longer one.
type Writer struct {
	mu      sync.Mutex
	out     io.Writer
	decoder decoder
	text    []byte
	err     error // the first of out's, or that of a closed Writer
	onClose func()

	timer   *time.Timer
	timing  bool // the timer is running
	arrived bool // input has come since it was started
}

// NewWriter returns a Writer that writes UTF-8 to out. It must be closed.
func NewWriter(out io.Writer, options Options) *Writer {
	if options.Codec != nil {
		return &Writer{out: out, decoder: &fixedDecoder{codec: options.Codec}}
	}
	d := newLineDecoder(options)
	return &Writer{out: out, decoder: d, onClose: func() {
		if err := d.project.brokenRules; err != nil && options.Warn != nil {
			options.Warn(err)
		}
	}}
}

func (w *Writer) Write(input []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	const mostAtOnce = 64 << 10 // so that memory does not follow the caller's buffer
	for done := 0; done < len(input); done += mostAtOnce {
		w.show(input[done:min(done+mostAtOnce, len(input))], flowing)
		if w.err != nil {
			return done, w.err
		}
	}
	if w.timing && len(w.text) == 0 {
		w.arrived = true
	} else if w.decoder.waiting() {
		w.startTimer()
	}
	return len(input), nil
}

func (w *Writer) startTimer() {
	w.timing, w.arrived = true, false
	if w.timer == nil {
		w.timer = time.AfterFunc(pauseTime, w.onTimer)
	} else {
		w.timer.Reset(pauseTime)
	}
}

func (w *Writer) onTimer() {
	// A busy lock means that input is flowing, and is held up by whoever reads the output.
	late := !w.mu.TryLock()
	if late {
		w.mu.Lock()
	}
	defer w.mu.Unlock()
	switch {
	case w.err != nil:
	case late:
		w.startTimer()
	case w.arrived:
		w.show(nil, trickling)
		w.startTimer()
	default:
		w.show(nil, paused)
		w.timing = false
	}
}

func (w *Writer) show(input []byte, state flow) {
	if w.err != nil {
		return
	}
	w.text = w.decoder.decode(w.text[:0], input, state)
	if len(w.text) > 0 {
		_, w.err = w.out.Write(w.text)
	}
}

// Close writes what is left. It does not close the destination.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
	}
	w.show(nil, ended)
	if w.err != nil {
		return w.err
	}
	w.err = io.ErrClosedPipe
	if w.onClose != nil {
		w.onClose()
	}
	return nil
}
