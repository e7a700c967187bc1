package repair

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
)

// reencodeTheRest handles the lines that no earlier version has.
func (j *job) reencodeTheRest() {
	s := j.source
	if s == nil {
		s = &source{}
	}
	if c := j.now.report.Misread; s.mishap.readAs == nil && c != nil {
		s = &source{mishap: mishap{readAs: windows1252, writtenAs: codec.UTF8()}, wholeFile: true}
	}
	if s.mishap.writtenAs == nil || !s.mishap.writtenAs.Legacy() {
		j.foreign, _ = j.guess(j.undecodable())
	} else {
		j.foreign = s.mishap.writtenAs
	}
	nonASCII := 0
	for _, l := range j.now.lines {
		if !codec.IsASCII(l.text) {
			nonASCII++
		}
	}
	widespread := j.now.format.Codec != j.format.Codec || s.wholeFile
	// Under an exact rule that opens the file, committed lines are taken as meant.
	trustsCommitted := j.Rule.Exact && !j.Named && !widespread && (j.Rule.KeepInvalid || j.own.FirstInvalid(j.Data) < 0)
	for i, l := range j.now.lines {
		if _, done := j.fixed[i]; done || codec.IsASCII(l.text) || j.left[i] != "" || !j.mayBeDamaged(i, widespread || 2*j.garbled > nonASCII) {
			continue
		}
		if trustsCommitted && (j.committed[i] || !j.tracked) {
			j.takenAsMeant = j.takenAsMeant || l.damage != ""
			continue
		}
		if text, reason := j.reencode(l.text, s); reason != "" {
			j.left[i] = reason
		} else if text != l.text {
			j.fixed[i] = j.withOldCodes(i, text)
		}
	}
}

// mayBeDamaged reports whether there is cause to think that a line is damaged.
func (j *job) mayBeDamaged(i int, widespread bool) bool {
	l := j.now.lines[i]
	switch {
	case l.damage != "":
		return true
	case j.settled[i]:
		return false
	case widespread || j.own.FirstInvalid([]byte(l.text)) >= 0 && !j.Rule.KeepInvalid:
		return true
	}
	// On a line that is new since the last commit, UTF-8 needs less evidence than the classifier asks for.
	return j.own.Legacy() && j.tracked && !j.committed[i] && isPlainUTF8(l.text, j.own)
}

func isPlainUTF8(text string, own *codec.Codec) bool {
	_, size := own.DecodeRune([]byte(text[strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }):]))
	return size == 1 && damage.IsAddedUTF8([]byte(text), own)
}

// reencode returns text that has lost nothing in the encoding that it should be in, or why it cannot.
func (j *job) reencode(raw string, s *source) (string, Reason) {
	data := []byte(raw)
	fitsOwn := j.own.FirstInvalid(data) < 0
	switch {
	case codec.IsASCII(raw):
		return raw, ""
	case strings.Contains(raw, replacement):
		return "", Lost
	case utf8.ValidString(raw) && (!j.own.Legacy() || j.isAllUTF8(s) || sniff.ReadsBetterAsUTF8(data, j.own)):
		if strings.Contains(raw, "锟斤拷") || strings.Contains(raw, "ï¿½") {
			return "", Lost
		}
		return j.fromText(raw, s)
	case j.foreign != nil && (!fitsOwn || j.now.format.Codec == j.foreign) && j.foreign.FirstInvalid(data) < 0 && damage.UTF8Words(data, j.foreign) == nil:
		return j.encode(reader(j.foreign)(raw))
	case j.own.Legacy():
		return j.reencodeWords(raw, j.own)
	case j.now.report.Foreign != nil && slices.Contains(j.Encodings, j.now.report.Foreign):
		return j.reencodeWords(raw, j.now.report.Foreign)
	}
	return "", Unknown
}

func (j *job) isAllUTF8(s *source) bool {
	if s.version != nil && s.mishap.readAs == nil {
		return false // the bytes that were UTF-8 by chance have come through
	}
	return j.now.format.Codec == codec.UTF8() || j.now.format.BOM || s.wholeFile && s.mishap.writtenAs == codec.UTF8()
}

// reencodeWords handles a line in the encoding c that has words in UTF-8.
func (j *job) reencodeWords(raw string, c *codec.Codec) (string, Reason) {
	var out strings.Builder
	done := 0
	for _, word := range append(damage.UTF8Words([]byte(raw), c), codec.Span{Start: len(raw), End: len(raw)}) {
		legacy := raw[done:word.Start]
		if c.FirstInvalid([]byte(legacy)) >= 0 && !j.Rule.KeepInvalid {
			return "", Unknown
		}
		if c != j.own {
			legacy = reader(c)(legacy)
		}
		text, reason := j.encode(j.decodedOnce(raw[word.Start:word.End]))
		if reason != "" {
			return "", reason
		}
		out.WriteString(legacy + text)
		done = word.End
	}
	return out.String(), ""
}

func (j *job) encode(text string) (string, Reason) {
	data, err := j.own.Encode(text)
	if _, whole := j.format.Codec.Encode(text); err != nil || whole != nil {
		return "", Unmappable
	}
	return string(data), ""
}

// withOldCodes gives an edited line the duplicate codes that it had, by making the edit again on the old line most like it.
func (j *job) withOldCodes(i int, text string) string {
	s := j.source
	if s == nil || s.format.Codec != j.own || !j.own.Legacy() {
		return text
	}
	decoded, gap := reader(j.own)(text), s.aligned.gap[i]
	best, most := "", 0
	for old := gap.start; old < min(gap.end, gap.start+maxCandidates); old++ {
		if candidate := s.lines[old].text; !s.aligned.taken[old] && !codec.IsASCII(candidate) {
			other := reader(j.own)(candidate)
			if shared := 1 + sharedStart(decoded, other) + sharedEnd(decoded, other); shared > most {
				best, most = candidate, shared
			}
		}
	}
	if old, err := codec.Open([]byte(best), codec.Format{Codec: j.own}); err == nil && best != "" && j.own.FirstInvalid([]byte(text)) < 0 {
		if edited, err := old.Rewrite(decoded, codec.Style{}); err == nil {
			return string(edited.Bytes())
		}
	}
	return text
}
