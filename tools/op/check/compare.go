package check

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// A comparison is two versions of a file. A new file was empty.
type comparison struct {
	then, now     *project.File
	stored        vcs.Version // then, as it is kept
	revision      string
	staged, moved bool
}

// Compare returns what has happened to a file since then, which is its version v.
func Compare(then, now *project.File, v vcs.Version) []Finding {
	return compare(then, now, v).findings()
}

func compare(then, now *project.File, v vcs.Version) comparison {
	return comparison{then: then, now: now, stored: v, revision: v.Name, moved: v.Path != "" && v.Path != now.Real}
}

func (c comparison) findings() (findings []Finding) {
	if c.then.Kind != project.Text {
		return nil
	}
	if c.now.Kind != project.Text {
		return c.becameBinary()
	}
	if findings = c.staleRule(); bytes.Equal(c.then.Data, c.now.Data) {
		return findings
	}
	add := func(kind string, lines damage.Lines, what, wayBack string) {
		if what != "" {
			message := fmt.Sprintf("%s %s since %s. If that was not meant, %s.", c.now.Name, what, c.revision, wayBack)
			findings = append(findings, Finding{Path: c.now.Name, Kind: kind, Line: lines.First(), LineCount: int(lines.Count), Message: message})
		}
	}
	const byHand = "change that back"
	added, removed := linesOnlyIn(c.now, c.then), linesOnlyIn(c.then, c.now)
	// A commit that converts a file together with its rule is meant.
	converted := c.staged && c.then.Rule.Codec != c.now.Rule.Codec && c.now.Format.Codec == c.now.Rule.Codec && c.now.Misfit() == nil
	if len(c.then.Data) > 0 && !c.stored.Filtered {
		if !converted {
			lines, what := c.encodingChange(added, removed)
			if what != "" {
				add(KindEncodingChanged, lines, what, c.wayBackToEncoding())
			}
			add(KindBOMChanged, damage.Lines{}, c.bomChange(), byHand)
		}
		add(KindEndingChanged, damage.Lines{}, c.endingChange(), byHand)
	}
	lines, what := c.replacements(added, removed)
	add(KindReplacementCharacters, lines, what, project.RepairAdvice)
	if what == "" && !c.now.Damage().Damaged() {
		lines, what = c.garbling(added, removed)
		add(KindGarbled, lines, what, project.RepairAdvice)
	}
	return findings
}

// becameBinary reports a text file that every tool now passes over.
func (c comparison) becameBinary() []Finding {
	if len(c.then.Data) == 0 || bytes.IndexByte(c.then.Data, 0) >= 0 || c.stored.Filtered || c.moved {
		return nil
	}
	message := fmt.Sprintf("%s was text at %s, and holds NUL bytes now, as when Windows PowerShell's >> appends UTF-16. If that was not meant, take out what was added; git diff --text shows it.",
		c.now.Name, c.revision)
	return []Finding{{Path: c.now.Name, Kind: KindEncodingChanged, Message: message}}
}

// staleRule finds a file that was moved, and is still in the encoding of a rule that did not follow it.
func (c comparison) staleRule() []Finding {
	was, is := c.then.Rule, c.now.Rule
	if !c.moved || was.Codec == is.Codec || c.now.Format.BOM || c.then.Format.BOM {
		return nil
	}
	underOld := c.now.Target
	underOld.Rule = was
	// ASCII reads the same under any rule, so then only a rule that was written for this file is a loss.
	if c.now.IsASCII() && was.Codec.ASCIICompatible() && is.Codec.ASCIICompatible() && (!was.Exact || is.Exact) {
		return nil
	}
	if !bytes.Equal(c.then.Data, c.now.Data) && (underOld.Classify(c.now.Data).Misfit() != nil || c.mostlyRewritten(linesOnlyIn(c.then, c.now))) ||
		c.then.Misfit() != nil || is.Exact && c.now.Misfit() == nil {
		return nil
	}
	is.EOL = was.EOL
	message := fmt.Sprintf("%s was %s at %s, where it was %s (%s). It has been moved, and is read as %s now (%s). If it is still %[4]s, %[8]s.",
		c.now.Name, was.Path, c.revision, was.Codec.Name(), was, is.Codec.Name(), is, project.AddRuleAdvice(is, was.Codec))
	return []Finding{{Path: c.now.Name, Kind: KindStaleRule, Suggested: was.Codec.Name(), Message: message}}
}

// A numberedLine is a line's bytes without its ending; for an encoding that is not
// ASCII-compatible, its text in UTF-8.
type numberedLine struct {
	number int
	text   string
}

