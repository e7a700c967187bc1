package codec

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec/internal/diff"
)

// narrow takes out of the changes what their old and new text share: first
// lines, then bad-byte markers, then characters. The last two steps are only
// needed where encoding the old text again would not give back its bytes.
//
// moved gives, by index, the changes whose text is a line that stood elsewhere,
// and the bytes that it had there.
func (t *Text) narrow(changes []Change) (narrowed []Change, moved map[int]Span) {
	n := narrower{Text: t, cursor: t.Cursor(), narrowed: make([]Change, 0, len(changes)), moved: map[int]Span{}}
	n.scratch = t.newSplicer(t.Endings().Dominant)
	var blocks []Change
	for _, change := range changes {
		blocks = t.splitByLines(blocks[:0], change)
		removed := n.movableLines(blocks)
		for _, block := range blocks {
			n.takeAroundMoved(block, removed)
		}
	}
	return n.narrowed, n.moved
}

type narrower struct {
	*Text
	cursor   *Cursor
	scratch  *splicer
	narrowed []Change
	moved    map[int]Span
}

// movableLines returns the old lines of the blocks that are not ASCII, by their
// text, if any of them has a duplicate code that the encoder would not choose.
func (n *narrower) movableLines(blocks []Change) map[string]Span {
	if !n.format.Codec.Legacy() || len(blocks) == 1 && !strings.Contains(blocks[0].Text, "\n") {
		return nil
	}
	lines, anyDuplicate := map[string]Span{}, false
	for _, block := range blocks {
		at := block.Start
		for line := range strings.SplitSeq(n.ViewPart(block.Span), "\n") {
			if utf8.RuneCountInString(line) < len(line) && indexMarker(line) < 0 {
				original, same := n.encodesBack(Span{at, at + len(line)})
				lines[line], anyDuplicate = original, anyDuplicate || !same
			}
			at += len(line) + 1
		}
	}
	if !anyDuplicate {
		return nil
	}
	return lines
}

// takeAroundMoved takes a block, with each removed line that comes back in it as
// a change of its own. The longest stretch between those replaces the old text.
func (n *narrower) takeAroundMoved(block Change, removed map[string]Span) {
	if len(removed) == 0 {
		n.take(block)
		return
	}
	var stretches, returned []string
	at, done := 0, 0
	for line := range strings.SplitSeq(block.Text, "\n") {
		if _, ok := removed[line]; ok {
			stretches, returned, done = append(stretches, block.Text[done:at]), append(returned, line), at+len(line)
		}
		at += len(line) + 1
	}
	stretches = append(stretches, block.Text[done:])
	longest := slices.Index(stretches, slices.MaxFunc(stretches, func(a, b string) int { return len(a) - len(b) }))
	old := Span{block.Start, block.Start}
	for i, stretch := range stretches {
		if i == longest {
			old.End = block.End
		}
		n.take(Change{old, stretch})
		old.Start = old.End
		if i < len(returned) {
			n.moved[len(n.narrowed)] = removed[returned[i]]
			n.narrowed = append(n.narrowed, Change{old, returned[i]})
		}
	}
}

func (n *narrower) take(change Change) {
	if !n.takeWhole(change) {
		for _, betweenMarkers := range n.split(nil, change, markerTokens) {
			n.takeByCharacters(betweenMarkers)
		}
	}
}

// takeWhole takes a change as it is, if its old text encodes to its old bytes.
func (n *narrower) takeWhole(change Change) bool {
	_, same := n.encodesBack(change.Span)
	if same {
		n.narrowed = append(n.narrowed, change)
	}
	return same
}

// encodesBack returns the bytes of a span of the view, and whether encoding its
// text gives just those.
func (n *narrower) encodesBack(inView Span) (original Span, same bool) {
	text := n.ViewPart(inView)
	original, _ = n.cursor.ByteSpan(inView)
	n.scratch.out, n.scratch.set = n.scratch.out[:0], n.setAt(original.Start)
	n.scratch.imitate(n.Text, original.Start)
	return original, indexMarker(text) < 0 && n.scratch.encode(text) && bytes.Equal(n.scratch.out, n.data[original.Start:original.End])
}

