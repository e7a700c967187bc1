package suggest

import (
	"maps"
	"math"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// projectEncoding is the encoding of the tree's sources. Scripts and modern formats have their own.
func projectEncoding(own tree) *codec.Codec {
	sources := own.where(func(f *verdict) bool { return !f.kind.family().hasOwnEncoding() })
	scores := support(sources)
	// Strays count once they are all over the tree.
	strays := sources.where(func(f *verdict) bool { return f.stray && f.hasText() && !f.garbled && f.bom == nil })
	for _, folder := range groupBy(strays, (*verdict).dir) {
		scores[folder[0].firstChoice()] += 0.1
	}
	maps.DeleteFunc(scores, func(c *codec.Codec, score float64) bool { return !c.ASCIICompatible() || score < 0.25 })
	if len(scores) == 0 {
		scripts := own.where(func(f *verdict) bool { return f.kind.family() == batch })
		if c := winner(support(scripts)); c.ASCIICompatible() {
			return ansiPage(c)
		}
	}
	scores[codec.UTF8()] /= 2 // newer and vendored files are UTF-8 in most legacy projects
	return winner(scores)
}

// mainCodepage is the project's encoding or, if that is UTF-8, the codepage that the most files have. It may be nil.
func mainCodepage(own tree) *codec.Codec {
	if project := projectEncoding(own); project.Legacy() {
		return project
	}
	scores := support(own.where((*verdict).hasText))
	delete(scores, codec.UTF8())
	if c := winner(scores); scores[c] > 1 {
		return c
	}
	return nil
}

// elect picks the encoding for files of one kind or family. One odd file does not unseat UTF-8, nor a known
// family's codepage, and the more ASCII files there are to decide for, the more it takes.
func elect(files tree, usual *codec.Codec) *codec.Codec {
	scores := support(files)
	scores[usual] += 0.1 + math.Sqrt(float64(files.count((*verdict).undecided)))/4
	if files[0].kind.family() != unknown || !usual.Legacy() {
		scores[usual]++
	}
	return winner(scores)
}

// support scores each encoding by roughly the rule lines it would save: many files in one folder
// count for less than as many spread over the tree.
func support(files tree) map[*codec.Codec]float64 {
	voters := files.where(func(f *verdict) bool {
		hasChoice := len(f.wants) > 0 && f.wants[0].UnitSize() == 1 || f.bom == codec.UTF8()
		return hasChoice && !f.stray && !f.isException() && (f.hasText() || !f.followsFolderHint())
	})
	scores := map[*codec.Codec]float64{}
	for _, alike := range groupBy(voters, func(f *verdict) *codec.Codec { return f.ownFormat().codec }) {
		for _, folder := range groupBy(alike, (*verdict).dir) {
			scores[alike[0].ownFormat().codec] += math.Sqrt(float64(len(folder)))
		}
	}
	return scores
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
