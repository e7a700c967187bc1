package search

// A Finder looks for a few short sequences of raw bytes at once, with the prefilter's vector instructions.
type Finder struct{ prefilter *prefilter }

// A ByteRange is the bytes from the first to the second.
type ByteRange [2]byte

// NewFinder takes sequences of at most eight bytes, which must be rare in text.
func NewFinder(sequences ...[]ByteRange) Finder {
	var needles []needle
	for _, sequence := range sequences {
		n := make(needle, len(sequence))
		for i, r := range sequence {
			for b := int(r[0]); b <= int(r[1]); b++ {
				n[i].add(byte(b))
			}
		}
		needles = append(needles, n)
	}
	return Finder{newPrefilter(needles)}
}

// Index returns the first offset from pos on at which a sequence starts, or -1. It may be one that the end of data cuts short.
func (f Finder) Index(data []byte, pos int) int { return f.prefilter.find(data, pos) }
