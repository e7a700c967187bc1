package repair

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
)

// fromText encodes a line of UTF-8, after taking back any misreading.
func (j *job) fromText(text string, s *source) (string, Reason) {
	if s.mishap.respell != nil {
		text = s.mishap.respell.Replace(text)
	}
	actual := j.own
	if s.version != nil {
		actual = lineCodec(s.format.Codec)
	} else if j.now.report.Misread != nil {
		actual = j.now.report.Misread
	}
	readAs := s.mishap.readAs
	if readAs == nil || readAs == actual || !s.wholeFile {
		return j.encode(j.decodedOnce(text))
	}
	// What has been typed since may stand beside the misread text.
	var out strings.Builder
	for text != "" {
		var raw []byte
		end := 0
		for _, r := range text {
			code, ok := bytesRead(r, readAs)
			if !ok {
				break
			}
			raw, end = append(raw, code...), end+utf8.RuneLen(r)
		}
		if end == 0 {
			_, end = utf8.DecodeRuneInString(text)
		}
		stretch := text[:end]
		if raw != nil && actual.FirstInvalid(raw) < 0 && (s.hasAllOf(stretch) || !j.wasTyped(stretch, raw, readAs, actual)) {
			if stretch = string(raw); actual != j.own {
				stretch = reader(actual)(stretch)
			}
		} else if encoded, reason := j.encode(damage.DecodeTwice(stretch)); reason == "" && (raw == nil || !hasC1Controls(stretch)) {
			stretch = encoded
		} else {
			return "", Unmappable
		}
		out.WriteString(stretch)
		text = text[end:]
	}
	return out.String(), ""
}

// decodedOnce takes back double encoding. In a file with no other sign of that, Ã© is a specimen.
func (j *job) decodedOnce(text string) string {
	if j.garbled == 0 {
		return text
	}
	return damage.DecodeTwice(text)
}

func bytesRead(r rune, readAs *codec.Codec) ([]byte, bool) {
	if readAs == windows1252 || readAs == latin1 {
		return damage.Latin1Bytes(string(r))
	}
	if forms := readAs.Forms(r); forms != nil {
		return forms[0], true
	}
	return nil, false
}

// hasC1Controls reports the control characters that only a misreading gives.
func hasC1Controls(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return 0x80 <= r && r < 0xA0 })
}

// hasAllOf reports whether the mishap made each character of some text out of the old version.
func (s *source) hasAllOf(text string) bool {
	if s.characters == nil {
		s.characters = map[rune]bool{}
		for _, mangled := range s.mangled {
			for _, r := range mangled {
				s.characters[r] = true
			}
		}
	}
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && !s.characters[r] })
}

// wasTyped reports whether text that could be a misreading makes more sense as it stands.
func (j *job) wasTyped(text string, raw []byte, readAs, actual *codec.Codec) bool {
	if _, err := j.own.Encode(text); err != nil || !actual.Legacy() {
		return false
	}
	for _, reading := range sniff.Weigh(raw).Readings(sniff.Votes{readAs: 100, actual: 100}) {
		if slices.Contains(reading.Codecs, actual) || slices.Contains(reading.Codecs, readAs) {
			return !slices.Contains(reading.Codecs, actual)
		}
	}
	return false
}