func byteLines(file *project.File) []string {
	data := file.Data[file.Text().Whole().Start:]
	if !file.Format.Codec.ASCIICompatible() {
		data = file.Format.Codec.AppendDecoded(nil, data)
	}
	if file.Text().Endings().Dominant() == codec.CR {
		return strings.Split(string(data), "\r")
	}
	return strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n")
}

func linesOnlyIn(file, other *project.File) (lines []numberedLine) {
	shared := map[string]int{}
	for _, line := range byteLines(other) {
		shared[line]++
	}
	for i, line := range byteLines(file) {
		if shared[line]--; shared[line] < 0 {
			lines = append(lines, numberedLine{i + 1, line})
		}
	}
	return lines
}

// evidentCodec returns the encoding that the bytes are in, whatever the rule
// says, or nil if they are ASCII and so in any.
func evidentCodec(file *project.File) *codec.Codec {
	if !file.Format.BOM && file.Format.Codec.UnitSize() == 1 && codec.IsASCII(file.Data) && !sniff.Foreign(file.Data) {
		return nil
	}
	if file.Malformed() != nil {
		if best := file.LikeliestEncoding(); best != nil {
			return best.Codec
		}
	}
	inexact := *file
	inexact.Rule.Exact = false // it may have been written for the other version's bytes
	if better, ok := inexact.BetterEncoding(); ok {
		return better.Codec
	}
	return file.Format.Codec
}

func (c comparison) encodingChange(added, removed []numberedLine) (lines damage.Lines, what string) {
	was, is := evidentCodec(c.then), evidentCodec(c.now)
	name := func(c *codec.Codec) string {
		if c == nil {
			return "ascii"
		}
		return c.Name()
	}
	recodesASCII := func(c *codec.Codec) bool { return c != nil && !c.ASCIICompatible() && !c.Stateful() }
	// A corrected rule renames the encoding, but leaves the bytes as they were.
	recoded := was != nil && is != nil && c.mostlyRewritten(removed)
	if c.now.Damage().Damaged() {
		return c.gainedUTF8(added)
	}
	if was != is && (recodesASCII(was) || recodesASCII(is) || recoded) {
		return lines, fmt.Sprintf("changed encoding from %s to %s", name(was), name(is))
	}
	// A file that is all UTF-8 now is a misfit already, unless an exact rule hides that.
	if recodesASCII(is) || is == codec.UTF8() && (was != nil || !c.now.Rule.Exact) {
		return lines, ""
	}
	return c.gainedUTF8(added)
}

// wayBackToEncoding does not point to Repair if the rule agrees with the new encoding, since that would change nothing.
func (c comparison) wayBackToEncoding() string {
	if was := evidentCodec(c.then); was != nil && was != c.now.Rule.Codec && evidentCodec(c.now) == c.now.Rule.Codec && !c.now.Damage().Damaged() {
		return fmt.Sprintf("`codepage-bridge convert --to %s` with its path changes it back", was.Name())
	}
	return project.RepairAdvice
}

func (c comparison) gainedUTF8(added []numberedLine) (lines damage.Lines, what string) {
	for _, l := range added {
		if c.now.Format.Codec.ASCIICompatible() && !strings.Contains(l.text, replacement) && damage.IsAddedUTF8([]byte(l.text), c.now.Format.Codec) {
			lines.Add(l.number)
		}
	}
	return lines, naming(lines, "is "+c.now.Format.Codec.Name()+", but has gained UTF-8 text on %v")
}

// mostlyRewritten reports whether most of the non-ASCII lines have other bytes now.
func (c comparison) mostlyRewritten(removed []numberedLine) bool {
	balance := 0
	for _, l := range removed {
		if !codec.IsASCII(l.text) {
			balance += 2
		}
	}
	for _, line := range byteLines(c.then) {
		if !codec.IsASCII(line) {
			balance--
		}
	}
	return balance > 0
}

func (c comparison) bomChange() string {
	switch was, is := c.then.Format.BOM, c.now.Format.BOM; {
	case was && !is && len(c.now.Data) > 0:
		return "lost its BOM"
	case is && !was:
		return "gained a BOM"
	}
	return ""
}

func (c comparison) endingChange() string {
	was, is := c.then.Text().Endings(), c.now.Text().Endings()
	if c.stored.EndingsUnknown || was.Dominant() == "" || is.Dominant() == "" || was.Mixed() == is.Mixed() && (was.Mixed() || was.Dominant() == is.Dominant()) {
		return ""
	}
	return fmt.Sprintf("changed line ending from %s to %s", was, is)
}

// naming fills the lines into a phrase, which is empty if there are none.
func naming(lines damage.Lines, phrase string) string {
	if lines.Count == 0 {
		return ""
	}
	return fmt.Sprintf(phrase, lines)
}
