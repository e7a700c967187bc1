package damage

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A trial takes one accident for the cause of a difference, and restores what that explains.
type trial struct {
	difference
	accident
	faults map[int]fault // by the index of a line now
	// widespread is set if the accident befell most of what it could, and so tells how new lines were written too.
	widespread bool

	confirmed bool // it makes whole lines exactly as they are

	foreign func() *codec.Codec // that lines which do not decode are in, if that is certain
	garbled func() bool         // whether any line looks garbled

	untouched   int // lines that the accident would have changed, and that are still there
	unexplained int // changed texts that it does not make
	evidence
}

// evidence is what the lines that an accident explains have in common.
type evidence struct {
	lines, firm   int    // firm lines were not edited where their text was
	left          int    // lines that it cannot restore
	lost, telling int    // as in spoilt
	edited        int    // bytes that the accident does not account for
	letters       int    // that became marks
	junk          int    // non-ASCII bytes that the accident made, and that were found on edited lines
	showsMarks    bool   // a line has marks where people type none
	text          []byte // that the lines had
}

func (d difference) newTrial(a accident) *trial {
	t := &trial{difference: d, accident: a, faults: map[int]fault{}}
	t.foreign = sync.OnceValue(func() *codec.Codec {
		sure, _ := d.now.guess(d.undecodable())
		return sure
	})
	t.garbled = sync.OnceValue(func() bool {
		return slices.ContainsFunc(d.now.lines, func(l line) bool { return l.looks == Garbled })
	})
	return t
}

func (d difference) try(s suspect) *trial {
	a, t := s.accident, d.newTrial(s.accident)
	t.confirmed = s.lines > 0
	old := t.joinedLines()
	has, keys, origins := d.now.counts(), make([]string, len(old)), make([]string, len(old))
	had, results, alwaysLoses := d.then.counts(), map[string]string{}, true
	for i, l := range old {
		keys[i], origins[i] = l.text(), l.text()
		if l.looks != "" || codec.IsASCII(l.body) {
			continue
		}
		spoilt := a.spoil(l.body, d.old)
		result := trimBlanks(spoilt.text)
		// A program that drops what is not UTF-8 spares the lines that are UTF-8 by chance.
		mayBeSpared := a.mark == "" && a.savedAs == ascii && !a.stripsBit && d.old.Legacy() && utf8.ValidString(l.body)
		if has[l.text()] < max(had[l.text()], 1) {
			keys[i], results[l.text()] = result, result
			alwaysLoses = alwaysLoses && spoilt.lost > 0
		} else if result != keys[i] && !mayBeSpared {
			t.untouched++
		}
	}
	if alwaysLoses && t.leavesNoSign() && t.sparesTooMany(len(d.changed)) { // as in nearly every sound change, which is not worth pairing
		return t
	}
	now := make([]string, len(d.now.lines))
	for j, l := range d.now.lines {
		now[j] = l.text()
		if result, ok := results[l.text()]; ok { // a twin of a line that has vanished
			now[j] = result
		}
	}
	pairs, copies := align(keys, now, origins), distinctive(keys, origins, a.mark)
	t.widespread = len(results) > t.untouched
	scraps, unexplained := scrapsOf(results), maps.Clone(d.isChanged)
	for _, result := range results {
		delete(unexplained, result)
	}
	t.unexplained = len(unexplained)
	for _, j := range d.changed {
		p := pairs[j]
		i, isCopy := copies[now[j]]
		if isCopy && (p.old < 0 || p.unsure && keys[p.old] == now[j] || keys[p.old] != now[j] && !t.isRemnant(now[j], origins[p.old])) {
			p = pair{old: i}
		}
		if a.stripsBit && scraps[now[j]] {
			t.faults[j] = fault{kind: Garbled, left: Scrambled}
		} else if p.old >= 0 && keys[p.old] != origins[p.old] && (keys[p.old] == now[j] || !keptItsTail(old[p.old], had, has)) {
			t.restore(j, old[p.old], p.unsure)
		}
	}
	return t
}

