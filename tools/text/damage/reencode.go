package damage

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

// reencode returns text that no earlier version has in the encoding that it should be in, or why it cannot.
func (t *trial) reencode(raw string) (string, Reason) {
	own, known := t.now.own(), t.widespread && t.readAs != nil
	switch {
	case codec.IsASCII(raw):
		return raw, ""
	case isLost(raw):
		return "", Lost
	case known && t.misreads(t.old) && isValid(raw, t.savedAs):
		return t.unread(decode(raw, t.savedAs))
	case known && t.readAs == codec.UTF8() && t.old.Legacy():
		// Of text that was read as UTF-8, only the scraps that were UTF-8 by chance have come through.
		if utf8.ValidString(raw) && !sniff.ReadsBetterAsUTF8([]byte(raw), t.old) {
			return "", Lost
		}
	case known && t.savedAs != own && t.savedAs != ascii && isValid(raw, t.savedAs):
		return t.encode(decode(raw, t.savedAs))
	}
	held := heldAs(t.now.Format.Codec)
	switch {
	case utf8.ValidString(raw) && (held == codec.UTF8() || sniff.ReadsBetterAsUTF8([]byte(raw), own) || !own.Legacy()):
		return t.encode(raw)
	case held != own && isValid(raw, held):
		return t.encode(decode(raw, held))
	case own.Legacy():
		return t.reencodeWords(raw, own)
	}
	return t.reencodeWords(raw, t.foreign())
}

// isLost reports whether text has U+FFFD, or what that becomes when it is misread in turn.
func isLost(text string) bool {
	return strings.Contains(text, replacement) || strings.Contains(text, replacementsInGBK) || strings.Contains(text, "ï¿½")
}

// reencodeWords handles a line in the encoding c that may have words in UTF-8.
func (t *trial) reencodeWords(raw string, c *codec.Codec) (string, Reason) {
	if c == nil {
		return "", Unknown
	}
	var out strings.Builder
	done := 0
	for _, word := range append(utf8Words([]byte(raw), c), codec.Span{Start: len(raw), End: len(raw)}) {
		legacy := raw[done:word.Start]
		if !isValid(legacy, c) && !t.now.rule.KeepInvalid {
			return t.reencodeForeign(raw)
		}
		legacy, _ = transcode(legacy, c, t.now.own())
		text, reason := t.encode(raw[word.Start:word.End])
		if reason != "" {
			return "", reason
		}
		out.WriteString(legacy + text)
		done = word.End
	}
	return out.String(), ""
}

func (t *trial) reencodeForeign(raw string) (string, Reason) {
	if c := t.foreign(); c != nil && isValid(raw, c) {
		return t.encode(decode(raw, c))
	}
	return "", Unknown
}

// encode writes text in the file's encoding. In a file with garbled lines it first takes a misreading back.
func (t *trial) encode(text string) (string, Reason) {
	if t.garbled() {
		var whole bool
		text, whole = ungarble(text)
		if !whole || isLost(text) {
			return "", Lost
		}
	}
	text = t.inOurTable(text)
	if own := t.now.own(); own == shiftJIS || own == eucJP {
		text = reading{table: jisSymbols}.inOurTable(text)
	}
	data, err := t.now.own().Encode(text)
	if _, whole := t.now.Want.Codec.Encode(text); err != nil || whole != nil {
		return "", Unmappable
	}
	return string(data), ""
}

func (r reading) inOurTable(text string) string {
	for ours, theirs := range r.table {
		text = strings.ReplaceAll(text, string(theirs), string(ours))
	}
	return text
}

// unread takes the accident's misreading back. What has been typed since may stand beside the misread text.
func (t *trial) unread(text string) (string, Reason) {
	var out strings.Builder
	high := countHigh(text)
	for text = t.inOurTable(text); text != ""; {
		raw, end := bytesRead(text, t.readAs)
		if end == 0 {
			end = strings.IndexFunc(text+" ", func(r rune) bool { return codeIn(t.readAs, r) != "" })
		}
		// Text is typed in words. One character that the page lacks may as well be from another table of that page.
		isStray := raw == "" && utf8.RuneCountInString(text[:end]) == 1 && (high > end || !unicode.IsLetter(firstRune(text)))
		stretch, reason := "", Reason("")
		switch {
		case isStray, raw != "" && t.isBroken(text[:end], raw):
			reason = Lost
		case raw != "" && isValid(raw, t.old) && !t.wasTyped(text[:end], raw):
			stretch, reason = t.converted(raw)
		default:
			stretch, reason = t.encode(text[:end])
		}
		if reason != "" {
			return "", reason
		}
		out.WriteString(stretch)
		text = text[end:]
	}
	return out.String(), ""
}

// bytesRead returns the bytes that show in c as the start of a text, and the length of that start.
func bytesRead(text string, c *codec.Codec) (_ string, end int) {
	var raw []byte
	for _, char := range text {
		if b, ok := latin1Byte(char); ok && (c == windows1252 || c == latin1) {
			raw = append(raw, b)
		} else if code := codeIn(c, char); code != "" {
			raw = append(raw, code...)
		} else {
			break
		}
		end += utf8.RuneLen(char)
	}
	return string(raw), end
}

// isBroken reports whether text, which was read from raw, is a misreading that has lost bytes.
func (t *trial) isBroken(text, raw string) bool {
	mark := decode(t.mark, t.savedAs)
	hasMark := mark != "" && codec.IsMultibyte(t.readAs) && strings.Contains(text, mark) && !codec.IsASCII(text)
	if isValid(raw, t.old) {
		return hasMark && (mark != "?" || looksLost(text))
	}
	// Text that was typed has no control or private characters, and few of its bytes are UTF-8 by chance.
	isOdd := func(r rune) bool { return r >= utf8.RuneSelf && unicode.In(r, unicode.Cc, unicode.Co) }
	mostlyUTF8 := codec.IsMultibyte(t.readAs) && 3*countHigh(strings.ToValidUTF8(raw, "")) > 2*countHigh(raw)
	return hasMark || mostlyUTF8 || strings.ContainsFunc(text, isOdd)
}

// wasTyped reports whether text that could be a misreading makes more sense as it stands.
func (t *trial) wasTyped(text, raw string) bool {
	if _, err := t.now.own().Encode(text); err != nil || !t.old.Legacy() || codec.IsASCII(text) {
		return false
	}
	costs := sniff.Costs([]byte(raw), []*codec.Codec{t.readAs, t.old})
	return costs[0] < costs[1]
}
