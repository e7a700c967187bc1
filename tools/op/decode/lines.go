package decode

import (
	"bytes"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const (
	maxLine  = 32 << 10 // a longer line is decoded in pieces
	lookback = 2 << 10  // how much of the output before a line can say whose it is
)

// A lineDecoder decodes each line by its file's rule, or by the best fit.
type lineDecoder struct {
	chooser
	diff diffState

	wide       *codec.Codec // set within a stretch of UTF-16
	wideIsSure bool         // the next bytes start the stretch, or go on with one of its lines

	buffer []byte // up to lookback bytes that are done with, then the unfinished line
	start  int    // of that line
	shown  int    // how much of it a pause has let out

	continued *origin // set if the line is the rest of one over maxLine
}

func newLineDecoder(options Options) *lineDecoder {
	return &lineDecoder{chooser: chooser{project: &project{dir: options.Dir, command: options.Command}}}
}

func (d *lineDecoder) waiting() bool { return d.start+d.shown < len(d.buffer) }

func (d *lineDecoder) decode(dst, input []byte, state flow) []byte {
	if done := d.start - lookback; done > 0 {
		d.buffer, d.start = d.buffer[:copy(d.buffer, d.buffer[done:])], lookback
	}
	d.buffer = append(d.buffer, input...)
	for more := true; more && d.start < len(d.buffer); {
		if d.wide != nil {
			dst, more = d.appendWideLine(dst, state)
		} else {
			dst, more = d.appendLine(d.appendPlainLines(dst), state)
		}
	}
	return dst
}

// slowPathBytes marks the bytes without which a line is ASCII and starts no diff.
var slowPathBytes = func() (marks [256]bool) {
	for b := range marks {
		marks[b] = b >= 0x80 || b == 0 || b == escape || b == '+' || b == '@'
	}
	return marks
}()

// appendPlainLines is the fast path: it copies the lines that neither need nor give any context.
func (d *lineDecoder) appendPlainLines(dst []byte) []byte {
	if d.shown > 0 || d.continued != nil || d.diff.inHunk() {
		return dst
	}
	rest := d.buffer[d.start:]
	for i, b := range rest {
		if slowPathBytes[b] {
			rest = rest[:i]
			break
		}
	}
	plain := rest[:bytes.LastIndexByte(rest, '\n')+1]
	d.start += len(plain)
	return append(dst, plain...)
}

// appendLine decodes the next line, or what the state of the input allows of it.
func (d *lineDecoder) appendLine(dst []byte, state flow) (_ []byte, more bool) {
	line := d.buffer[d.start:min(len(d.buffer), d.start+maxLine)]
	end := bytes.IndexByte(line, '\n') + 1
	if end > 0 {
		line = line[:end]
	}
	tooLong := end == 0 && len(line) == maxLine
	finished := end > 0 || tooLong || state == ended
	if len(line) == 0 || !finished && state == flowing {
		return dst, false
	}
	if d.continued == nil && d.enterWide(line) {
		return dst, true
	}

	diff, from := d.diff, d.continued // a line moves the diff on only once it is finished
	if from == nil {
		found := d.originOf(line, &diff)
		from = &found
	}
	end = len(line)
	if tooLong || !finished {
		end = d.shown + d.safeCut(line[d.shown:], from, state, tooLong)
	}
	body := min(max(from.textStart, d.shown), end)
	dst = d.appendText(dst, line[d.shown:body], &origin{file: from.file})
	dst = d.appendText(dst, line[body:end], from)
	if !finished {
		d.shown = end
		return dst, false
	}
	d.diff, d.start, d.shown, d.continued = diff, d.start+end, 0, nil
	if tooLong {
		d.continued = &origin{file: from.file, tie: from.tie}
	}
	return dst, true
}

// originOf finds the file that a line belongs to, and moves diff past the line.
func (d *lineDecoder) originOf(line []byte, diff *diffState) origin {
	before := d.buffer[max(d.start-lookback, 0):d.start]
	path, textStart := diff.step(line, before)
	if isPlain(line) && (path == "" || len(line) < maxLine) {
		return origin{}
	}
	if path != "" {
		return origin{file: d.project.diffFile(path), tie: inHunk, textStart: textStart, side: side{diff.hunks, line[max(textStart-1, 0)]}}
	}
	if found := d.located(line, before); found.file != nil || diff.newPath == "" {
		return found
	}
	return origin{file: d.project.diffFile(diff.newPath)} // a word diff, or one that was filtered
}

// safeCut returns how much of an unfinished line can be decoded without the rest.
func (d *lineDecoder) safeCut(text []byte, from *origin, state flow, tooLong bool) int {
	word := lastWord(text)
	if shift := unclosedShift(text); shift < len(text) && (shift > 0 || !tooLong) && d.project.stateful() != nil {
		return shift
	}
	switch {
	case isPlain(text[word:]):
		return len(text)
	case tooLong && word > 0, !tooLong && state == trickling:
		return word
	}
	return d.wholeCharacters(text, from)
}
