// Package ungarble shows the real text of output that a shell has already garbled.
//
// The bytes are gone by then, but a line always garbles the same way. So each line is looked up among the garbled
// forms of the lines that the command may have printed.
//
//   - A [Source] is one such text: a file, or what a version control command prints.
//   - [Output] does the lookup. It changes only what has one answer.
//   - sources.go finds the sources of a command.
package ungarble

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const (
	blanks = " \t\r\n"
	// Lines that garble alike are told apart by the lines around them: at most reach on each side, and at least enough in all.
	reach, enough = 40, 2
	// maxRivals bounds that comparison. A line with more places, and more than one text, is left.
	maxRivals = 500
)

// A Source is a text whose lines may be in the output.
type Source struct {
	real    []string         // each line, less its blanks
	garbled [][]string       // the same, for each way of misreading it
	places  map[string][]int // the lines that have a garbled form
}

// NewSource pairs the lines of raw with those of its decoded text. The shell has read raw as UTF-8, or as one of pages.
// It returns nil if the two differ in their lines, as in UTF-16.
func NewSource(raw []byte, decoded string, pages []*codec.Codec) *Source {
	s := &Source{real: trimmedLines(strings.TrimPrefix(decoded, "\ufeff")), places: map[string][]int{}}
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
				s.places[line] = append(s.places[line], at)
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

// isPlain reports whether text is ASCII without the escapes of ISO-2022-JP.
func isPlain(text string) bool {
	return codec.IsASCII([]byte(text)) && !strings.Contains(text, "\x1b$")
}

// A place is a line of a source.
type place struct {
	source *Source
	line   int
}

func (p place) real() string { return p.source.real[p.line] }

// Output returns text with the real lines in the place of garbled ones. named are the sources that the command names,
// and open gives the file of a path that starts a line, or nil.
func Output(text string, named []*Source, open func(path string) *Source) string {
	o := output{lines: trimmedLines(text), named: named, open: open}
	shown := strings.Split(text, "\n")
	for at, line := range o.lines {
		if isPlain(line) {
			continue
		}
		if garbled, real := o.lookUp(at); garbled != real {
			start := strings.LastIndex(shown[at], garbled)
			shown[at] = shown[at][:start] + real + shown[at][start+len(garbled):]
		}
	}
	return strings.Join(shown, "\n")
}

type output struct {
	lines []string // less their blanks
	named []*Source
	open  func(path string) *Source
}

// What searches and numbering put before a line of a file: "a.c:12:", "> a.c:12:", "a.c-12-", "a.c:", "12:" or "12 ".
var (
	pathAndNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:> )?(?:(.+?):(\d+):|(.+?)-(\d+)-)`) })
	pathAlone     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^((?:\w:)?[^:]+):`) })
	numberAlone   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+(?:\s*[-:|]|\s)`) })
)

// lookUp returns the part of a line that is some source's, and its real text. They are equal if there is no one answer.
func (o output) lookUp(at int) (garbled, real string) {
	line := o.lines[at]
	after := func(prefix string) string { return strings.TrimLeft(line[len(prefix):], blanks) }
	garbled, places := line, placesOf(line, o.named...)
	if m := pathAndNumber().FindStringSubmatch(line); places == nil && m != nil {
		number, _ := strconv.Atoi(m[2] + m[4]) // one that is too large is no line
		garbled = after(m[0])
		places = slices.DeleteFunc(placesOf(garbled, o.open(m[1]+m[3])), func(p place) bool { return p.line != number-1 })
	}
	if m := pathAlone().FindStringSubmatch(line); len(places) == 0 && m != nil {
		garbled = after(m[0])
		places = placesOf(garbled, o.open(m[1]))
	}
	if prefix := numberAlone().FindString(line); len(places) == 0 && prefix != "" {
		garbled = after(prefix)
		places = placesOf(garbled, o.named...)
	}
	isSound := slices.ContainsFunc(places, func(p place) bool { return p.real() == garbled })
	if !isSound && !agree(places) {
		places = o.bestSurrounded(at, places)
	}
	if isSound || len(places) == 0 || !agree(places) {
		return garbled, garbled
	}
	return garbled, places[0].real()
}

func placesOf(garbled string, sources ...*Source) (places []place) {
	for _, s := range sources {
		if s == nil {
			continue
		}
		for _, line := range s.places[garbled] {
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

// matchingNeighbours goes one way until the output and the source differ. Blank lines prove nothing, and are not counted.
func (o output) matchingNeighbours(at int, p place, step int) (count int) {
	for distance := 1; distance <= reach; distance++ {
		here, there := at+step*distance, p.line+step*distance
		if here < 0 || here >= len(o.lines) || there < 0 || there >= len(p.source.real) {
			break
		}
		line := o.lines[here]
		unnumbered := strings.TrimLeft(strings.TrimLeft(line, "0123456789"), blanks+"-:|")
		if !slices.ContainsFunc(p.source.garbled, func(form []string) bool { return form[there] == line || form[there] == unnumbered }) {
			break
		}
		if line != "" {
			count++
		}
	}
	return count
}
