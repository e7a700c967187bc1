package repair

import (
	"bytes"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/tools/project/past"
)

// A source is an earlier version, together with the mishap that best explains what became of it.
type source struct {
	*version
	data      []byte
	mishap    mishap
	mangled   map[string]string // for each line that has vanished, what the mishap makes of it
	explained int               // how many lines of the file are among those
	aligned   *alignment
	// wholeFile is set if the mishap befell most of the file, and so says how new lines were written too.
	wholeFile bool
	// endingWhenDamaged is the line ending of the next version. If the file has another now, someone chose that.
	endingWhenDamaged string

	characters map[rune]bool // of the mangled lines, once they are needed

	// By the index of a line now.
	restored  map[int]string
	ambiguous map[int]bool
	// weaklyMatched lines have a ? that agrees a little with some lost text. That matters only if the file is damaged.
	weaklyMatched map[int]bool
}

// restoreFromHistory goes back through the versions for as long as they have the same damage as the file.
func (j *job) restoreFromHistory() {
	var open []int
	lookDamaged := map[int]bool{}
	for i, l := range j.now.lines {
		if isSuspect(l.text) {
			open, lookDamaged[i] = append(open, i), l.damage != "" || looksLost(l.text)
		}
	}
	counts := j.now.counts()
	newer, seen, lastWasSound := j.Data, 0, false
	deep := j.Named || j.now.damaged() || j.now.format.Codec != j.format.Codec || hasLostMarks(j.now)
	for earlier := range j.History(deep) {
		if j.tracked = true; len(open) == 0 {
			return
		}
		// Further back, only lines that look damaged are worth following, to the version that first lacks one.
		if seen++; seen > past.ShallowVersions && lastWasSound && !j.Named {
			followed := slices.DeleteFunc(slices.Clone(open), func(i int) bool { return !lookDamaged[i] })
			if len(followed) == 0 {
				return
			}
			if !slices.ContainsFunc(followed, func(i int) bool { return !bytes.Contains(earlier.Data, []byte(j.now.lines[i].text)) }) {
				newer = earlier.Data
				continue
			}
		}
		old := j.now
		if !bytes.Equal(earlier.Data, j.Data) {
			old = j.parse(earlier.Data, j.format.Codec)
		}
		oldCounts := old.counts()
		for _, i := range open {
			j.committed[i] = j.committed[i] || earlier.Committed && oldCounts[j.now.lines[i].text] > 0
		}
		if old.format.Codec == nil {
			continue
		}
		changed := slices.DeleteFunc(slices.Clone(open), func(i int) bool { return counts[j.now.lines[i].text] <= oldCounts[j.now.lines[i].text] })
		if s := j.explain(old, oldCounts, counts, changed); s != nil {
			s.data = earlier.Data
			s.endingWhenDamaged, _ = j.parse(newer, j.format.Codec).ending()
			j.adopt(s, earlier.Name, changed)
			for i, text := range s.restored { // so that older versions are compared with what is left to do
				counts[j.now.lines[i].text]--
				counts[text]++
			}
		}
		newer, lastWasSound = earlier.Data, !old.damaged() && old.format.Codec == j.format.Codec
		open = j.stillOpen(open, old, oldCounts)
	}
}

// adopt takes a source's verdict on each changed line.
func (j *job) adopt(s *source, name string, changed []int) {
	for _, i := range changed {
		text := j.now.lines[i].text
		switch restored, ok := s.restored[i]; {
		case ok:
			j.fixed[i], j.from = restored, name
			delete(j.left, i)
		case s.ambiguous[i] && losses(text) > 0:
			j.left[i] = Ambiguous
		case !s.wholeFile: // so nothing says that its question marks are damage
		case s.weaklyMatched[i] && !looksLost(text) && !isLost(text):
			j.left[i] = Ambiguous
		case s.weaklyMatched[i] || looksLost(text) && s.leavesQuestionMarks():
			j.left[i] = Lost
		}
	}
	if s.wholeFile {
		clear(j.settled) // the versions since only seemed sound
	}
	if j.source == nil || s.wholeFile && !j.source.wholeFile {
		if j.source = s; s.wholeFile && s.format.Codec == j.format.Codec {
			j.format.BOM = s.format.BOM
		}
	}
}

// stillOpen keeps the lines whose damage, if any, may be older than a version. For the others it is the last
// sound one, and what an older one has in their place was changed on purpose.
func (j *job) stillOpen(open []int, old *version, oldCounts map[string]int) []int {
	sound := !old.damaged() && old.format.Codec == j.format.Codec
	var words map[string]bool
	return slices.DeleteFunc(open, func(i int) bool {
		text := j.now.lines[i].text
		if _, done := j.fixed[i]; done {
			return true
		}
		if oldCounts[text] > 0 || !sound {
			j.settled[i] = j.settled[i] || sound
			return false
		}
		if words == nil {
			words = map[string]bool{}
			for _, l := range old.lines {
				for _, word := range suspectWords(l.text) {
					words[word] = true
				}
			}
		}
		return j.left[i] == Ambiguous || !slices.ContainsFunc(suspectWords(text), func(word string) bool { return words[word] })
	})
}
