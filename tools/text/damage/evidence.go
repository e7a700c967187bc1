package damage

import (
	"maps"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

// This file judges a trial: whether its accident happened, and whether it is likelier than another.

// beats reports whether the trial explains more lines than another, or as many with smaller edits.
func (t *trial) beats(other *trial) bool {
	if other.confirmed && !t.confirmed && t.firm-t.left <= other.firm-other.left {
		return false // one that makes no whole line has to restore more
	}
	return t.score() > other.score() || t.score() == other.score() && t.edited < other.edited
}

// score counts the lines that it cannot restore for less, but for one, as even the right accident may meet an edit.
func (t *trial) score() int { return 2*t.firm - max(t.left-1, 0) }

// isConvincing tells damage from what someone may have typed. A program spares no line, and a person seldom types junk.
func (t *trial) isConvincing() bool {
	const leastJunkBytes, leastSymbolLines = 4, 3
	switch {
	case t.lines == 0, t.undoesMisreading(), t.approximates && (t.untouched > 0 || !t.confirmed && !t.now.ASCII):
		return false
	case t.stripsBit: // which leaves some bytes as a person would type them: a for á
		isJunk := countHigh(strippedAlike.Replace(string(t.text))) >= leastJunkBytes || hasControls(t.spoil(string(t.text), t.old).text)
		return t.firm > 0 && t.untouched == 0 && isJunk
	case t.mark == "" && t.again == nil && !t.explainsMost() && t.lost > countHigh(t.spoil(string(t.text), t.old).text):
		return false // a misreading that leaves hardly any junk is no better evidence than dropped text
	case t.misreads(t.old) || t.lost == 0:
		unlikeAnEdit := t.savedAs != t.now.own() || t.old == codec.UTF8() || t.widespread && countHigh(string(t.text)) >= leastJunkBytes
		explainsAll := t.untouched == 0 && t.explainsMost()
		unlikeChance := t.confirmed || t.junk >= leastJunkBytes || explainsAll && (t.savedAs != t.now.own() || t.junk > 0 && t.lost > 0)
		return t.firm > 0 && unlikeAnEdit && unlikeChance && !t.isCorrection()
	case t.again != nil:
		return t.confirmed || t.junk >= leastJunkBytes
	case t.mark == replacement:
		return true
	case t.mostlyApproximates():
		return t.now.ASCII && t.confirmed && t.letters > 1
	case t.firm == 0 || t.telling == 0:
		return false
	case t.mark == "" || t.fills():
		return t.explainsMost() // comments are translated and deleted too, but hardly all of them to nothing
	case t.coarse || !t.confirmed && !t.showsMarks:
		// Code and prose have single question marks, and among many changed lines some stand where text stood.
		return t.explainsMost() && (t.letters > 1 || !t.coarse && t.now.ASCII)
	}
	leftScraps := t.readAs != t.old && !codec.IsASCII(t.spoil(string(t.text), t.old).text)
	return t.letters > 1 || t.now.ASCII || leftScraps || t.untouched == 0 && t.lines >= leastSymbolLines
}

// undoesMisreading reports whether the old lines were the present ones, misread. The cure of one accident can look like another.
func (t *trial) undoesMisreading() bool {
	const marginBits = 8
	own := t.now.own()
	if !own.Legacy() {
		return false
	}
	old := map[string]bool{}
	for line := range strings.SplitSeq(decode(string(t.text), t.old), "\n") {
		old[line] = true
	}
	changed := slices.Sorted(maps.Keys(t.faults))
	return slices.ContainsFunc(ansiPages, func(page *codec.Codec) bool {
		var misread []string
		for _, j := range changed {
			if body := t.now.lines[j].body; isValid(body, own) && old[decode(body, page)] {
				misread = append(misread, body)
			}
		}
		if 2*len(misread) <= t.lines {
			return false
		}
		costs := sniff.Costs([]byte(strings.Join(misread, "\n")), []*codec.Codec{own, page})
		return costs[0]+marginBits < costs[1]
	})
}

// explainsMost reports whether the accident spared next to no line, and accounts for half of the difference.
func (t *trial) explainsMost() bool {
	return !t.sparesTooMany(t.lines) && 2*t.firm >= min(len(t.vanished), len(t.changed))
}

func (t *trial) sparesTooMany(damaged int) bool { return 4*t.untouched > damaged }

// leavesNoSign reports, before any line is paired, that the accident could convince only if it explains most.
func (t *trial) leavesNoSign() bool {
	if t.misreads(t.old) || t.again != nil || t.mark == replacement {
		return false
	}
	return t.mark == "" || t.fills() || t.coarse || t.mark == "?" && !t.confirmed && !looksLost(t.sample) && isValid(t.sample, t.now.own())
}

// mostlyApproximates reports whether ASCII was found for most that was lost. People take accents off too.
func (t *trial) mostlyApproximates() bool { return t.approximates && 2*t.telling < t.lost }

// isCorrection reports whether the old lines were in the wrong encoding, and the supposed misreading has put that right.
func (t *trial) isCorrection() bool {
	if t.readAs == t.old || t.lost > 0 || t.savedAs != t.now.own() {
		return false
	}
	costs := sniff.Costs(t.text, []*codec.Codec{t.readAs, t.old})
	return t.readAs == codec.UTF8() || t.old.FirstInvalid(t.text) >= 0 || t.old.Legacy() && costs[0] < costs[1]
}

var (
	strippedAlike = strings.NewReplacer("\xe1", "", "\xc1", "", "\xa0", "", "\xad", "")
	markInWord    = lazy.Regexp(`[A-Za-z]\?[A-Za-z]`)
	operators     = lazy.Regexp(`[\w)\]] \?\?=? \S|\w\?\w+:|\?\w+=`) // a ?? b, a?b:c and page?id=1
)

// looksLost reports whether a line has question marks where neither prose nor code has them.
func looksLost(text string) bool {
	hasMarks := func(text string) bool { return strings.Contains(text, "??") || markInWord().MatchString(text) }
	return strings.Contains(text, "?") && hasMarks(text) && hasMarks(operators().ReplaceAllString(text, " "))
}
