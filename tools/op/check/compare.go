package check

import (
	"bytes"
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// A comparison puts the damage between two versions of a file into words. A new file was empty.
type comparison struct {
	then, now *project.File
	stored    vcs.Version // then, as it is kept
	staged    bool
	damage.Comparison
}

// layoutAdvice is for a change that Repair takes back only on request, since people make it on purpose too.
const layoutAdvice = "Repair with its path (`codepage-bridge repair FILE`) changes it back"

// Compare returns what has happened to a file since then, which is its version v.
func Compare(then, now *project.File, v vcs.Version) []Finding {
	return comparison{then: then, now: now, stored: v}.findings()
}

func (c comparison) findings() []Finding {
	if c.then.Kind != project.Text {
		return nil
	}
	if c.now.Kind != project.Text {
		return c.becameBinary()
	}
	if bytes.Equal(c.then.Data, c.now.Data) {
		return c.staleRule()
	}
	likely := []*codec.Codec{c.then.Rule.Codec, c.now.Rule.Codec}
	then, now := damage.Parse(c.then.Data, c.then.Rule, likely), damage.Parse(c.now.Data, c.now.Rule, likely)
	if lost := damage.CutOff(then, now, !c.stored.Committed); lost.Count > 0 {
		what := fmt.Sprintf("has lost all from line %d on, as when a program fails to convert a character,", lost.First())
		return c.finding(KindTextLost, lost, what, layoutAdvice)
	}
	c.Comparison = damage.Compare(then, now)
	findings := c.staleRule()
	if len(c.then.Data) > 0 && !c.stored.Filtered {
		// A commit is meant that converts a file together with its rule, or one that an old branch brought in.
		ruleLeads := c.then.Rule.Codec != c.now.Rule.Codec || c.now.Rule.Was != nil && c.then.Misfit() != nil
		converted := c.staged && ruleLeads && c.now.Format.Codec == c.now.Rule.Codec && c.now.Misfit() == nil
		if !converted {
			findings = append(append(findings, c.encodingChange()...), c.bomChange()...)
		}
		findings = append(findings, c.endingChange()...)
	}
	lost := c.lostText()
	if lost == nil && c.now.Rule.Escapes != "" {
		unescaped := func(f *project.File) *damage.Version {
			return damage.Parse(damage.Unescape(f.Data, c.now.Rule), damage.Unescaped, nil)
		}
		c.Comparison = damage.Compare(unescaped(c.then), unescaped(c.now))
		if c.Explained {
			lost = c.lostText()
		}
	}
	return append(findings, lost...)
}

func (c comparison) lostText() []Finding {
	findings := append(c.replacements(), c.onLines(damage.Dropped, KindTextLost, "has lost the non-ASCII text of %v")...)
	if !c.now.Damage().Damaged() {
		findings = append(findings, c.onLines(damage.Garbled, KindGarbled, "has gained garbled text on %v")...)
	}
	return findings
}

func (c comparison) finding(kind string, lines damage.Lines, what, wayBack string) []Finding {
	message := fmt.Sprintf("%s %s since %s. If that was not meant, %s.", c.now.Name, what, c.stored.Name, wayBack)
	return []Finding{{Path: c.now.Name, Kind: kind, Line: lines.First(), LineCount: int(lines.Count), Message: message}}
}

// onLines fills the damaged lines of one kind, if there are any, into a phrase.
func (c comparison) onLines(of damage.Kind, kind, phrase string) []Finding {
	lines := c.Lines(of)
	if lines.Count == 0 {
		return nil
	}
	return c.finding(kind, lines, fmt.Sprintf(phrase, lines), project.RepairAdvice)
}

func (c comparison) replacements() []Finding {
	lines, gained := c.Lines(damage.Replaced), c.GainedReplacements()
	if c.Unaccented {
		return c.finding(KindTextLost, lines, fmt.Sprintf("has lost all its accents, on %v,", lines), layoutAdvice)
	}
	if lines.Count == 0 || gained <= 0 {
		return c.onLines(damage.Replaced, KindReplacementCharacters, "has had non-ASCII text on %v replaced by ?")
	}
	what := fmt.Sprintf("gained %s (U+FFFD), the first on line %d,", report.Counted(gained, "replacement character"), lines.First())
	return c.finding(KindReplacementCharacters, lines, what, project.RepairAdvice)
}

func (c comparison) moved() bool { return c.stored.Path != "" && c.stored.Path != c.now.Real }

// becameBinary reports a text file that every tool now passes over.
func (c comparison) becameBinary() []Finding {
	hasTail := damage.HasUTF16Tail(c.now.Data)
	if len(c.then.Data) == 0 || c.stored.Filtered || !hasTail && (c.moved() || bytes.IndexByte(c.then.Data, 0) >= 0) {
		return nil
	}
	cause, wayBack := "", "restore it from version control"
	if hasTail {
		cause, wayBack = ", because UTF-16 was appended, as Windows PowerShell's >> does", project.RepairAdvice
	}
	message := fmt.Sprintf("%s was text at %s, and holds NUL bytes now%s. If that was not meant, %s.",
		c.now.Name, c.stored.Name, cause, wayBack)
	return []Finding{{Path: c.now.Name, Kind: KindEncodingChanged, Message: message}}
}

// staleRule finds a file that was moved, and is still in the encoding of a rule that did not follow it.
func (c comparison) staleRule() []Finding {
	was, is := c.then.Rule, c.now.Rule
	if !c.moved() || was.Codec == is.Codec || c.now.Format.BOM || c.then.Format.BOM {
		return nil
	}
	// ASCII reads the same under any rule, so then only a rule that was written for this file is a loss.
	if c.now.IsASCII() && was.Codec.ASCIICompatible() && is.Codec.ASCIICompatible() && (!was.Exact || is.Exact) {
		return nil
	}
	underOld := c.now.Target
	underOld.Rule = was
	if c.Rewritten() || underOld.Classify(c.now.Data).Misfit() != nil || c.then.Misfit() != nil || is.Exact && c.now.Misfit() == nil {
		return nil
	}
	is.EOL = was.EOL
	advice := project.AddRuleAdvice(is, was.Codec)
	if was.CanFollow(is.Path) {
		advice = "Repair (`codepage-bridge repair`) makes that rule follow"
	}
	message := fmt.Sprintf("%s was %s at %s, where it was %s (%s). It has been moved, and is read as %s now (%s). "+
		"If it is still %[4]s, %[8]s.", c.now.Name, was.Path, c.stored.Name, was.Codec.Name(), was, is.Codec.Name(), is, advice)
	return []Finding{{Path: c.now.Name, Kind: KindStaleRule, Suggested: was.Codec.Name(), Message: message}}
}

func (c comparison) encodingChange() []Finding {
	if c.Appended() {
		return c.onLines(damage.Mixed, KindEncodingChanged, "has had UTF-16 appended on %v")
	}
	was, is := c.Recoded()
	if was == nil {
		// A file that is all UTF-8 is a misfit already, unless an exact rule hides that.
		if c.now.LikeUTF8() && !c.now.Rule.Exact {
			return nil
		}
		gained := "UTF-8"
		if !c.now.Format.Codec.Legacy() {
			gained = "legacy"
		}
		return c.onLines(damage.Mixed, KindEncodingChanged, "is "+c.now.Format.Codec.Name()+", but has gained "+gained+" text on %v")
	}
	wayBack := project.RepairAdvice
	if is == c.now.Rule.Codec { // so Repair would change nothing
		wayBack = fmt.Sprintf("`codepage-bridge convert --to %s` with its path changes it back", was.Name())
	}
	return c.finding(KindEncodingChanged, damage.Lines{}, fmt.Sprintf("changed encoding from %s to %s", was.Name(), is.Name()), wayBack)
}

func (c comparison) bomChange() []Finding {
	switch was, is := c.then.Format.BOM, c.now.Format.BOM; {
	case was && !is && len(c.now.Data) > 0:
		return c.finding(KindBOMChanged, damage.Lines{}, "lost its BOM", layoutAdvice)
	case is && !was:
		return c.finding(KindBOMChanged, damage.Lines{}, "gained a BOM", layoutAdvice)
	}
	return nil
}

func (c comparison) endingChange() []Finding {
	was, is := c.then.Text().Endings(), c.now.Text().Endings()
	alike := was.Mixed() == is.Mixed() && (was.Mixed() || was.Dominant() == is.Dominant())
	if alike || c.stored.EndingsUnknown || was.Dominant() == "" || is.Dominant() == "" {
		return nil
	}
	return c.finding(KindEndingChanged, damage.Lines{}, fmt.Sprintf("changed line ending from %s to %s", was, is), layoutAdvice)
}
