package patch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
)

const bom = "\uFEFF"

// A block replaces the lines from first up to end with the added lines of a patch.
type block struct {
	number     int
	first, end int
	added      []line
}

// A splicer makes one file's next text from hunks.
type splicer struct {
	file    *project.File
	text    *codec.Text
	lines   []string // of its view, without line breaks
	blocks  []block
	bom     bool // the result has one
	unended bool // the result's last line has no line break
	// showsEndings holds while each old line ends in the patch as it does in the file. Then the patch
	// says how its new lines end too. Otherwise they end like the file's.
	showsEndings bool
}

func newSplicer(file *project.File, text *codec.Text) *splicer {
	s := &splicer{file: file, text: text, bom: text.Format().BOM, showsEndings: true}
	if view := text.View(); view != "" {
		s.unended = !strings.HasSuffix(view, "\n")
		s.lines = strings.Split(strings.TrimSuffix(view, "\n"), "\n")
	}
	return s
}

// place finds every hunk's place, and collects its blocks.
func (s *splicer) place(ctx context.Context, of *section, hunks []*hunk) error {
	finder, compared := &locator{section: of, name: s.file.Name, lines: s.lines}, false
	for _, h := range hunks {
		at, err := finder.locate(h)
		if err != nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		s.takeEnds(h, at)
		inBlock := false
		for _, l := range h.lines {
			if l.kind != kept && !inBlock {
				s.blocks = append(s.blocks, block{number: l.number, first: at, end: at})
			}
			inBlock = l.kind != kept
			if l.kind == added {
				b := &s.blocks[len(s.blocks)-1]
				if b.first == 0 && b.added == nil {
					l.text = strings.TrimPrefix(l.text, bom)
				}
				b.added = append(b.added, l)
				continue
			}
			if at < len(s.lines)-1 || strings.HasSuffix(s.text.View(), "\n") {
				s.showsEndings, compared = s.showsEndings && s.endingOf(at) == endingOf(l), true
			}
			at++
			if l.kind == removed {
				s.blocks[len(s.blocks)-1].end = at
			}
		}
	}
	if of.rewrites {
		last := &s.blocks[len(s.blocks)-1]
		last.first, last.end = 0, len(s.lines)
	}
	if !compared { // the file is new or has one line, or the hunks have no context
		s.showsEndings = slices.ContainsFunc(s.blocks, func(b block) bool {
			return slices.ContainsFunc(b.added, func(l line) bool { return l.crlf })
		})
	}
	slices.SortStableFunc(s.blocks, func(a, b block) int { return cmp.Or(a.first-b.first, a.end-b.end) })
	for i := 1; i < len(s.blocks); i++ {
		if a, b := s.blocks[i-1], s.blocks[i]; b.first < a.end {
			return faultAt(b.number, "This changes the same lines of %s as line %d of the patch. Make one hunk of the two.",
				s.file.Name, a.number)
		}
	}
	return nil
}

// takeEnds notes what a hunk says of the BOM, and of the last line break.
func (s *splicer) takeEnds(h *hunk, at int) {
	old, now := h.side(added), h.side(removed)
	hasBOM := func(side []line) bool { return len(side) > 0 && strings.HasPrefix(side[0].text, bom) }
	if at == 0 && hasBOM(old) != hasBOM(now) && (len(old) > 0 || len(s.lines) == 0) {
		s.bom = hasBOM(now)
	}
	isUnended := func(side []line) bool { return len(side) > 0 && side[len(side)-1].unended }
	if isUnended(old) != isUnended(now) {
		s.unended = isUnended(now)
	}
}

func endingOf(l line) codec.Ending {
	if l.crlf {
		return codec.CRLF
	}
	return codec.LF
}

func (s *splicer) endingOf(index int) codec.Ending {
	if endings := s.text.Endings(); !endings.Mixed() || endings.NL > 0 {
		return endings.Dominant()
	}
	crlf, _ := s.text.Format().Codec.Encode("\r\n") // every encoding has them
	if bytes.HasSuffix(s.text.Bytes()[:s.text.LineSpan(index+1, index+1).End], crlf) {
		return codec.CRLF
	}
	return codec.LF
}

