package project

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
	"github.com/codepage-bridge/codepage-bridge/tools/text/media"
)

// ErrMissing is in the refusal of a file that does not exist.
var ErrMissing = errors.New("does not exist")

// A PassedOverError is why a file or directory of a walk was not opened.
type PassedOverError struct {
	Name string
	Err  error
}

func (e *PassedOverError) Error() string { return fmt.Sprintf("%s was passed over: %v", e.Name, e.Err) }
func (e *PassedOverError) Unwrap() error { return e.Err }

// tooLargeError refuses a file before it is read.
func tooLargeError(name string, kind media.Kind, size, limit int64) error {
	if kind != media.None {
		return fmt.Errorf("%s is %s of %d bytes, over the limit of %d MiB. Ask the user for a smaller part of it.",
			name, kind, size, limit>>20)
	}
	return fmt.Errorf("%s has %d bytes, over the limit of %d MiB for a text file. "+
		"Ask the user to split it, or to raise CODEPAGE_BRIDGE_MAX_TEXT_FILE_MIB.", name, size, limit>>20)
}

// GrowthError refuses a change that would make a file too large to open.
func (s *Store) GrowthError(name string) error {
	return fmt.Errorf("%s would grow past the limit of %d MiB for a text file (CODEPAGE_BRIDGE_MAX_TEXT_FILE_MIB). "+
		"Write less, or split it.", name, s.MaxTextBytes>>20)
}

// binaryError refuses a file that holds NUL.
func (f *File) binaryError() error {
	if damage.HasUTF16Tail(f.Data) {
		return fmt.Errorf("%s counts as binary, because UTF-16 was appended to its text, as Windows PowerShell's >> does. %s.",
			f.Name, RepairAdvice)
	}
	if best := f.likeliestEncoding(); best != nil && best.Codec.UnitSize() > 1 {
		return fmt.Errorf("%s holds NUL bytes, so it counts as binary, but it looks like %s without a BOM. If so, %s.",
			f.Name, best.Codec.Name(), AddRuleAdvice(f.Rule, best.Codec))
	}
	return fmt.Errorf("%s is a binary file (it holds NUL bytes), so it is not handled as text. If it is text after all, %s.",
		f.Name, AddRuleAdvice(f.Rule, f.Format.Codec))
}

// An UndecodableError refuses a file with bytes that its encoding does not define.
type UndecodableError struct {
	Target
	Codec *codec.Codec
	Bad   *codec.MalformedError
	Best  *sniff.Candidate // or nil

	isRemnant bool
}

func (f *File) undecodableError() error {
	if damaged := f.DamagedError(); damaged != nil {
		return damaged
	}
	refusal := &UndecodableError{Target: f.Target, Codec: f.Format.Codec, Bad: f.Malformed(), isRemnant: f.isRemnant()}
	if !refusal.isRemnant {
		refusal.Best = f.likeliestEncoding()
	}
	return refusal
}

func (e *UndecodableError) Error() string {
	reason := e.Rule.String()
	if e.Codec != e.Rule.Codec {
		reason = "its BOM, which wins over the rules (" + reason + ")"
	}
	refusal := fmt.Sprintf("%s does not decode: %v. Encoding decided by: %s.", e.Name, e.Bad, reason)
	keep := AddRuleAdvice(e.Rule, e.Codec, "invalid=keep") + "; each bad byte then shows as a marker like ⟦E4⟧ and survives edits"
	if e.isRemnant {
		return fmt.Sprintf("%s %s Otherwise, %s.", refusal, droppedAdvice, keep)
	}
	if e.Best != nil && e.Best.Codec == e.Rule.Was {
		return refusal + " " + unconvertedAdvice(e.Rule)
	}
	if e.Best != nil {
		otherwise := "If the file is damaged instead, " + keep + "."
		if e.Best.Codec == codec.UTF8() && e.Codec.Legacy() {
			otherwise = resavedAdvice
		}
		return fmt.Sprintf("%s It reads well as %s: %q. If that is right, %s. %s",
			refusal, e.Best.Codec.Name(), report.Clip(e.Best.Sample, 200), AddRuleAdvice(e.Rule, e.Best.Codec), otherwise)
	}
	return fmt.Sprintf("%s If the file is damaged, %s. Inspect ranks other encodings.", refusal, keep)
}

// A MisreadError reports a file that clearly reads better in another encoding than its own.
type MisreadError struct {
	Target
	Codec     *codec.Codec
	Better    sniff.Candidate
	Malformed bool

	isRemnant bool
}

// MisreadError returns the error for what [File.BetterEncoding] found.
func (f *File) MisreadError(better sniff.Candidate) *MisreadError {
	return &MisreadError{f.Target, f.Format.Codec, better, f.Malformed() != nil, f.isRemnant()}
}

func (e *MisreadError) Error() string {
	betterOptions, ruleOptions := CarriedOptions(e.Rule, e.Better.Codec), CarriedOptions(e.Rule, e.Codec)
	if e.Malformed {
		ruleOptions = append(ruleOptions, "invalid=keep")
	}
	if e.isRemnant {
		return fmt.Sprintf("%s is garbled. %s If the text is meant, add the line `%s` to %s.",
			e.Name, droppedAdvice, rules.ExactLine(e.Rule.Path, e.Codec.Name(), ruleOptions...), rules.FileName)
	}
	better := e.Better.Codec.Name()
	if e.Better.Sample != "" { // plain ASCII has none
		better += fmt.Sprintf(" (%q)", report.Clip(e.Better.Sample, 200))
	}
	message := fmt.Sprintf("%s reads better as %s than as %s. Encoding decided by: %s. "+
		"Settle it in %s with the line `%s` or, if the rule is right, `%s`.", e.Name, better, e.Codec.Name(), e.Rule, rules.FileName,
		rules.ExactLine(e.Rule.Path, e.Better.Codec.Name(), betterOptions...), rules.ExactLine(e.Rule.Path, e.Codec.Name(), ruleOptions...))
	if e.Better.Codec == codec.UTF8() && e.Codec.Legacy() {
		message += " " + resavedAdvice
	} else if e.Better.Codec == e.Rule.Was {
		message += " " + unconvertedAdvice(e.Rule)
	}
	return message
}

// unconvertedAdvice is for a file that reads well in the encoding that its rule has left.
func unconvertedAdvice(rule rules.Decision) string {
	return fmt.Sprintf("It is still in %s, as on a branch from before the conversion: "+
		"`codepage-bridge convert --to %s` with its path converts it.", rule.Was.Name(), rule.Codec.Name())
}

// UnwritableError refuses new text that the file's encoding cannot take, for a cause from package codec.
func (t Target) UnwritableError(cause error) error {
	refusal := fmt.Errorf("%s was not changed: %w.", t.Name, cause)
	unmappable, ok := errors.AsType[*codec.UnmappableError](cause)
	switch {
	case !ok:
		return refusal
	case unmappable.Has(utf8.RuneError):
		return fmt.Errorf("%w %s", refusal, hazard.BrokenInTransit)
	}
	return fmt.Errorf("%w Use other characters, or the language's escapes for them. Encoding decided by: %s. "+
		"If the file should have another, SetRule gives it one while it is new or ASCII, and `codepage-bridge convert` after that.",
		refusal, t.Rule)
}
