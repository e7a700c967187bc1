package patch

import (
	"encoding/base64"
	"fmt"
	"io"
	"mime/quotedprintable"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

var (
	// encodedHeaders matches from a transfer encoding to the empty line after its headers.
	encodedHeaders = lazy.Regexp(`(?im)^Content-Transfer-Encoding: *(quoted-printable|base64) *\r?\n(?:[^\r\n]+\r?\n)*\r?\n`)
	// bodyEnd matches the start of the next mail in a mailbox, or the boundary before the next part.
	bodyEnd  = lazy.Regexp(`(?m)^From \S+ +\w{3} \w{3} +\d+ \d\d:\d\d`)
	boundary = lazy.Regexp(`(?i)\bboundary="?([^"\r\n;]+)`)
)

// decodeMail undoes the transfer encodings of a mail or mailbox. Git sends a patch for CRLF files so.
func decodeMail(data string) (string, error) {
	var decoded strings.Builder
	for strings.Contains(data, "\nContent-Transfer-Encoding:") || strings.Contains(data, "\nContent-transfer-encoding:") {
		found := encodedHeaders().FindStringSubmatchIndex(data)
		if found == nil {
			break
		}
		encoding, rest := strings.ToLower(data[found[2]:found[3]]), data[found[1]:]
		decoded.WriteString(data[:found[1]])
		body := rest
		if end := bodyEnd().FindStringIndex(body); end != nil {
			body = body[:end[0]]
		}
		for _, part := range boundary().FindAllStringSubmatch(decoded.String()[max(decoded.Len()-64<<10, 0):], -1) {
			body, _, _ = strings.Cut(body, "--"+part[1])
		}
		var source io.Reader = quotedprintable.NewReader(strings.NewReader(body))
		if encoding == "base64" {
			source = base64.NewDecoder(base64.StdEncoding, strings.NewReader(body))
		}
		if _, err := io.Copy(&decoded, source); err != nil {
			return "", fmt.Errorf("The mail is not valid %s (%w). Save the patch from it as a file of its own.", encoding, err)
		}
		data = rest[len(body):]
		if strings.HasPrefix(data, "--") {
			decoded.WriteString("\nEOF\n") // or the boundary would pass for a removed line
		}
	}
	return decoded.String() + data, nil
}