// keptItsTail reports whether the last of some joined lines is still there by itself, so that its line break was not swallowed.
func keptItsTail(joined line, had, has map[string]int) bool {
	at := strings.LastIndexByte(joined.body, '\n')
	tail := trimBlanks(joined.body[at+1:])
	return at >= 0 && tail != "" && has[tail] >= had[tail]
}

// scrapsOf returns the parts of the lines in which a byte became a line break.
func scrapsOf(results map[string]string) map[string]bool {
	scraps := map[string]bool{}
	for _, result := range results {
		for scrap := range strings.SplitSeq(result, "\n") {
			if scrap != result {
				scraps[trimBlanks(strings.TrimRight(scrap, "\r"))] = true
			}
		}
	}
	return scraps
}

// joinedLines returns the old lines, with those as one whose line break the accident swallows.
func (t *trial) joinedLines() (joined []line) {
	lines := t.then.lines
	swallowed := t.swallowedBreaks(lines, t.old)
	for i := 0; i < len(lines); i++ {
		l, bodies := lines[i], []string{lines[i].body}
		for swallowed[i] {
			next := line{}
			i++
			if i < len(lines) {
				next = lines[i]
			}
			bodies = append(bodies, next.body)
		}
		l.body = strings.Join(bodies, "\n")
		joined = append(joined, l)
	}
	return joined
}

// distinctive finds the keys in which so much has survived that they stand for one old text, wherever they are.
func distinctive(keys, origins []string, mark string) map[string]int {
	const leastSurvivors = 4
	lines, shared := map[string]int{}, map[string]bool{}
	for i, key := range keys {
		if other, seen := lines[key]; seen && origins[other] != origins[i] {
			shared[key] = true
		}
		lines[key] = i
	}
	for key := range lines {
		if shared[key] || countHigh(strings.ReplaceAll(key, mark, "")) < leastSurvivors {
			delete(lines, key)
		}
	}
	return lines
}

func countHigh(text string) (count int) {
	for i := range len(text) {
		count += int(text[i] >> 7)
	}
	return count
}

// restore gives a changed line the text that it has lost, and keeps whatever else is different.
func (t *trial) restore(j int, old line, unsure bool) {
	s := t.spoil(old.body, t.old)
	now := t.asExpected(t.now.lines[j].body, old, s)
	f := fault{kind: t.kindOf(s), restored: true}
	var firm bool
	key, text := trimBlanks(s.text), trimBlanks(now)
	if text == key {
		f.body, f.left = t.reindent(old, s.text, now)
		t.edited += max(len(now)-len(s.text), len(s.text)-len(now))
		// A translation has blank lines too, but many others as well. And people clear lines of wide spaces.
		firm = key != "" || 2*t.unexplained < len(t.vanished) && strings.TrimSpace(decode(old.body, t.old)) != ""
	} else {
		var places []placed
		editedBefore := t.edited
		places, firm = t.place(old.body, s, now)
		switch isWeak := likeness(key, text) == byPosition; {
		case key == "?": // which any line may have
			t.faults[j] = fault{kind: f.kind, left: Ambiguous}
			return
		case t.stripsBit && len(places) < len(s.pieces):
			t.faults[j] = fault{kind: Garbled, left: Scrambled}
			return
		case isWeak && f.kind == Dropped && codec.IsASCII(now) && (key == "" || firm):
			t.faults[j] = fault{kind: Dropped, left: Ambiguous} // nothing but its place says that it is the old line
			return
		case isWeak || !slices.ContainsFunc(places, func(p placed) bool { return p.differs }):
			t.restoreCodes(j, old, s)
			return
		}
		f.body, f.left = t.splice(old.body, now, places, len(s.pieces) > len(places))
		unsure = unsure || hasRival(old.body, s, places) || f.kind == Dropped && len(s.pieces) > len(places)
		// A translation keeps the names that stood in the old text, and puts many words between them.
		// Nor does it leave the blank at the end that the text came after.
		leftBlank := strings.HasSuffix(s.text, " ") && strings.HasSuffix(now, " ") && !strings.HasSuffix(old.body, " ")
		firm = firm && (f.kind != Dropped || t.edited-editedBefore <= len(key) || strings.Contains(text, key) || leftBlank)
	}
	if f.left == "" && f.body == t.now.lines[j].body {
		return // it was converted, as its rule asks
	}
	if unsure {
		f.left = Ambiguous
	}
	if f.left != "" {
		t.left++
	}
	t.faults[j] = f
	t.lines, t.lost, t.telling = t.lines+1, t.lost+s.lost, t.telling+s.telling
	t.text = append(append(t.text, old.body...), '\n')
	if firm {
		t.firm++
		if f.left == "" {
			t.firm += max(countTexts(old.body)-1, 0)
		}
		t.showsMarks = t.showsMarks || t.mark != "?" || looksLost(now) || !isValid(now, t.now.own())
		t.letters += lostLetters(decode(old.body, t.old), decode(now, t.savedAs))
	}
}