// changes returns the blocks as changes to the view.
func (s *splicer) changes() []codec.Change {
	view := s.text.View()
	changes := make([]codec.Change, 0, len(s.blocks))
	index, offset := 0, 0
	offsetOf := func(wanted int) int {
		for ; index < wanted; index++ {
			offset += len(s.lines[index]) + 1
		}
		return offset // which counts a last line break that the view may lack
	}
	for _, b := range s.blocks {
		var text strings.Builder
		for _, l := range b.added {
			text.WriteString(l.text + "\n")
		}
		span := codec.Span{Start: offsetOf(b.first), End: offsetOf(b.end)}
		if last := len(changes) - 1; last >= 0 && changes[last].End == span.Start {
			changes[last].End, changes[last].Text = span.End, changes[last].Text+text.String()
		} else {
			changes = append(changes, codec.Change{Span: span, Text: text.String()})
		}
	}
	if len(changes) > 0 && changes[len(changes)-1].End >= len(view) && s.blocks[len(s.blocks)-1].end == len(s.lines) {
		last := &changes[len(changes)-1]
		if last.Start > len(view) {
			last.Start, last.Text = len(view), "\n"+last.Text
		}
		last.End = len(view)
		if s.unended {
			last.Text = strings.TrimSuffix(last.Text, "\n")
		}
	}
	return changes
}

// result returns the text with the blocks in it. Every other byte stays.
func (s *splicer) result() (*codec.Text, error) {
	text := s.text
	if s.bom && text.Format().Codec.Legacy() {
		if !codec.IsASCII(text.Bytes()) {
			return nil, changesEncoding(s.blocks[0].number, s.file.Name)
		}
		text, _ = codec.Open(text.Bytes(), codec.Format{Codec: codec.UTF8()}) // the BOM wins over the rule
	}
	format := text.Format()
	result, _, err := s.file.Splice(text, s.changes(), s.file.Rule.EOL)
	if err != nil {
		return nil, &Error{s.lineOf(err, format.Codec), err}
	}
	if s.bom == format.BOM && !s.hasOtherEndings() {
		return result, nil
	}
	result, err = s.restyle(result)
	if err != nil {
		return nil, &Error{s.blocks[0].number, s.file.UnwritableError(err)}
	}
	return result, nil
}

// hasOtherEndings reports whether the patch asks for line endings that a splice does not give by itself.
func (s *splicer) hasOtherEndings() bool {
	endings := s.text.Endings()
	return s.showsEndings && (endings.Mixed() || slices.ContainsFunc(s.blocks, func(b block) bool {
		return slices.ContainsFunc(b.added, func(l line) bool { return !l.unended && endingOf(l) != endings.Dominant() })
	}))
}

// restyle gives the spliced text its BOM, and the line endings that the patch shows.
func (s *splicer) restyle(spliced *codec.Text) (*codec.Text, error) {
	if !s.showsEndings {
		return spliced.Rewrite(spliced.View(), codec.Style{BOM: s.bom, KeepEndings: true})
	}
	var endings []codec.Ending
	index := 0
	for _, b := range append(s.blocks, block{first: len(s.lines)}) {
		for ; index < b.first; index++ {
			endings = append(endings, cmp.Or(s.endingOf(index), codec.LF))
		}
		for _, l := range b.added {
			endings = append(endings, endingOf(l))
		}
		index = b.end
	}
	var content strings.Builder
	for i, text := range strings.Split(spliced.View(), "\n") {
		if i > 0 {
			content.WriteString(string(endings[i-1]))
		}
		content.WriteString(text)
	}
	return spliced.Rewrite(content.String(), codec.Style{BOM: s.bom})
}

// lineOf finds the line of the patch that a failed splice is about.
func (s *splicer) lineOf(failure error, c *codec.Codec) int {
	if _, unmappable := errors.AsType[*codec.UnmappableError](failure); unmappable {
		for _, b := range s.blocks {
			for _, l := range b.added {
				if _, err := c.Encode(l.text); err != nil {
					return l.number
				}
			}
		}
	}
	return s.blocks[0].number
}

// recodes returns the first block that puts non-ASCII text in its own place. A program prints
// that only if the bytes differ.
func (s *splicer) recodes() (number int, found bool) {
	for _, b := range s.blocks {
		index, nonASCII := b.first, false
		same := slices.EqualFunc(s.lines[b.first:b.end], b.added, func(text string, l line) bool {
			index, nonASCII = index+1, nonASCII || !codec.IsASCII(text)
			return text == l.text && s.endingOf(index-1) == endingOf(l)
		})
		changesBOM := b.first == 0 && s.bom != s.text.Format().BOM
		changesLastBreak := b.end == len(s.lines) && s.unended == strings.HasSuffix(s.text.View(), "\n")
		if same && nonASCII && !changesBOM && !changesLastBreak {
			return b.number, true
		}
	}
	return 0, false
}

func changesEncoding(number int, name string) error {
	return faultAt(number, "This changes the encoding of %s, which a patch cannot do. Leave the file out of the patch, "+
		"or make the patch from after that change and run `codepage-bridge convert` first.", name)
}
