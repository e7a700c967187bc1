package project

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
)

// RepairAdvice is the way back from any damage.
const RepairAdvice = "Repair (`codepage-bridge repair`) restores the text and keeps the edits"

// resavedAdvice is for a file under a legacy rule that is UTF-8 throughout, where the rule may be right.
const resavedAdvice = "If another program saved it as UTF-8 by mistake, " +
	"Repair (`codepage-bridge repair`) with its path takes that back and keeps the edits."

// droppedAdvice is for a file that [File.isRemnant].
const droppedAdvice = "It looks like what a script leaves when it drops the bytes that are not UTF-8. " +
	"If an earlier version has the text, " + RepairAdvice + "."

// isRemnant reports a file under a double-byte rule that is valid UTF-8, and no language in it. A utf-8 rule would only hide the loss.
func (f *File) isRemnant() bool {
	return f.Format.Codec.Legacy() && codec.IsMultibyte(f.Format.Codec) && utf8.Valid(f.Data) && damage.IsScraps(string(f.Data))
}

// FormatOf says how to open a file that holds data. It must open in the middle of a merge, although the labels of the
// conflict markers are UTF-8.
func (t Target) FormatOf(data []byte) codec.Format {
	format := t.Rule.Format(data)
	format.KeepInvalid = format.KeepInvalid || damage.FailsOnLabels(data, format.Codec)
	return format
}

// DamageIn judges the bytes of a text file. A file that has an exact rule, and opens under it, is never called damaged.
func (t Target) DamageIn(data []byte, format codec.Format, malformed bool) damage.Verdict {
	v := damage.Examine(data, format, malformed).Verdict()
	if t.Rule.Exact && (!malformed || format.KeepInvalid) {
		v.Mixed, v.Garbled = damage.Lines{}, damage.Lines{}
	}
	return v
}

// Damage returns the lines that other programs have spoiled. A file that is not text has none.
func (f *File) Damage() damage.Verdict {
	if f.Kind != Text {
		return damage.Verdict{}
	}
	if f.damage == nil {
		f.damage = new(f.DamageIn(f.Data, f.Format, f.Malformed() != nil))
	}
	return *f.damage
}

// A DamagedError reports a file with mixed or garbled lines.
type DamagedError struct {
	Target
	Codec *codec.Codec
	damage.Verdict
	Bad *codec.MalformedError // if that keeps the file from being opened
}

// DamagedError returns the error for what [File.Damage] found, or nil.
func (f *File) DamagedError() *DamagedError {
	if !f.Damage().Damaged() {
		return nil
	}
	e := &DamagedError{Target: f.Target, Codec: f.Format.Codec, Verdict: f.Damage()}
	if !f.Format.KeepInvalid {
		e.Bad = f.Malformed()
	}
	return e
}

// Lines names the damage: "UTF-8 text on line 2".
func (e *DamagedError) Lines() string {
	var parts []string
	if foreign := "UTF-8"; e.Mixed.Count > 0 {
		if !e.Codec.Legacy() {
			foreign = "legacy"
		}
		parts = append(parts, fmt.Sprintf("%s text mixed in on %s", foreign, e.Mixed))
	}
	if e.Garbled.Count > 0 {
		parts = append(parts, fmt.Sprintf("garbled text on %s", e.Garbled))
	}
	return strings.Join(parts, ", and ")
}

func (e *DamagedError) Error() string {
	if e.Bad != nil {
		return fmt.Sprintf("%s does not decode: %v. It has %s. %s. To open it as it is, %s.",
			e.Name, e.Bad, e.Lines(), RepairAdvice, AddRuleAdvice(e.Rule, e.Codec, "invalid=keep"))
	}
	return fmt.Sprintf("%s is %s, but has %s. %s. If that text is meant, %s.",
		e.Name, e.Codec.Name(), e.Lines(), RepairAdvice, AddRuleAdvice(e.Rule, e.Codec))
}

// DamageNotes is the note on a damaged file, for whoever is shown its text.
func (f *File) DamageNotes() []string {
	if e := f.DamagedError(); e != nil {
		return []string{fmt.Sprintf("The file has %s. %s.", e.Lines(), RepairAdvice)}
	}
	return nil
}