// countTexts counts the lines with non-ASCII text among those that were joined.
func countTexts(joined string) int {
	return len(slices.DeleteFunc(strings.Split(joined, "\n"), codec.IsASCII))
}

// hasRival reports whether a piece that was not found on an edited line looks the same as one that was, and had other text.
func hasRival(old string, s spoilt, places []placed) bool {
	found := map[codec.Span]bool{}
	for _, p := range places {
		found[p.old] = true
	}
	textOf := map[string]string{}
	for _, p := range s.pieces {
		if found[p.old] {
			textOf[s.text[p.now.Start:p.now.End]] = old[p.old.Start:p.old.End]
		}
	}
	return slices.ContainsFunc(s.pieces, func(p piece) bool {
		other, ok := textOf[s.text[p.now.Start:p.now.End]]
		return !found[p.old] && ok && other != old[p.old.Start:p.old.End]
	})
}

// restoreCodes handles a line whose text was changed, and then only re-encoded. What is unchanged keeps its duplicate codes.
func (t *trial) restoreCodes(j int, old line, s spoilt) {
	now := t.now.lines[j].body
	if t.kindOf(s) != Mixed || t.old != t.now.own() || t.savedAs == t.old || codec.IsASCII(now) || !isValid(now, t.savedAs) {
		return
	}
	if text, err := codec.Open([]byte(old.body), codec.Format{Codec: t.old}); err == nil {
		if edited, err := text.Rewrite(decode(now, t.savedAs), codec.Style{}); err == nil {
			t.faults[j] = fault{kind: Mixed, body: string(edited.Bytes()), restored: true}
		}
	}
}

func (t *trial) kindOf(s spoilt) Kind {
	switch {
	case t.misreads(t.old):
		return Garbled
	case s.lost == 0:
		return Mixed
	case t.mark == "" || t.fills():
		return Dropped
	}
	return Replaced
}

// lostLetters counts the letters that a line has fewer of. One that is missing from a Latin word counts twice.
func lostLetters(old, now string) (count int) {
	for _, char := range old {
		if char >= utf8.RuneSelf && unicode.IsLetter(char) && !strings.ContainsRune(now, char) {
			count++
		}
	}
	if count > 0 && markInWord().MatchString(now) {
		count++
	}
	return count
}

// reindent returns an old line with the white space that is around it now.
func (t *trial) reindent(old line, spoilt, now string) (string, Reason) {
	body := old.body
	if text := trimBlanks(now); now != spoilt && text != "" {
		// Blanks between dropped words may have come to the edge of the line.
		oldIndent, _, _ := strings.Cut(old.body, old.text())
		spoiltIndent, spoiltTrail, _ := strings.Cut(spoilt, text)
		indent, trail, _ := strings.Cut(now, text)
		oldTrail := old.body[len(oldIndent)+len(old.text()):]
		indent = strings.TrimSuffix(indent, strings.TrimPrefix(spoiltIndent, oldIndent))
		trail, isWhole := strings.CutPrefix(trail, strings.TrimSuffix(spoiltTrail, oldTrail))
		if !isWhole {
			trail = oldTrail
		}
		body = indent + old.text() + trail
	}
	return t.converted(body)
}

// converted returns old bytes as they must be written now.
func (t *trial) converted(old string) (string, Reason) {
	if body, ok := transcode(old, t.old, t.now.own()); ok {
		return body, ""
	}
	return "", Unmappable
}

