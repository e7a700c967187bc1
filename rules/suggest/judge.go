package suggest

import (
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

// How many neighbours a statement about a file is worth.
const (
	hintVotes        = 100
	declarationVotes = 100
)

// circle is a set of neighbours: the files of one folder, of one kind, or of the whole tree.
type circle struct {
	dir  string
	kind kind
}

func (f *File) circles() map[circle]float64 {
	return map[circle]float64{{}: 0.5, {kind: f.kind}: 1, {dir: "/" + f.dir()}: 2}
}

// judge settles what each file wants. Each is read alone, and then again in the light of what its
// neighbours read in the round before.
func judge(files []*File) {
	files = filter(files, func(f *File) bool { return f.evidence != nil })
	for _, f := range files {
		// Files that are unsure alone must not talk each other into a guess.
		f.readings, f.weight = f.evidence.Readings(nil), 0.05
		if f.readings[0].Confidence > 0.98 && f.bom == nil {
			f.weight = 1
		}
	}
	const rounds = 2
	for range rounds {
		votes := map[circle]sniff.Votes{}
		for _, f := range files {
			for c := range f.circles() {
				if votes[c] == nil {
					votes[c] = sniff.Votes{}
				}
				votes[c].Add(f.readings, f.weight)
			}
		}
		for _, f := range files {
			f.reread(votes)
		}
	}
	for _, f := range files {
		f.settle()
	}
}

func (f *File) reread(votes map[circle]sniff.Votes) {
	if len(f.readings) == 1 && len(f.readings[0].Codecs) == 1 {
		return
	}
	others := sniff.Votes{}
	for c, weight := range f.circles() {
		for encoding, n := range votes[c] {
			others[encoding] += weight * n
		}
		others.Add(f.readings, -weight*f.weight)
	}
	most := 0.0
	for encoding, n := range others {
		others[encoding], most = max(n, 0), max(most, n)
	}
	others[codec.UTF8()] += most / 16 // stray UTF-8 files turn up in any tree
	if f.hint != nil && f.hintFits {
		others[f.hint.codec] += hintVotes + most
	}
	if f.declared != nil {
		others[f.declared] += declarationVotes + most
	}
	f.readings = f.evidence.Readings(others)
}

// settle accepts a close second reading too: a doubtful file is better left with its kind than
// given a rule of its own.
func (f *File) settle() {
	best := f.readings[0]
	f.damaged = best.Damaged
	switch {
	case f.bom != nil:
	case f.obeysHint():
		f.wants, f.damaged = []*codec.Codec{f.hint.codec}, false
	default:
		for _, r := range f.readings {
			if r.Damaged == best.Damaged && r.Confidence >= best.Confidence/4 {
				f.wants = append(f.wants, r.Codecs...)
			}
		}
	}
}

// obeysHint reports whether someone's explicit choice decides the file. Such a choice is out of
// date if the file has since become UTF-8.
func (f *File) obeysHint() bool {
	if f.hint == nil || !f.hint.explicit || !f.hintFits {
		return false
	}
	return f.evidence == nil || f.readings[0].Damaged || !slices.Contains(f.readings[0].Codecs, codec.UTF8())
}
