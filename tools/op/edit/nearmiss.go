package edit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// nearMiss tells the caller what the file has in place of oldText.
func nearMiss(view, oldText, newText string) string {
	const shownBytes = 300
	unnumbered := regexp.MustCompile(`(?m)^ *\d+\t`).ReplaceAllString(oldText, "")
	if unnumbered != "" && unnumbered != oldText && strings.Contains(view, unnumbered) {
		return "It holds the line numbers that Read puts before each line. Leave out each number and its tab."
	}
	if strings.Contains(view, oldText) {
		return "It occurs only outside the lines given, or as part of a character or of a marker like ⟦E4⟧. " +
			"Correct the range, or give the character or marker whole."
	}
	if unended, ok := strings.CutSuffix(oldText, "\n"); ok && unended != "" && strings.HasSuffix(view, unended) {
		return "It ends in a line break, but the file's last line has none. Leave that line break out."
	}
	have, want := strings.Split(view, "\n"), strings.Split(strings.Trim(oldText, "\n"), "\n")
	first, invisible := placeIgnoringInvisible(view, oldText)
	ok := invisible
	if !ok {
		first, ok = ClosestPlace(have, want)
	}
	if !ok {
		return "Nothing in the file is close to it. Find the text with Grep, or Read the file again."
	}
	reread := fmt.Sprintf("Read it with offset=%d limit=%d and copy the text exactly.", first+1, len(want))
	if invisible {
		lines := strings.Join(have[first:min(first+len(want), len(have))], "\n")
		lines, _ = nearDifference(lines, strings.Trim(oldText, "\n"))
		reread = fmt.Sprintf("Only tabs, spaces or invisible characters differ. Spelled out, the file has: %s\n%s",
			spellOut(report.Clip(lines, 5*shownBytes)), reread)
	}
	if at := strings.Index(view, newText); at >= 0 && len(newText) > len(oldText)/2 && strings.Count(view[:at], "\n") == first {
		reread += " new_string is already there: the edit may have been made before."
	}
	for i, line := range want {
		if first+i < len(have) && !lineFits(have[first+i], line, i == 0, i == len(want)-1) {
			inFile, given := nearDifference(have[first+i], line)
			return fmt.Sprintf("The nearest text is at line %d%s.\nFile, line %d: %s\nold_string: %s\n%s",
				first+1, differenceOf(have[first+i], line), first+i+1,
				report.Clip(inFile, shownBytes), report.Clip(given, shownBytes), reread)
		}
	}
	return fmt.Sprintf("The nearest text is at line %d: %s\n%s", first+1, report.Clip(have[first], shownBytes), reread)
}

// nearDifference leaves out the start of two long lines, up to shortly before
// they part.
func nearDifference(have, want string) (string, string) {
	const leadBytes = 100
	at := max(strings.Index(have, want[:min(len(want), leadBytes/5)]), 0)
	shared := codec.SharedPrefix(have[at:], want)
	from := func(line string, offset int) string {
		if offset <= 2*leadBytes {
			return line
		}
		return "…" + strings.ToValidUTF8(line[offset-leadBytes:], "")
	}
	return from(have, at+shared), from(want, shared)
}

// lineFits allows for a match that starts and ends in the middle of a line.
func lineFits(have, want string, isFirst, isLast bool) bool {
	switch {
	case isFirst && isLast:
		return strings.Contains(have, want)
	case isFirst:
		return strings.HasSuffix(have, want)
	case isLast:
		return strings.HasPrefix(have, want)
	}
	return have == want
}

func differenceOf(have, want string) string {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	switch {
	case strings.HasSuffix(have, "\r") && strings.HasSuffix(strings.TrimRight(have, "\r"), want):
		return `, and has a stray carriage return before its line break (write "\r\n" there, or edit one line at a time)`
	case strings.Contains(squeeze(have), squeeze(want)) && squeeze(want) != "":
		return ", and differs in whitespace (tabs, spaces or their number)"
	case strings.Contains(onlyVisible(have), onlyVisible(want)) && onlyVisible(want) != "":
		return ", and differs in invisible characters"
	case strings.Contains(strings.ToLower(have), strings.ToLower(want)) && want != "":
		return ", and differs in letter case"
	}
	return ""
}

// ClosestPlace returns the index in have at which want fits best. The longest
// line of want picks the candidates, and all its lines choose among them.
func ClosestPlace(have, want []string) (first int, ok bool) {
	const leastLikeness, mostCandidates = 0.5, 200
	byLength := func(a, b string) int { return len(strings.TrimSpace(a)) - len(strings.TrimSpace(b)) }
	anchor := slices.Index(want, slices.MaxFunc(want, byLength))
	type candidate struct {
		first int
		score float64
	}
	var candidates []candidate
	likeness := likenessTo(want[anchor])
	for i := anchor; i < len(have); i++ {
		if score := likeness(have[i]); score >= leastLikeness {
			candidates = append(candidates, candidate{i - anchor, score})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return int(1e6 * (b.score - a.score)) })
	best := 0.0
	for _, c := range candidates[:min(len(candidates), mostCandidates)] {
		for i, line := range want[:min(len(want), len(have)-c.first)] {
			if strings.TrimSpace(have[c.first+i]) == strings.TrimSpace(line) {
				c.score++
			}
		}
		if c.score > best {
			first, best = c.first, c.score
		}
	}
	return first, best > 0
}

// likenessTo returns a function that gives the share of want's byte pairs that
// a line has, blind to spaces and ASCII case. A longer line scores a little less.
func likenessTo(want string) func(line string) float64 {
	eachPair := func(text string, visit func(pair uint16)) {
		var pair uint16
		for i := range len(text) {
			if text[i] > ' ' {
				pair = pair<<8 | uint16(text[i]|0x20)
				if pair > 0xFF {
					visit(pair)
				}
			}
		}
	}
	// lastSeen is 0 for a pair that want lacks, else the latest line that had it.
	lastSeen, distinct, current := make([]int32, 1<<16), 0, int32(1)
	eachPair(want, func(pair uint16) {
		if lastSeen[pair] == 0 {
			lastSeen[pair], distinct = current, distinct+1
		}
	})
	return func(line string) float64 {
		shared := 0
		current++
		eachPair(line, func(pair uint16) {
			if seen := lastSeen[pair]; seen != 0 && seen != current {
				lastSeen[pair], shared = current, shared+1
			}
		})
		return float64(shared) / (float64(max(distinct, 1)) + 0.01*float64(min(len(line), 200)))
	}
}
