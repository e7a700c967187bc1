package decode

import (
	"bytes"
	"io"
	"os"
	"syscall"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const (
	maxContent   = 2 << 20 // bytes of a file that are consulted
	maxConsulted = 3       // files among those that a command names
)

// content is the start of a file on disk, which tells whether some output is that file's own bytes.
// If not, a program has converted them, or they are from another time or place. Nothing of it is printed.
type content struct {
	file   *ruledPath
	data   []byte
	isUTF8 bool
	last   int // where text was last found; output tends to follow the file
}

func (c *content) of(f *ruledPath) *content {
	if c.file == f {
		return c
	}
	buffer := bytes.NewBuffer(c.data[:0])
	if f.exists {
		if opened, err := os.OpenFile(f.real, os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil {
			_, _ = buffer.ReadFrom(io.LimitReader(opened, maxContent)) // what cannot be read settles nothing
			opened.Close()
		}
	}
	data := buffer.Bytes()
	*c = content{file: f, data: data, isUTF8: utf8.Valid(data[:wholeIn(codec.UTF8(), data)])}
	return c
}

// holdsAsLegacy reports whether the file has these bytes, and is not UTF-8 whatever its rule says.
func (c *content) holdsAsLegacy(text []byte) bool {
	if c.isUTF8 {
		return false
	}
	if at := bytes.Index(c.data[c.last:], text); at >= 0 {
		c.last += at
		return true
	}
	at := bytes.Index(c.data[:min(len(c.data), c.last+len(text))], text)
	c.last = max(at, 0)
	return at >= 0
}

// storedAs returns the encoding that a file on disk gives a line of its own, or nil if it does not settle that.
func (c *chooser) storedAs(text []byte, f *ruledPath, sound bool) *codec.Codec {
	switch {
	case sound && codec.DetectBOM(c.owner.of(f).data) == codec.UTF8():
		return codec.UTF8()
	case c.owner.of(f).holdsAsLegacy(bytes.TrimRight(withoutColours(text), "\r\n")):
		return f.codec
	}
	return nil
}

// quotedFrom returns the rule of a file that the command names and that holds the text, or nil.
// That covers cat, sed and git blame, which print no path.
func (c *chooser) quotedFrom(text []byte) *codec.Codec {
	for i, f := range c.project.named[:min(len(c.project.named), maxConsulted)] {
		if isCodepage(f.codec) && fits(f.codec, text) && c.named[i].of(f).holdsAsLegacy(longestWord(text)) {
			return f.codec
		}
	}
	return nil
}

// longestWord returns the longest part of text that is not ASCII.
func longestWord(text []byte) (longest []byte) {
	for len(text) > 0 {
		end := partLength(text, false)
		if end > len(longest) && !codec.IsASCII(text[:end]) {
			longest = text[:end]
		}
		text = text[end:]
	}
	return longest
}