// A placed piece has its span on the line as it is now.
type placed struct {
	piece
	doubtful bool // what it swallowed is not known
	differs  bool // from what it was
}

// place finds the pieces on a line that may have been edited. It is firm if the line is unchanged around one that differs.
func (t *trial) place(old string, s spoilt, now string) (places []placed, firm bool) {
	const leastJoined = 4
	blocks, done := sharedBlocks("\n"+s.text+"\n", "\n"+now+"\n"), 0
	t.edited += len(s.text) + len(now) + 4
	for _, b := range blocks {
		t.edited -= 2 * b.size
	}
	for _, p := range s.pieces {
		// The line breaks that were added above shift every offset by one.
		start, end := p.now.Start+1, p.now.End+1
		var b block
		for _, candidate := range blocks {
			if candidate.old <= start && end <= candidate.old+candidate.size && candidate.size > b.size {
				b = candidate
			}
		}
		shift := b.now - b.old
		p.now = codec.Span{Start: p.now.Start + shift, End: p.now.End + shift}
		if b.size == 0 || p.now.Start < done || p.now.End > len(now) {
			continue
		}
		was, before, after := old[p.old.Start:p.old.End], now[:p.now.Start], now[p.now.End:]
		atEnd, differs := end == len(s.text)+1, was != now[p.now.Start:p.now.End]
		if differs && strings.Count(now, was)-strings.Count(now[p.now.Start:p.now.End], was) >= strings.Count(old, was) {
			continue // it is still there, and not just as a byte of its junk
		}
		keptBefore, keptAfter := b.old < start, end < b.old+b.size
		if !keptBefore && t.continues(lastRune(before), p) || !keptAfter && t.continues(firstRune(after), p) {
			continue
		}
		if !keptBefore && !keptAfter && now[p.now.Start:p.now.End] == "?" {
			continue // nothing but itself says that it is the old one
		}
		// It swallowed its line break, and not the start of an edit, if the next line still follows.
		isLater := func(b block) bool { return b.old >= end && b.size > leastJoined }
		isJoined := strings.HasSuffix(was, "\n") && slices.ContainsFunc(blocks, isLater)
		places = append(places, placed{p, p.broken && !keptAfter && !isJoined && (!atEnd || !strings.HasPrefix(after, " ")), differs})
		done = p.now.End
		if size := p.now.End - p.now.Start; differs {
			t.junk += countHigh(now[p.now.Start:p.now.End])
			isWord := size > 0 && strings.HasSuffix(before, " ") && strings.HasPrefix(after, " ")
			gainedComment := atEnd && keptBefore && (strings.HasPrefix(after, " /*") || strings.HasPrefix(after, " //"))
			firm = firm || keptBefore && keptAfter || (keptBefore || keptAfter) && size > 1 || isWord || gainedComment
		}
	}
	return places, firm
}

// continues reports whether a new character beside a piece makes it part of other text: a longer row of marks, or a translation.
func (t *trial) continues(neighbour rune, p piece) bool {
	isEmpty := p.now.Start == p.now.End
	return neighbour >= utf8.RuneSelf || string(neighbour) == t.mark || isEmpty && (unicode.IsLetter(neighbour) || unicode.IsDigit(neighbour))
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text + " ")
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(" " + text)
	return r
}

// splice puts the old pieces into a line. It fails if any of the rest is damaged too, and so never mends half a line.
func (t *trial) splice(old, now string, places []placed, someMissing bool) (string, Reason) {
	var out strings.Builder
	done, marks := 0, 0
	for _, p := range append(places, placed{piece: piece{now: codec.Span{Start: len(now), End: len(now)}}}) {
		between := now[done:p.now.Start]
		rest, reason := t.reencode(between)
		text, unmappable := t.converted(old[p.old.Start:p.old.End])
		marks += strings.Count(between, "?")
		switch {
		case p.doubtful:
			return "", Ambiguous
		case reason != "" || unmappable != "":
			return "", max(reason, unmappable)
		case t.mark == "?" && marks > strings.Count(old, "?") && (someMissing || looksLost(between)):
			return "", Lost
		}
		out.WriteString(rest + text)
		done = p.now.End
	}
	return out.String(), ""
}
