// Package ungarble shows the real text of output that a shell has already garbled.
//
// The bytes are gone by then, but a line always garbles the same way. So each line is looked up among the garbled
// forms of the lines that the command may have printed.
//
//   - An [Original] is one such text: a file, or what a version control command prints.
//   - A [Lookup] finds each line of the output in them. It changes only what has one answer.
//   - originals.go finds the originals of a command.
package ungarble

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

const (
	blanks = " \t\r\n"
	// Lines that garble alike are told apart by the lines around them: at most reach on each side, and at least enough in all.
	reach, enough = 40, 2
	// maxRivals bounds that comparison. A line with more places, and more than one text, is left.
	maxRivals = 500
	// A wrapped line has at most maxPieces. All but the last fill 80 columns or more, some with wide characters.
	maxPieces, shortestPiece = 40, 38
)

// An Original is a text whose lines may be in the output.
type Original struct {
	real    []string         // each line, less its blanks
	garbled [][]string       // the same, for each way of misreading it
	places  map[string][]int // the lines that have a garbled form
}

// NewOriginal pairs the lines of raw with those of its decoded text. The shell has read raw as UTF-8, or as one of pages.
// It returns nil if the two differ in their lines, as in UTF-16.
func NewOriginal(raw []byte, decoded string, pages []*codec.Codec) *Original {
	s := &Original{real: trimmedLines(strings.TrimPrefix(decoded, "\ufeff")), places: map[string][]int{}}
	// This decoder puts U+FFFD where those of .NET, JavaScript and Rust do, and never fails.
	asUTF8, _ := unicode.UTF8.NewDecoder().Bytes(raw)
	s.garbled = append(s.garbled, trimmedLines(strings.TrimPrefix(string(asUTF8), "\ufeff")))
	for _, page := range pages {
		s.garbled = append(s.garbled, trimmedLines(string(page.AppendDecoded(nil, raw))))
	}
	for _, lines := range s.garbled {
		if len(lines) != len(s.real) {
			return nil
		}
		for at, line := range lines {
			if !isPlain(line) {
				s.places[key(line)] = append(s.places[key(line)], at)
			}
		}
	}
	return s
}

func trimmedLines(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.Trim(line, blanks)
	}
	return lines
}

// key leaves out the blanks, which wrapping can drop.
func key(line string) string { return strings.Join(strings.Fields(line), "") }

// isPlain reports whether text is ASCII without the escapes of ISO-2022-JP.
func isPlain(text string) bool {
	return codec.IsASCII([]byte(text)) && !strings.Contains(text, "\x1b$")
}

// A place is a line of an original.
type place struct {
	original *Original
	line     int
}

func (p place) real() string { return p.original.real[p.line] }

// A Lookup holds what may be in one output.
type Lookup struct {
	Named []*Original                 // by the command
	Open  func(path string) *Original // the file of a path that starts a line, or nil
	Wraps bool                        // long lines are broken at the console's width
}

// Output returns text with the real lines in the place of garbled ones.
func (l Lookup) Output(text string) string {
	o := output{l, trimmedLines(text)}
	lines := strings.Split(text, "\n")
	var shown []string
	for at := 0; at < len(lines); {
		line, pieces := o.realLine(at, lines[at:])
		shown, at = append(shown, line), at+pieces
	}
	return strings.Join(shown, "\n")
}

type output struct {
	Lookup
	lines []string // less their blanks
}

// realLine returns what to show for the first of lines, and how many of them were pieces of it.
func (o output) realLine(at int, lines []string) (_ string, pieces int) {
	joined := ""
	for i, piece := range lines[:min(len(lines), maxPieces)] {
		joined = strings.TrimSuffix(joined, "\r") + piece
		if garbled, real, found := o.lookUp(at, strings.Trim(joined, blanks)); found {
			start := strings.LastIndex(joined, garbled)
			return joined[:start] + real + joined[start+len(garbled):], i + 1
		}
		if !o.Wraps || utf8.RuneCountInString(piece) < shortestPiece {
			break
		}
	}
	return lines[0], 1
}

// What searches and numbering put before a line of a file: "a.c:12:", "> a.c:12:", "a.c-12-", "a.c:", "12:" or "12 ".
var (
	pathAndNumber = lazy.Regexp(`^(?:> )?(?:(.+?):(\d+):|(.+?)-(\d+)-)`)
	pathAlone     = lazy.Regexp(`^((?:\w:)?[^:]+):`)
	numberAlone   = lazy.Regexp(`^\d+(?:\s*[-:|]|\s)`)
)

// lookUp returns the part of a line that is some original's, and its real text, if there is one answer.
func (o output) lookUp(at int, line string) (garbled, real string, found bool) {
	if isPlain(line) {
		return "", "", false
	}
	after := func(prefix string) string { return strings.TrimLeft(line[len(prefix):], blanks) }
	garbled, places := line, placesOf(line, o.Named...)
	if m := pathAndNumber().FindStringSubmatch(line); places == nil && m != nil {
		number, _ := strconv.Atoi(m[2] + m[4]) // one that is too large is no line
		garbled = after(m[0])
		places = slices.DeleteFunc(placesOf(garbled, o.Open(m[1]+m[3])), func(p place) bool { return p.line != number-1 })
	}
	if m := pathAlone().FindStringSubmatch(line); len(places) == 0 && m != nil {
		garbled = after(m[0])
		places = placesOf(garbled, o.Open(m[1]))
	}
	if prefix := numberAlone().FindString(line); len(places) == 0 && prefix != "" {
		garbled = after(prefix)
		places = placesOf(garbled, o.Named...)
	}
	if slices.ContainsFunc(places, func(p place) bool { return p.real() == garbled }) {
		return garbled, garbled, true
	}
	if !agree(places) {
		places = o.bestSurrounded(at, places)
	}
	if len(places) == 0 || !agree(places) {
		return "", "", false
	}
	return garbled, places[0].real(), true
}

func placesOf(garbled string, originals ...*Original) (places []place) {
	for _, s := range originals {
		if s == nil {
			continue
		}
		for _, line := range s.places[key(garbled)] {
			places = append(places, place{s, line})
		}
	}
	return places
}

func agree(places []place) bool {
	return !slices.ContainsFunc(places, func(p place) bool { return p.real() != places[0].real() })
}

// bestSurrounded returns the places whose neighbours match most of those of a line of the output.
func (o output) bestSurrounded(at int, places []place) (best []place) {
	if len(places) > maxRivals {
		return nil
	}
	most := enough
	for _, p := range places {
		count := o.matchingNeighbours(at, p, -1) + o.matchingNeighbours(at, p, +1)
		if count > most {
			most, best = count, nil
		}
		if count == most {
			best = append(best, p)
		}
	}
	return best
}

// matchingNeighbours goes one way until the output and the original differ. Blank lines prove nothing, and are not counted.
func (o output) matchingNeighbours(at int, p place, step int) (count int) {
	for distance := 1; distance <= reach; distance++ {
		here, there := at+step*distance, p.line+step*distance
		if here < 0 || here >= len(o.lines) || there < 0 || there >= len(p.original.real) {
			break
		}
		line := o.lines[here]
		unnumbered := strings.TrimLeft(strings.TrimLeft(line, "0123456789"), blanks+"-:|")
		if !slices.ContainsFunc(p.original.garbled, func(form []string) bool { return form[there] == line || form[there] == unnumbered }) {
			break
		}
		if line != "" {
			count++
		}
	}
	return count
}
