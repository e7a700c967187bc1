package repair

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// maxCandidates bounds the pieces of old text that an edited line is compared with.
const maxCandidates = 2000

// A piece is a stretch of non-ASCII text on an old line, with the question marks that touch it.
type piece struct {
	old, mangled  string
	before, after string // the rest of its line, mangled too
	questions     int    // that its line has always had
	reserved      bool   // its line, unedited, may be elsewhere in the file
}

// A fit says how well the surroundings of some lost text agree with those of a piece, in characters.
type fit struct{ before, after, line int }

func (f fit) atLeast(g fit) bool {
	return f.before >= g.before && f.after >= g.after && f.line >= g.line
}

// A claim is the place on a line where a piece is taken to be.
type claim struct {
	line, at int
	piece    *piece
	fit      fit
}

// matchEdited handles the lines that no old line turns into as a whole.
func (j *job) matchEdited(s *source, edited []int, unpaired map[string]int) {
	pieces, inGap := map[int][]*piece{}, map[span][]*piece{}
	candidates := func(gap span) []*piece {
		if list, ok := inGap[gap]; ok {
			return list
		}
		var list []*piece
		for i := gap.start; i < gap.end && len(list) <= maxCandidates; i++ {
			if mangled, ok := s.mangled[s.lines[i].text]; ok && !s.aligned.taken[i] {
				if pieces[i] == nil {
					pieces[i] = s.pieces(s.lines[i].text, unpaired[mangled] > 0)
				}
				list = append(list, pieces[i]...)
			}
		}
		if len(list) > maxCandidates {
			list = nil
		}
		inGap[gap] = list
		return list
	}
	claims, rivals := map[int][]claim{}, map[*piece][]claim{}
	for _, i := range edited {
		text := j.now.lines[i].text
		if losses(text) == 0 && s.mishap.readAs != nil && (s.explained > 0 || s.mishap.readAs == lineCodec(s.format.Codec)) {
			continue // it can be re-encoded
		}
		found, certain := s.claimPieces(i, text, candidates(s.aligned.gap[i]))
		if found == nil && certain {
			found, certain = s.claimPieces(i, text, candidates(span{0, len(s.lines)}))
		}
		if !certain {
			s.ambiguous[i] = true
			continue
		}
		for _, c := range found {
			claims[i], rivals[c.piece] = append(claims[i], c), append(rivals[c.piece], c)
		}
	}
	for i, found := range claims {
		contested := func(c claim) bool {
			rival := func(other claim) bool { return other != c && (other.fit == c.fit || !c.fit.atLeast(other.fit)) }
			return !isDistinctive(c.piece.mangled, c.piece.old) && (c.piece.reserved || slices.ContainsFunc(rivals[c.piece], rival))
		}
		if slices.ContainsFunc(found, contested) {
			s.ambiguous[i] = true
		} else if text, ok := j.splice(s, j.now.lines[i].text, found); !ok {
			s.weaklyMatched[i] = true
		} else if !s.weaklyMatched[i] && text != j.now.lines[i].text {
			s.restored[i] = text
		}
	}
}

func (s *source) pieces(old string, reserved bool) (pieces []*piece) {
	c, data := lineCodec(s.format.Codec), []byte(old)
	var whole string
	var starts []int
	for at := 0; at < len(data); {
		start := at
		for at < len(data) && (data[at] >= utf8.RuneSelf || data[at] == '?') {
			_, size := c.DecodeRune(data[at:])
			at += size
		}
		at = max(at, start+1)
		mangled := s.mishap.apply(old[start:at])
		if !codec.IsASCII(old[start:at]) {
			pieces, starts = append(pieces, &piece{old: old[start:at], mangled: mangled, questions: strings.Count(old, "?"), reserved: reserved}), append(starts, len(whole))
		}
		if whole += mangled; len(pieces) > maxCandidates || len(whole) > 1<<14 {
			return nil
		}
	}
	for n, p := range pieces {
		p.before, p.after = whole[:starts[n]], whole[starts[n]+len(p.mangled):]
	}
	return pieces
}

