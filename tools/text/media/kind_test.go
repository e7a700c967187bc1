package media

import (
	"strings"
	"testing"
)

func TestDetect(t *testing.T) {
	pdf := string(buildPDF(helloPage))
	for _, c := range []struct {
		path, head string
		want       Kind
	}{
		{"a.txt", string(encoded(t, "png", noise(40, 40))), Image},
		{"a", string(encoded(t, "jpeg", noise(40, 40))), Image},
		{"a.ipynb", string(encoded(t, "gif", noise(40, 40))), Image},
		{"a.bin", tinyWebP, Image},
		{"a.dat", pdf, PDF},
		{"A.PDF", "HTTP/1.1 200 OK\r\n\r\n" + pdf, PDF},
		{"a.pdf", "%PDF-1.4\ncut short", PDF},
		{"A.IPYNB", "{}", Notebook},
		{"new.ipynb", "", Notebook},

		{"a.png", "version https://git-lfs.github.com/spec/v1\n", None},
		{"a.pdf", "plain text", None},
		{"a.txt", "", None},
		{"a.txt", "GIF89a is the signature of a GIF.\r\n", None},
		{"a.txt", "GIF89a\r\n\x1a\x00\x00\x00", None},
		{"a.txt", "RIFF....WEBPVP8 opens a WebP file\n", None},
		{"a.txt", "\xff\xd8\xff\xe0\xe1\xe2 in Windows-1251\n", None},
		{"a.txt", "%PDF-1.7 is how a PDF begins.\n", None},
		{"a.txt", "%PDF-1.7\nis how a PDF begins.\n", None},
		{"a.c", "/* writes */ puts(\"%PDF-1.4\");\n", None},
		{"a.md", "Example:\n" + pdf, None},
		{"a.pdf", strings.Repeat(" ", 1024) + pdf, None},
	} {
		if got := Detect(c.path, []byte(c.head[:min(len(c.head), 1100)])); got != c.want {
			t.Errorf("%s holding %.30q is %v, want %v", c.path, c.head, got, c.want)
		}
	}
}
