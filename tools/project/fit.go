package project

import (
	"fmt"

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
	switch {
	case f.Data == nil || f.Format.BOM || f.Rule.Exact || f.Format.KeepInvalid != f.Rule.KeepInvalid:
	case f.Kind == Media || f.Damage().Damaged():
	case f.Kind == Text && f.LikeUTF8():
		return sniff.AsUTF8(f.Data), true
	default:
		return sniff.Better(f.Data, f.Format.Codec)
	}
	return sniff.Candidate{}, false
}

// likeliestEncoding returns the sniffer's answer whatever the rule says, or nil. A BOM leaves nothing to guess.
func (f *File) likeliestEncoding() *sniff.Candidate {
	if f.Format.BOM {
		return nil
	}
	if best := sniff.Best(f.Data, nil); best.Codec != nil && !best.Damaged {
		return &best.Candidate
	}
	return nil
}

// Warnings returns a note for each way in which a text file is not as its rule says.
func (f *File) Warnings() (notes []string) {
	name := f.Format.Codec.Name()
	if f.Format.Codec != f.Rule.Codec {
		notes = append(notes, fmt.Sprintf("The file's BOM says %s, which wins over %s: %s.", name, f.Rule.Codec.Name(), f.Rule))
	}
	if f.Format.KeepInvalid && !f.Rule.KeepInvalid {
		notes = append(notes, "The label of a conflict marker, or a Subversion keyword, is UTF-8 and so shows garbled. "+
			"That is no damage: give it as shown to edit it out.")
	} else if f.Format.KeepInvalid && f.Malformed() != nil {
		notes = append(notes, fmt.Sprintf("Bad bytes show as markers like ⟦E4⟧ and survive edits. The first: %v.", f.Malformed()))
	}
	if c := f.foreignEncoding(); c != nil {
		notes = append(notes, fmt.Sprintf("Decoded as %s by the rules, but the file looks like %s. If it is, %s.",
			name, c.Name(), AddRuleAdvice(f.Rule, c)))
	}
	if f.LikeUTF8() && f.isRemnant() {
		notes = append(notes, "The file is garbled. "+droppedAdvice)
	} else if f.LikeUTF8() {
		notes = append(notes, fmt.Sprintf("Decoded as %s by the rules, but the file is valid UTF-8 and reads better that way. "+
			"If it is UTF-8, %s. %s", name, AddRuleAdvice(f.Rule, codec.UTF8()), resavedAdvice))
	}
	return notes
}
