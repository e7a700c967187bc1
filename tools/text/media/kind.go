// Package media turns files that are not plain text into what a model can take in: text and pictures.
//
// Detect names a file's Kind. FitImage makes an image small enough to send. A Renderer opens a PDF as a
// Document, whose pages each give text and a Picture. ParseNotebook gives a notebook's cells and outputs.
// All of them work on bytes; what to show within a result's budget is the caller's business.
package media

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"regexp"
	"strings"
)

// MaxFileBytes is the size of the largest image, PDF or notebook that is opened.
const MaxFileBytes = 256 << 20

// Kind says how a file is shown.
type Kind int

// The kinds of file. None is text, or a binary format that cannot be shown.
const (
	None Kind = iota
	Image
	PDF
	Notebook
)

// String names the kind with its article, to follow "is" in a message.
func (k Kind) String() string {
	return [...]string{None: "an ordinary file", Image: "an image", PDF: "a PDF", Notebook: "a Jupyter notebook"}[k]
}

// Detect knows images and PDFs by their content and notebooks by their extension.
// head is the file's first 1 KiB or more.
func Detect(path string, head []byte) Kind {
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case isImage(head):
		return Image
	case isPDF(head, extension == ".pdf"):
		return PDF
	case extension == ".ipynb":
		return Notebook
	}
	return None
}

func isImage(head []byte) bool {
	return bytes.HasPrefix(head, []byte("\x89PNG\r\n\x1a\n")) || isJPEG(head) || isGIF(head) || isWebP(head)
}

// isJPEG also wants a NUL, which every JPEG's headers hold: FF D8 FF alone spells "яШя" in Windows-1251.
func isJPEG(head []byte) bool {
	return len(head) > 4 && bytes.HasPrefix(head, []byte("\xff\xd8\xff")) && head[3] >= 0xc0 &&
		(bytes.IndexByte(head, 0) >= 0 || head[3]&0xf0 == 0xe0 && head[4] < '\t')
}

// isGIF looks past the signature, which is ordinary text, for a byte that text does not hold.
// One follows within 1 KiB in any GIF: the colour table is at most 768 bytes and each block ends in NUL.
func isGIF(head []byte) bool {
	if !bytes.HasPrefix(head, []byte("GIF87a")) && !bytes.HasPrefix(head, []byte("GIF89a")) {
		return false
	}
	return bytes.IndexByte(bytes.TrimRight(head, "\x00"), 0) >= 0
}

// isWebP checks the length of the first chunk as well, as the rest of the signature is letters.
func isWebP(head []byte) bool {
	return len(head) >= 20 && string(head[:4]) == "RIFF" && string(head[8:15]) == "WEBPVP8" &&
		binary.LittleEndian.Uint32(head[16:]) < ' '<<24
}

// isPDF trusts the header anywhere in the first 1 KiB of a file named .pdf, as viewers do.
// Under another name the file must open with it, and go on as a PDF does: comments, then an object.
func isPDF(head []byte, namedPDF bool) bool {
	head = head[:min(len(head), 1024)]
	if namedPDF {
		return bytes.Contains(head, []byte("%PDF-"))
	}
	return bytes.HasPrefix(head, []byte("%PDF-")) &&
		regexp.MustCompile(`^%PDF-\d\.\d(\s|%[^\r\n]*[\r\n])*\d+\s+\d+\s+obj`).Match(head)
}
