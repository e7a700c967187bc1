package project

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

// Misfit returns how a file does not fit its rule, as an [UndecodableError], a [DamagedError] or a
// [MisreadError], or nil. With invalid=keep, bad bytes are known and accepted. Garbled Unicode still fits.
func (f *File) Misfit() error {
	if f.Malformed() != nil && !f.Format.KeepInvalid {
		return f.undecodableError()
	}
	if damaged := f.DamagedError(); damaged != nil && (f.Format.Codec.Legacy() || damaged.Mixed.Count > 0) {
		return damaged
	}
	if better, ok := f.BetterEncoding(); ok {
		return f.MisreadError(better)
	}
	return nil
}

// LikeUTF8 reports whether the rule's legacy encoding reads the file worse than UTF-8 does.
func (f *File) LikeUTF8() bool { return f.Format.Codec.Legacy() && f.Damage().ReadsBetterAsUTF8 }

// BetterEncoding returns an encoding in which the file clearly reads better
// than in its own. It gives none for a file with a BOM or an exact rule, or for a damaged one.
func (f *File) BetterEncoding() (sniff.Candidate, bool) {
	// The rule is the user's word, so it weighs as much as a whole tree of neighbours.
	const ruleVotes, leastConfidence = 1000, 0.9
	ruled := f.Format.Codec
	if f.Data == nil || f.Format.BOM || f.Rule.Exact || f.Format.KeepInvalid != f.Rule.KeepInvalid || f.Kind == Media || f.Damage().Damaged() {
		return sniff.Candidate{}, false
	}
	votes := sniff.Votes{ruled: ruleVotes}
	likeUTF8 := f.Kind == Text && f.LikeUTF8()
	if f.Kind == Text && !likeUTF8 && f.Malformed() == nil && sniff.Fluent(f.Data, ruled) {
		return sniff.Candidate{}, false
	}
	for i, reading := range sniff.Weigh(f.Data).Readings(votes) {
		if likeUTF8 && slices.Contains(reading.Codecs, codec.UTF8()) {
			return reading.Candidate, true
		}
		sure := i == 0 && !likeUTF8 && !reading.Damaged && reading.Confidence >= leastConfidence
		if sure && !slices.Contains(reading.Codecs, ruled) && !readAlike(f.Data, reading.Codec, ruled) {
			return reading.Candidate, true
		}
	}
	return sniff.Candidate{Codec: codec.UTF8()}, likeUTF8
}

// readAlike reports whether two encodings give data the same text. It goes by lines, to spare a large file two copies.
func readAlike(data []byte, a, b *codec.Codec) bool {
	var inA, inB []byte
	for line := range bytes.Lines(data) {
		if inA, inB = a.AppendDecoded(inA[:0], line), b.AppendDecoded(inB[:0], line); !bytes.Equal(inA, inB) {
			return false
		}
	}
	return true
}

// LikeliestEncoding returns the sniffer's answer whatever the rule says, if it is worth suggesting.
// A BOM leaves nothing to guess.
func (f *File) LikeliestEncoding() *sniff.Candidate {
	const leastConfidence = 0.3
	if f.Format.BOM {
		return nil
	}
	if ranked := sniff.Rank(f.Data); len(ranked) > 0 && ranked[0].Confidence >= leastConfidence {
		return &ranked[0]
	}
	return nil
}

// Warnings returns a note for each way in which a text file is not as its rule says.
func (f *File) Warnings() (notes []string) {
	if f.Format.Codec != f.Rule.Codec {
		notes = append(notes, fmt.Sprintf("The file's BOM says %s, which wins over %s: %s.", f.Format.Codec.Name(), f.Rule.Codec.Name(), f.Rule))
	}
	if f.Format.KeepInvalid && !f.Rule.KeepInvalid {
		notes = append(notes, "The label of a conflict marker, or a Subversion keyword, is UTF-8 and so shows garbled. "+
			"That is no damage: give it as shown to edit it out.")
	} else if f.Format.KeepInvalid && f.Malformed() != nil {
		notes = append(notes, fmt.Sprintf("Bad bytes show as markers like ⟦E4⟧ and survive edits. The first: %v.", f.Malformed()))
	}
	if c := f.foreignEncoding(); c != nil {
		notes = append(notes, f.foreignWarning(c))
	}
	if f.LikeUTF8() {
		notes = append(notes, fmt.Sprintf("Decoded as %s by the rules, but the file is valid UTF-8 and reads better that way. If it is UTF-8, %s. %s",
			f.Format.Codec.Name(), AddRuleAdvice(f.Rule, codec.UTF8()), resavedAdvice))
	}
	return notes
}
