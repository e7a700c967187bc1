package repair

import (
	"slices"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// explain finds the mishap that turns lines which have vanished from a version into those that have changed.
func (j *job) explain(old *version, oldCounts, counts map[string]int, changed []int) (best *source) {
	vanished, nonASCII := map[string]bool{}, 0
	for _, l := range old.lines {
		if !codec.IsASCII(l.text) {
			nonASCII++
		}
		if l.damage == "" && counts[l.text] < oldCounts[l.text] {
			vanished[l.text] = true
		}
	}
	if len(changed) == 0 || len(vanished) == 0 || nonASCII == 0 {
		return nil
	}
	texts, words := map[string]int{}, map[string]bool{}
	for _, i := range changed {
		texts[j.now.lines[i].text]++
		for _, word := range suspectWords(j.now.lines[i].text) {
			words[word] = true
		}
	}
	var leaders []*source
	most := 0
	for _, m := range shortlist(mishaps(lineCodec(old.format.Codec), j.savedAs()), old, vanished, texts) {
		s, used := &source{version: old, mishap: m, mangled: map[string]string{}}, map[string]int{}
		for text := range vanished {
			if mangled := m.apply(text); mangled != text && j.isDamage(s, text, mangled) {
				n := min(oldCounts[text], texts[mangled]-used[mangled])
				s.mangled[text], used[mangled], s.explained = mangled, used[mangled]+n, s.explained+n
			}
		}
		if s.explained > most {
			most, leaders = s.explained, nil
		}
		if s.explained == most && (most > 0 || s.mayShowIn(words)) {
			leaders = append(leaders, s)
		}
	}
	if best = j.agree(leaders, changed); best != nil {
		best.wholeFile = 2*len(best.mangled) > len(affectedLines(old, best.mishap))
	}
	return best
}

// shortlist spares a large file most of the mishaps, by trying them on a sample of its lines.
func shortlist(all []mishap, old *version, vanished map[string]bool, texts map[string]int) []mishap {
	const sampleSize = 300
	var sample []string
	for i := 0; i < len(old.lines) && len(sample) < sampleSize; i++ {
		if text := old.lines[i].text; vanished[text] && !codec.IsASCII(text) {
			sample = append(sample, text)
		}
	}
	if len(sample) < sampleSize {
		return all
	}
	var best []mishap
	most := 0
	for _, m := range all {
		hits := 0
		for _, text := range sample {
			hits += min(texts[m.apply(text)], 1)
		}
		if hits > most {
			best, most = nil, hits
		}
		if hits == most {
			best = append(best, m)
		}
	}
	return best
}

// agree takes the first of the mishaps that account for the most lines. A line on which they differ is ambiguous.
func (j *job) agree(leaders []*source, changed []int) (best *source) {
	accounted := func(s *source) int { return len(s.restored) + len(s.ambiguous) }
	for _, s := range leaders {
		switch j.match(s, changed); {
		case !j.isConvincing(s):
		case best == nil || accounted(s) > accounted(best):
			best = s
		case accounted(s) == accounted(best):
			for i, text := range best.restored {
				if other, ok := s.restored[i]; ok && other != text || s.ambiguous[i] {
					delete(best.restored, i)
					best.ambiguous[i] = true
				}
			}
		}
	}
	return best
}

// affectedLines returns the different lines of a version that a mishap would change.
func affectedLines(old *version, m mishap) map[string]bool {
	texts := map[string]bool{}
	for _, l := range old.lines {
		if !texts[l.text] && m.apply(l.text) != l.text {
			texts[l.text] = true
		}
	}
	return texts
}

// isDamage tells a mishap from a conversion or a correction that someone meant: those lose nothing, and lead to the rule's encoding.
func (j *job) isDamage(s *source, old, mangled string) bool {
	if losses(mangled) > losses(old) {
		return true
	}
	if convertedSince := s.format.Codec != j.format.Codec && j.now.format.Codec == j.format.Codec; convertedSince {
		return j.now.damaged() && s.mishap.readAs != s.format.Codec
	}
	if s.mishap.readAs == nil {
		return j.now.damaged()
	}
	return lineCodec(s.format.Codec) == j.own
}

// savedAs lists the legacy encodings that lines which do not decode may be in.
func (j *job) savedAs() []*codec.Codec {
	_, possible := j.guess(j.undecodable())
	return possible
}

func (j *job) undecodable() (data []byte) {
	for _, l := range j.now.lines {
		if !utf8.ValidString(l.text) && j.own.FirstInvalid([]byte(l.text)) >= 0 {
			data = append(append(data, l.text...), '\n')
		}
	}
	return data
}

// mayShowIn is a quick test of whether the mishap can have made any of some words.
func (s *source) mayShowIn(words map[string]bool) bool {
	const fewEnoughToTry = 200
	for _, mangled := range s.mangled {
		if len(words)*len(s.mangled) < fewEnoughToTry || slices.ContainsFunc(suspectWords(mangled), func(word string) bool { return words[word] }) {
			return true
		}
	}
	return false
}