// takeByCharacters compares a very large block line against line, since
// comparing all its characters at once would take a hundred times its size.
func (n *narrower) takeByCharacters(change Change) {
	const largeBlock = 256 << 10
	old := n.ViewPart(change.Span)
	for large := len(old) > largeBlock; large; {
		oldEnd, newEnd := strings.IndexByte(old, '\n')+1, strings.IndexByte(change.Text, '\n')+1
		if oldEnd == 0 || newEnd == 0 {
			break
		}
		if line := (Change{Span{change.Start, change.Start + oldEnd}, change.Text[:newEnd]}); !n.takeWhole(line) {
			n.narrowed = n.split(n.narrowed, line, characterTokens)
		}
		change.Start, change.Text, old = change.Start+oldEnd, change.Text[newEnd:], old[oldEnd:]
	}
	n.narrowed = n.split(n.narrowed, change, characterTokens)
}

// splitByLines is split by lines, but passes quickly over the equal start and
// end of a large file.
func (t *Text) splitByLines(dst []Change, change Change) []Change {
	old := t.ViewPart(change.Span)
	if old != change.Text && !strings.Contains(old, "\n") && !strings.Contains(change.Text, "\n") {
		return append(dst, change)
	}
	head := strings.LastIndexByte(old[:SharedPrefix(old, change.Text)], '\n') + 1
	tail := SharedSuffix(old[head:], change.Text[head:])
	_, wholeLines, _ := strings.Cut(old[len(old)-tail:], "\n")
	tail = len(wholeLines)
	return t.split(dst, Change{Span{change.Start + head, change.End - tail}, change.Text[head : len(change.Text)-tail]}, lineTokens)
}

// split appends the parts of a change that lie between the tokens that its old
// and new text share.
func (t *Text) split(dst []Change, change Change, tokenize func(string) []Span) []Change {
	oldText, newText := t.ViewPart(change.Span), change.Text
	oldTokens, newTokens := tokenize(oldText), tokenize(newText)
	oldDone, newDone := 0, 0
	upTo := func(oldAt, newAt int) {
		if oldText[oldDone:oldAt] != newText[newDone:newAt] {
			dst = append(dst, Change{Span{change.Start + oldDone, change.Start + oldAt}, newText[newDone:newAt]})
		}
	}
	diff.Align(substrings(oldText, oldTokens), substrings(newText, newTokens), func(i, j int) {
		upTo(oldTokens[i].Start, newTokens[j].Start)
		oldDone, newDone = oldTokens[i].End, newTokens[j].End
	})
	upTo(len(oldText), len(newText))
	return dst
}

func substrings(text string, spans []Span) []string {
	parts := make([]string, len(spans))
	for i, s := range spans {
		parts[i] = text[s.Start:s.End]
	}
	return parts
}

func lineTokens(text string) (tokens []Span) {
	at := 0
	for line := range strings.Lines(text) {
		tokens = append(tokens, Span{at, at + len(line)})
		at += len(line)
	}
	return tokens
}

func markerTokens(text string) (tokens []Span) {
	for at := 0; ; at += markerSize {
		next := indexMarker(text[at:])
		if next < 0 {
			return tokens
		}
		at += next
		tokens = append(tokens, Span{at, at + markerSize})
	}
}

// characterTokens leaves markers out, so that no part of one is ever shared,
// and keeps Big5-HKSCS's two-code-point characters whole.
func characterTokens(text string) (tokens []Span) {
	for at := 0; at < len(text); {
		if startsWithMarker(text[at:]) {
			at += markerSize
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if mark, markSize := utf8.DecodeRuneInString(text[at+size:]); (r == 'Ê' || r == 'ê') && (mark == '\u0304' || mark == '\u030C') {
			size += markSize
		}
		tokens = append(tokens, Span{at, at + size})
		at += size
	}
	return tokens
}
