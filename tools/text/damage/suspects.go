package damage

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A difference is what two versions do not share.
type difference struct {
	then, now *Version
	old       *codec.Codec    // that then's lines are held in
	vanished  []line          // the sound lines with non-ASCII text that now lacks
	changed   []int           // the lines of now that then lacks, and that are still in question
	isChanged map[string]bool // their texts
	sample    string          // the first of them, joined
}

func differenceOf(then, now *Version) difference {
	const sampleBytes = 128 << 10
	d := difference{then: then, now: now, old: heldAs(then.Format.Codec), isChanged: map[string]bool{}}
	had, has := then.counts(), now.counts()
	for _, l := range then.lines {
		if l.looks == "" && has[l.text()] < had[l.text()] && !codec.IsASCII(l.body) {
			d.vanished = append(d.vanished, l)
		}
	}
	for _, l := range now.lines {
		if l.mended { // it is accounted for, and makes no line like it a new one
			has[l.key()]--
		}
	}
	var sample strings.Builder
	for i, l := range now.lines {
		if l.mended || l.settled || has[l.key()] <= had[l.key()] {
			continue
		}
		d.changed, d.isChanged[l.text()] = append(d.changed, i), true
		if sample.Len() < sampleBytes {
			sample.WriteString(l.body + "\n")
		}
	}
	d.sample = sample.String()
	return d
}

// suspects returns the accidents that may have made the changed lines out of the vanished ones, likeliest first.
func (d difference) suspects() []suspect {
	const sampleLines, twinsKept, shortlist = 16, 6, 16
	if len(d.vanished) == 0 || len(d.changed) == 0 {
		return nil
	}
	sample := d.vanished[:min(sampleLines, len(d.vanished))]
	ranked := d.rank(d.accidents(sample), sample, twinsKept)
	// Accidents that differ in rare characters are told apart on more lines, from all over the file.
	const mostLines = 2000
	var spread []line
	for i := 0; i < len(d.vanished); i += len(d.vanished)/mostLines + 1 {
		spread = append(spread, d.vanished[i])
	}
	var best []accident
	for _, s := range ranked[:min(shortlist, len(ranked))] {
		best = append(best, s.accident)
	}
	return d.rank(best, spread, 1)
}

// accidents combines the readings, encodings and marks of which the changed lines show a sign.
func (d difference) accidents(sample []line) (list []accident) {
	alphabet := d.alphabet()
	savedAs := []*codec.Codec{ascii}
	if len(alphabet) > 0 {
		_, guessed := d.now.guess(d.undecodable())
		savedAs = slices.Concat(savedAs, []*codec.Codec{codec.UTF8(), d.now.own(), windows1252}, guessed)
	}
	for _, r := range d.readings(sample, alphabet) {
		for i, saved := range append(savedAs, r.readAs) {
			leavesJunk := r.again != nil || r.readAs != d.old && r.readAs != latin1 && r.readAs.Legacy()
			hidesJunk := leavesJunk && saved == ascii || r.again != nil && saved != codec.UTF8() && (saved != r.again || !codec.IsMultibyte(saved))
			if slices.Contains(savedAs[:min(i, len(savedAs))], saved) || hidesJunk {
				continue
			}
			for _, mark := range d.marks(saved) {
				a := accident{reading: r, savedAs: saved, mark: mark}
				list = append(list, a)
				if mark == "" || leavesJunk {
					continue
				}
				if r.skip == skipByte && r.table == nil {
					list = append(list, accident{reading: r, savedAs: saved, mark: mark, coarse: true})
				}
				if r.readAs == d.old && saved == d.old {
					a.spared = alphabet
					list = append(list, a)
				}
			}
		}
	}
	list = append(list, accident{reading: reading{readAs: d.old}, savedAs: ascii, mark: "?", approximates: true},
		accident{reading: reading{readAs: latin1, stripsBit: true}, savedAs: ascii})
	for _, mark := range fillers {
		byCharacter, byByte := reading{readAs: d.old}, reading{readAs: latin1}
		list = append(list, accident{reading: byCharacter, savedAs: ascii, mark: mark}, accident{reading: byByte, savedAs: ascii, mark: mark},
			accident{reading: byByte, savedAs: ascii, mark: mark, coarse: true})
	}
	return list
}

// marks returns those that the changed lines have, and last the empty one.
func (d difference) marks(savedAs *codec.Codec) (marks []string) {
	dot, _ := savedAs.Encode("・") // Windows has it for bytes that are not Shift-JIS
	for _, mark := range []string{replacement, "?", string(dot)} {
		fits := mark != replacement || savedAs == ascii || savedAs == codec.UTF8()
		if mark != "" && fits && strings.Contains(d.sample, mark) {
			marks = append(marks, mark)
		}
	}
	return append(marks, "")
}

// alphabet returns the non-ASCII characters of the changed lines.
func (d difference) alphabet() map[rune]bool {
	alphabet := map[rune]bool{}
	for _, i := range d.changed {
		text := d.now.lines[i].body
		if !utf8.ValidString(text) {
			text = decode(text, d.now.own())
		}
		for _, char := range text {
			if char >= utf8.RuneSelf {
				alphabet[char] = true
			}
		}
	}
	return alphabet
}

// undecodable returns the changed lines that are neither UTF-8 nor in the file's encoding.
func (d difference) undecodable() (data []byte) {
	for _, i := range d.changed {
		if body := d.now.lines[i].body; !utf8.ValidString(body) && !isValid(body, d.now.own()) {
			data = append(append(data, body...), '\n')
		}
	}
	return data
}

