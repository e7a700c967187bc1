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

// neighbourhood is a set of neighbours: the files of one folder, of one kind, or of the whole tree.
type neighbourhood struct {
	kind     kind
	dir      string
	isFolder bool
}

func (f *File) neighbourhoods() [3]neighbourhood {
	return [...]neighbourhood{{}, {kind: f.kind}, {dir: f.dir(), isFolder: true}}
}

// neighbourhoodWeights is in the order of neighbourhoods.
var neighbourhoodWeights = [3]float64{0.5, 1, 2}

// voteWeight is low for a file that is unsure alone, so that such files do not confirm each other.
func (f *File) voteWeight() float64 {
	if f.sureAlone && f.bom == nil {
		return 1
	}
	return 0.05
}

// judge settles what each file wants. Each is read alone, and then again in the light of what its
// neighbours read in the round before.
func judge(files []*File) {
	files = filter(files, func(f *File) bool { return !f.isASCII() })
	const rounds = 2
	for range rounds {
		votes := map[neighbourhood]sniff.Votes{}
		for _, f := range files {
			for _, c := range f.neighbourhoods() {
				if votes[c] == nil {
					votes[c] = sniff.Votes{}
				}
				votes[c].Add(f.readings, f.voteWeight())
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

func (f *File) reread(votes map[neighbourhood]sniff.Votes) {
	if f.evidence == nil {
		return
	}
	others := sniff.Votes{}
	for i, c := range f.neighbourhoods() {
		weight := neighbourhoodWeights[i]
		for encoding, n := range votes[c] {
			others[encoding] += weight * n
		}
		others.Add(f.readings, -weight*f.voteWeight())
	}
	most := 0.0
	for encoding, n := range others {
		others[encoding], most = max(n, 0), max(most, n)
	}
	others[codec.UTF8()] += most / 16 // stray UTF-8 files turn up in any tree
	if f.hint != nil && f.hintFits {
		others[f.hint.Codec] += hintVotes + most
	}
	if f.declared != nil {
		others[f.declared] += declarationVotes + most
	}
	f.read(others)
}

// settle accepts a close second reading too: a doubtful file is better left with its kind than
// given a rule of its own.
func (f *File) settle() {
	best := f.readings[0]
	f.damaged = best.Damaged
	switch {
	case f.bom != nil:
	case f.obeysHint():
		f.wants, f.damaged = []*codec.Codec{f.hint.Codec}, false
	default:
		f.wants = slices.Clip(best.Codecs)
		for _, r := range f.readings[1:] {
			if r.Damaged == best.Damaged && r.Confidence >= best.Confidence/4 {
				f.wants = append(f.wants, r.Codecs...)
			}
		}
	}
}

// obeysHint reports whether someone's explicit choice decides the file. Such a choice is out of
// date if the file has since become UTF-8.
func (f *File) obeysHint() bool {
	if f.hint == nil || !f.hint.Explicit || !f.hintFits {
		return false
	}
	return f.isASCII() || f.readings[0].Damaged || !slices.Contains(f.readings[0].Codecs, codec.UTF8())
}
