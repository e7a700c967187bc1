package suggest

import (
	"maps"
	"math"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// projectEncoding is the encoding of the tree's sources. Scripts and modern formats have their own.
func projectEncoding(files []*File) *codec.Codec {
	sources := filter(files, func(f *File) bool { return !f.kind.family().hasOwnEncoding() })
	scores := support(sources)
	if sound := filter(sources, func(f *File) bool { return !f.damaged }); len(sound) < len(sources) && len(support(sound)) > 0 {
		scores = support(sound)
	}
	// Strays count once they are all over the tree.
	for _, folder := range groupBy(filter(sources, func(f *File) bool { return f.stray && !f.isASCII() && !f.garbled && f.bom == nil }), (*File).dir) {
		scores[folder[0].firstChoice()] += 0.1
	}
	maps.DeleteFunc(scores, func(c *codec.Codec, score float64) bool { return !c.ASCIICompatible() || score < 0.25 })
	if len(scores) == 0 {
		scripts := filter(files, func(f *File) bool { return f.kind.family() == batch })
		if c := winner(support(scripts)); c.ASCIICompatible() {
			return ansiPage(c)
		}
	}
	scores[codec.UTF8()] /= 2 // newer and vendored files are UTF-8 in most legacy projects
	return winner(scores)
}

// mainCodepage is the project's encoding or, if that is UTF-8, the codepage that the most files have.
func mainCodepage(files []*File) *codec.Codec {
	if project := projectEncoding(files); project.Legacy() {
		return project
	}
	scores := support(filter(files, func(f *File) bool { return !f.isASCII() }))
	delete(scores, codec.UTF8())
	if c := winner(scores); c.Legacy() && scores[c] > 1 {
		return c
	}
	return nil
}

// elect picks the encoding for files. One stray file does not unseat UTF-8, nor a known family's codepage,
// and the more ASCII files there are to decide for, the more it takes.
func elect(files []*File, usual *codec.Codec) *codec.Codec {
	scores := support(files)
	ascii := len(filter(files, (*File).undecided))
	scores[usual] += 0.1 + math.Sqrt(float64(ascii))/4
	if files[0].kind.family() != unknown || !usual.Legacy() {
		scores[usual]++
	}
	if c := winner(scores); readsASCII(c) || 2*ascii < len(files) {
		return c
	}
	return usual
}

// support scores each encoding by roughly the rule lines it would save: many files in one folder
// count for less than as many spread over the tree.
func support(files []*File) map[*codec.Codec]float64 {
	files = filter(files, func(f *File) bool { return !f.stray && !f.isException() && (!f.isASCII() || !f.hint.forOneFolder()) })
	scores, favoured := map[*codec.Codec]float64{}, favourites(files)
	for _, folder := range groupBy(files, (*File).dir) {
		counts := demand(folder, favoured)
		for _, f := range folder {
			if f.bom == codec.UTF8() {
				counts[f.bom]++
			}
		}
		for c, n := range counts {
			if c.UnitSize() == 1 {
				scores[c] += min(n, math.Sqrt(n))
			}
		}
	}
	return scores
}

// favourites is the encodings that some file wants most.
func favourites(files []*File) map[*codec.Codec]bool {
	favoured := map[*codec.Codec]bool{}
	for _, f := range files {
		if len(f.wants) > 0 {
			favoured[f.wants[0]] = true
		}
	}
	return favoured
}

// demand counts the files that each of the eligible encodings reads right. First choices break ties.
func demand(files []*File, eligible map[*codec.Codec]bool) map[*codec.Codec]float64 {
	counts := map[*codec.Codec]float64{}
	for _, f := range files {
		for i, c := range f.wants {
			if eligible[c] {
				counts[c] += 1 - 0.05*float64(min(i, 1))
			}
		}
	}
	return counts
}

// winner returns the encoding with the highest score, or UTF-8 if none has any.
func winner(scores map[*codec.Codec]float64) *codec.Codec {
	best := codec.UTF8()
	for _, c := range codec.All() {
		if scores[c] > scores[best] {
			best = c
		}
	}
	return best
}