var (
	jisSymbols = map[rune]rune{'～': '〜', '－': '−', '∥': '‖', '￠': '¢', '￡': '£', '￢': '¬'}
	jisTables  = []map[rune]rune{jisSymbols, jisWith(map[rune]rune{'―': '—'}), jisWith(map[rune]rune{'\\': '¥', '~': '‾'})}
)

func jisWith(more map[rune]rune) map[rune]rune {
	maps.Copy(more, jisSymbols)
	return more
}

// readings returns the right reading, the usual wrong ones, and those of other pages that give the characters which are there now.
func (d difference) readings(sample []line, alphabet map[rune]bool) []reading {
	list := []reading{{readAs: d.old}}
	if d.old == shiftJIS || d.old == eucJP {
		for _, table := range jisTables {
			list = append(list, reading{readAs: d.old, table: table})
		}
	}
	if d.old.Legacy() {
		for _, again := range []*codec.Codec{nil, d.old, windows1252} { // which gives 锟斤拷 or ï¿½
			list = append(list, reading{readAs: codec.UTF8(), skip: skipSequence, again: again}, reading{readAs: codec.UTF8(), again: again})
		}
	}
	list = append(list, reading{readAs: latin1}) // after UTF-8, which also explains remnants where both make the same
	if len(alphabet) == 0 {
		return list
	}
	var data []byte
	for _, l := range sample {
		data = append(data, l.body+l.ending...)
	}
	// What was saved in the page that it was read in has its old bytes, apart from the pairs that broke.
	// The mark of Shift-JIS, 81 45, may complete a character.
	brokenUTF8 := d.old == codec.UTF8() && (!utf8.ValidString(d.sample) || strings.Contains(d.sample, "\x81E"))
	for _, page := range slices.Concat(ansiPages, codec.All()) {
		known := slices.ContainsFunc(list, func(r reading) bool { return r.readAs == page })
		if known || !page.Legacy() || !page.ASCIICompatible() {
			continue
		}
		skips := []skip{skipByte}
		if codec.IsMultibyte(page) {
			skips = []skip{skipPair, skipByte, skipSequence}
		}
		for _, skip := range skips {
			if r := (reading{readAs: page, skip: skip}); brokenUTF8 && len(skips) > 1 || isMostlyIn(alphabet, r.all(data)) {
				list = append(list, r, reading{readAs: page, skip: skip, narrow: true})
				if page == macCyrillic { // as it was before the euro
					list = append(list, reading{readAs: page, table: map[rune]rune{'€': '¤'}})
				}
			}
		}
	}
	return list
}

func isMostlyIn(alphabet map[rune]bool, text []rune) bool {
	balance := 0
	for _, char := range text {
		if alphabet[char] {
			balance++
		} else if char >= utf8.RuneSelf {
			balance--
		}
	}
	return balance >= 0
}

// A suspect is an accident with the evidence for it.
type suspect struct {
	accident
	lines, pieces int // that it makes, and that are there now. A piece counts for more if more than marks is left of it
	made          string
}

// rank orders accidents by how much of what they make of some lines is there now.
// Of those that make the same, it keeps the first few.
func (d difference) rank(accidents []accident, lines []line, mostTwins int) (suspects []suspect) {
	twins := map[string][]suspect{} // by what they make
	for _, a := range accidents {
		s := d.weigh(a, lines)
		twins[s.made] = append(twins[s.made], s)
		s.lines, s.pieces = twins[s.made][0].lines, twins[s.made][0].pieces
		isPossible := s.lines > 0 || s.pieces > 0 && !a.fills() || a.mark == "" && !a.misreads(d.old)
		if s.made != "" && len(twins[s.made]) <= mostTwins && isPossible {
			suspects = append(suspects, s)
		}
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Or(b.lines-a.lines, b.pieces-a.pieces) })
	return suspects
}

func (d difference) weigh(a accident, lines []line) suspect {
	const mostSought = 40
	s := suspect{accident: a}
	var made strings.Builder
	sought := 0
	for _, l := range lines {
		result := a.spoil(l.body, d.old)
		if result.text == l.body {
			continue
		}
		joins := a.swallowedBreaks([]line{l}, d.old)[0]
		made.WriteString(result.text)
		if !joins {
			made.WriteString("\n")
		}
		if d.isChanged[trimBlanks(result.text)] {
			s.lines++
			continue
		}
		// The line may have been edited, or joined to the next.
		sought += len(result.pieces)
		if rest := trimBlanks(result.text); a.mark == "" && result.lost > 0 && sought <= mostSought && strings.Contains(d.sample, rest) {
			s.pieces += len(rest) // dropped text has no pieces to show
		}
		for i, p := range result.pieces {
			if sought > mostSought || p.now.Start == p.now.End {
				continue
			}
			old, junk := l.body[p.old.Start:p.old.End], result.text[p.now.Start:p.now.End]
			weight := d.weighPiece(a, old, junk)
			if weight > 0 && a.mark != "" && i == len(result.pieces)-1 && joins {
				s.lines++
			} else {
				s.pieces += weight
			}
		}
	}
	s.made = made.String()
	return s
}

// weighPiece looks for what has become of some old bytes. A remnant counts for less than the very junk, and 0 means neither.
func (d difference) weighPiece(a accident, old, junk string) int {
	const smallSample = 1000
	survivors := func(text string) int { return len(strings.ReplaceAll(text, a.mark, "")) }
	if containsWhole(d.sample, junk, a.mark) {
		return 2 + survivors(junk)
	}
	if len(d.sample) < smallSample && len(old) >= leastRemnant && a.leavesRemnants(d.old) {
		if found, ok := a.findRemnant(d.sample, old); ok {
			return 1 + survivors(d.sample[found.Start:found.End])
		}
	}
	return 0
}
