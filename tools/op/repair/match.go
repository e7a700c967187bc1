package repair

import (
	"cmp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// match gives the changed lines their old text: by position, as lines that were moved or copied, or piece by piece.
func (j *job) match(s *source, changed []int) {
	keys := func(v *version, fixed map[int]string) (keys []string) {
		for i, l := range v.lines {
			text := cmp.Or(fixed[i], l.text)
			keys = append(keys, cmp.Or(s.mangled[text], text))
		}
		return keys
	}
	a := align(keys(s.version, nil), keys(j.now, j.fixed))
	s.aligned, s.restored, s.ambiguous, s.weaklyMatched = a, map[int]string{}, map[int]bool{}, map[int]bool{}
	byKey, unpaired := positions(a.old, span{0, len(a.old)}), map[string]int{}
	for i, old := range a.pair {
		if old < 0 {
			unpaired[a.now[i]]++
		}
	}
	var edited []int
	found := map[string]int{} // for a key without a place, the old line with its text, or -1
	for _, i := range changed {
		key, old := a.now[i], a.pair[i]
		if old < 0 && byKey[key] == nil {
			edited = append(edited, i)
			continue
		}
		if _, known := found[key]; old < 0 && !known {
			found[key] = s.onlyText(byKey[key], unpaired[key])
		}
		if old < 0 {
			old = found[key]
		}
		if old < 0 {
			if losses(key) > 0 && slices.ContainsFunc(byKey[key], func(old int) bool { return s.lines[old].text != key }) {
				s.ambiguous[i] = true
			}
		} else if text, ok := j.inTargetEncoding(s, s.lines[old].text); ok && s.lines[old].text != j.now.lines[i].text {
			s.restored[i] = text
		}
	}
	j.matchEdited(s, edited, unpaired)
}

// onlyText returns one of the old lines with a key if it is the only text that count unpaired lines can have had, or else -1.
func (s *source) onlyText(withKey []int, count int) int {
	free := slices.DeleteFunc(slices.Clone(withKey), func(i int) bool { return s.aligned.taken[i] })
	if len(free) < count {
		// There are more such lines than there were. One is a copy, or new text that was lost in the same way.
		if free = withKey; !isDistinctive(s.aligned.old[free[0]], s.lines[free[0]].text) {
			return -1
		}
	}
	if slices.ContainsFunc(free, func(i int) bool { return s.lines[i].text != s.lines[free[0]].text }) {
		return -1
	}
	return free[0]
}

// inTargetEncoding returns old bytes as they must be written now, since the file may have been converted after that version.
func (j *job) inTargetEncoding(s *source, old string) (text string, ok bool) {
	c := lineCodec(s.format.Codec)
	if c == j.own {
		return old, true
	}
	data, err := j.own.Encode(reader(c)(old))
	return string(data), err == nil && c.FirstInvalid([]byte(old)) < 0
}

func (s *source) leavesQuestionMarks() bool {
	for old, mangled := range s.mangled {
		if strings.Count(mangled, "?") > strings.Count(old, "?") {
			return true
		}
	}
	return false
}

// isConvincing rules out the few ? that someone typed on purpose: for a ？ or ¿, or for one symbol among others that remain.
func (j *job) isConvincing(s *source) bool {
	// One line that matches a coarse mishap is chance, if other text has survived and the bytes show no damage.
	if s.mishap.coarse && len(s.restored)+len(s.ambiguous) == 1 && !j.now.ascii && !j.now.damaged() {
		return false
	}
	marks := 0
	for i, text := range s.restored {
		now, old := j.now.lines[i].text, reader(j.own)(text)
		gained := strings.Count(now, "?") - strings.Count(old, "?")
		if gained <= 0 {
			return true
		}
		gained -= strings.Count(old, "？") + strings.Count(old, "¿")
		if marks += gained; gained > 0 && (j.now.ascii || touchesLetter(now)) {
			return true
		}
	}
	for i := range s.ambiguous {
		if losses(j.now.lines[i].text) > 1 || j.now.ascii || j.now.damaged() {
			return true
		}
	}
	// If every line that it befell was edited too, the file's own bytes have to show it.
	m, now := s.mishap, j.now
	converted := now.format.Codec != j.format.Codec && !now.damaged() && m.readAs == j.own && m.writtenAs == lineCodec(now.format.Codec)
	misread := now.report.Misread != nil && m.readAs == windows1252
	return marks > 1 || converted || misread
}

func touchesLetter(text string) bool {
	for i := range len(text) {
		if text[i] == '?' && (i > 0 && codec.IsLetter(text[i-1]) || i+1 < len(text) && codec.IsLetter(text[i+1])) {
			return true
		}
	}
	return false
}