// claimPieces finds the pieces on a line. It is not certain if two with different text fit one place equally well.
func (s *source) claimPieces(line int, text string, candidates []*piece) (claims []claim, certain bool) {
	for at := 0; at < len(text); at++ {
		var fitting []claim
		weak := false
		for _, p := range candidates {
			if !strings.HasPrefix(text[at:], p.mangled) {
				continue
			}
			before, after := text[:at], text[at+len(p.mangled):]
			if endsInMark(before) || strings.HasPrefix(after, "?") || strings.HasPrefix(after, replacement) {
				continue // only a part of what was lost
			}
			whole := p.before + p.mangled + p.after
			c := claim{line, at, p, fit{sharedEnd(before, p.before), sharedStart(after, p.after), sharedStart(text, whole) + sharedEnd(text, whole)}}
			if !c.isSupported(text) {
				weak = weak || c.fit.before+c.fit.after >= 2
				continue
			}
			if len(fitting) > 0 && len(p.mangled) < len(fitting[0].piece.mangled) {
				continue
			}
			if len(fitting) > 0 && len(p.mangled) > len(fitting[0].piece.mangled) {
				fitting = nil
			}
			fitting = append(fitting, c)
		}
		if fitting == nil {
			s.weaklyMatched[line] = s.weaklyMatched[line] || weak
			continue
		}
		best := slices.MaxFunc(fitting, func(a, b claim) int {
			return a.fit.before + a.fit.after + a.fit.line - b.fit.before - b.fit.after - b.fit.line
		})
		if slices.ContainsFunc(fitting, func(c claim) bool {
			return c.piece.old != best.piece.old && (c.fit == best.fit || !best.fit.atLeast(c.fit))
		}) {
			return nil, false
		}
		claims, at = append(claims, best), at+len(best.piece.mangled)-1
	}
	return claims, true
}

// isSupported asks for more agreement the less there is to recognise a piece by. A lone ? may be an operator.
func (c claim) isSupported(text string) bool {
	agreement := c.fit.before + c.fit.after
	switch whole := c.piece.before + c.piece.mangled + c.piece.after; {
	case isDistinctive(c.piece.mangled, c.piece.old), len(whole) >= 8 && strings.Contains(text, whole):
		return true
	case c.piece.mangled == "?" && !touchesLetter(text[max(c.at-1, 0):min(c.at+2, len(text))]):
		return agreement >= 6
	}
	return agreement+min(losses(c.piece.mangled)/4, 1) >= 3
}

// isDistinctive reports whether so much of a text survived the damage that no other text is likely to end up the same.
func isDistinctive(mangled, old string) bool {
	survivors := 0
	for _, r := range mangled {
		if r >= utf8.RuneSelf && !strings.ContainsRune(replacement+`锟斤拷`+`ï¿½`, r) {
			survivors++
		}
	}
	return losses(mangled) <= strings.Count(old, "?") || survivors >= 2 && utf8.ValidString(mangled) || len(trailBytes.FindAllString(mangled, 3)) == 3
}

// trailBytes matches the second halves of Shift-JIS and Big5 characters, and the rest of Latin words.
var trailBytes = regexp.MustCompile(`\x{FFFD}[@-~]`)

func endsInMark(text string) bool {
	return strings.HasSuffix(text, "?") || strings.HasSuffix(text, replacement)
}

// sharedStart counts what two texts start with, less the spaces. Reaching the end of both counts for two.
func sharedStart(a, b string) (count int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		count += weight(a[i])
	}
	return count + equalityBonus(a, b)
}

func sharedEnd(a, b string) (count int) {
	for i := 1; i <= min(len(a), len(b)) && a[len(a)-i] == b[len(b)-i]; i++ {
		count += weight(a[len(a)-i])
	}
	return count + equalityBonus(a, b)
}

func weight(b byte) int {
	if b == ' ' || b == '\t' || !utf8.RuneStart(b) {
		return 0
	}
	return 1
}

func equalityBonus(a, b string) int {
	if a == b {
		return 2
	}
	return 0
}

// splice puts the claimed pieces into a line. It fails if any of the rest is lost too.
func (j *job) splice(s *source, text string, claims []claim) (_ string, ok bool) {
	var out strings.Builder
	done := 0
	for _, c := range append(claims, claim{at: len(text), piece: &piece{}}) {
		rest := text[done:c.at]
		reencoded, reason := j.reencode(rest, s)
		old, ok := j.inTargetEncoding(s, c.piece.old)
		if reason != "" || !ok || s.leavesQuestionMarks() && looksLost(rest) && strings.Count(rest, "?") > claims[0].piece.questions {
			return "", false
		}
		out.WriteString(reencoded + old)
		done = c.at + len(c.piece.mangled)
	}
	return out.String(), true
}

var (
	lostMarks = regexp.MustCompile(`\?\?|[A-Za-z]\?[A-Za-z]`)
	operators = regexp.MustCompile(`[\w)\]] \?\?=? \S|\w\?\w+:|\?\w+=`) // a ?? b, a?b:c and page?id=1
)

// looksLost reports whether a line has question marks where neither prose nor code has them.
func looksLost(text string) bool {
	return strings.Contains(text, "?") && lostMarks.MatchString(text) && lostMarks.MatchString(operators.ReplaceAllString(text, " "))
}
