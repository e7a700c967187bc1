package project

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// ReviseOptions are what the caller has said about a file's next version.
type ReviseOptions struct {
	AcceptHazards bool
	ByWrite       bool // Write's arguments can be the way out of a hazard
	KeepBOM       bool // the caller chose whether it has one
	Memo          *hazard.Memo
}

// Revise returns the file that f would be with text in it. It makes every check
// of the content that is left before a [Change] can write that.
func (s *Store) Revise(f *File, text *codec.Text, how ReviseOptions) (*File, error) {
	if !how.KeepBOM && f.gainsBOM(text) {
		format := text.Format()
		format.BOM = true
		text, _ = codec.Open(slices.Concat(format.Codec.BOM(), text.Bytes()), format) // as valid as it was
	}
	data := text.Bytes()
	if int64(len(data)) > s.MaxTextBytes {
		return nil, s.GrowthError(f.Name)
	}
	if f.IsRulesFile() {
		if _, err := rules.Parse(f.Real, data); err != nil {
			return nil, fmt.Errorf("%w\n%s was not saved, because it would not be valid. Correct every faulty line in one call.",
				err, f.Name)
		}
	}
	after := &File{Target: f.Target, Exists: true, Data: data, Format: f.FormatOf(data), text: text}
	if after.Format.Codec != text.Format().Codec || after.Format.BOM != text.Format().BOM {
		var err error
		after.text, err = codec.Open(data, after.Format)
		if err != nil || after.text.View() != text.View() {
			return nil, fmt.Errorf("%s was not changed: "+
				"whether it starts with a BOM would change how it is read, to %s instead of the text given (%s). "+
				"Leave the start of the file and its BOM as they are, or first change its rule with SetRule.",
				f.Name, after.Format.Codec.Name(), f.Rule)
		}
	}
	if f.holdsNUL(data) {
		return nil, fmt.Errorf("%s was not changed: with text after a NUL it would count as binary and could not be read again. "+
			"Leave the NUL out, keep new text before any NUL padding, or %s.",
			f.Name, AddRuleAdvice(f.Rule, after.Format.Codec))
	}
	if !f.LikeUTF8() {
		after.damage = &damage.Verdict{} // the new text is in the rule's encoding, whatever it looks like
	}
	var err error
	after.snapshot = f.snapshot.WithWhile(data, func() {
		err = s.CheckHazards(f, after, how)
		after.Text().Endings() // which nearly every report names
	})
	return after, err
}

// gainsBOM reports whether text is the first to need the BOM that the rule asks for and an ASCII file did without.
func (f *File) gainsBOM(text *codec.Text) bool {
	return f.Rule.BOM == rules.BOMYes && f.Exists && text.Format().Codec == codec.UTF8() && !text.Format().BOM &&
		codec.IsASCII(f.Data) && !codec.IsASCII(text.Bytes()) && !hazard.HarmedByBOM(f.Rule.Path, text.Bytes())
}

// Splice is [codec.Text.Apply] for a version of the file, with the refusals that every tool has.
func (f *File) Splice(text *codec.Text, changes []codec.Change, firstEnding codec.Ending) (*codec.Text, []codec.Splice, error) {
	for _, change := range changes {
		if err := f.CheckAddition(text.ViewPart(change.Span), change.Text); err != nil {
			return nil, nil, err
		}
	}
	result, splices, err := text.Apply(changes, firstEnding)
	if err != nil {
		return nil, nil, f.UnwritableError(err)
	}
	return result, splices, nil
}

// CheckAddition refuses to add text to a file that may really be in another encoding, if the
// two differ on that text. The file would then hold both.
func (f *File) CheckAddition(oldText, newText string) error {
	likely, evidence := f.foreignEncoding(), "it looks like %s"
	if f.LikeUTF8() && !f.Rule.Exact {
		likely, evidence = codec.UTF8(), "it is valid %s and reads better that way"
	}
	if likely == nil {
		return nil
	}
	name := strings.Replace(likely.Name(), "utf", "UTF", 1)
	available, differOnASCII := map[rune]int{}, likely.EBCDIC() || f.Format.Codec.EBCDIC()
	for _, r := range oldText {
		available[r]++
	}
	for _, r := range newText {
		available[r]--
		if (r >= utf8.RuneSelf || differOnASCII) && available[r] < 0 {
			return fmt.Errorf("%s is opened as %s (%s), but %s, so adding %q could mix two encodings. "+
				"If it is %s, %s and Read it again. If not, %s.",
				f.Name, f.Rule.Codec.Name(), f.Rule, fmt.Sprintf(evidence, name), string(r), name,
				AddRuleAdvice(f.Rule, likely), AddRuleAdvice(f.Rule, f.Rule.Codec))
		}
	}
	return nil
}
