// Package damage finds the lines of a text file that another program has spoiled.
//
//   - [Compare] finds them by an earlier [Version], and [Comparison.Mend] restores them.
//   - [Examine] lists those that the bytes alone show. A [Verdict] sums that list up, and is small enough to keep for every file.
//
// Compare lets accidents (accident.go) befall the lines that have vanished, and ranks them by how much of the result is there
// now (suspects.go). Under each of the likeliest it pairs the old lines with the new (align.go) and puts the old text back
// (restore.go). The one that explains the most is taken, if that is more than a person's edits would give by chance.
//
// For Examine, sound files are the rule, so a scan of the raw bytes (scan.go) first picks the few places that could be
// damage. Only their lines are judged: as text in the wrong encoding (mixed.go), or as text that was destroyed or encoded
// twice (garbled.go). Where the bytes leave doubt, the line counts as sound.
package damage

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A Kind is a way in which a line is damaged.
type Kind string

// The kinds, by the names that check reports.
const (
	Mixed   Kind = "mixed"   // UTF-8 in a legacy file, or legacy text in a UTF-8 one
	Garbled Kind = "garbled" // destroyed, or encoded twice

	// Only a comparison shows these.
	Replaced Kind = "replacement-characters" // its text has become U+FFFD or ?
	Dropped  Kind = "text-lost"              // its text is gone without a mark
)

// A Line is one damaged line.
type Line struct {
	Number int
	Kind   Kind
}

// A Report is all that is known of one file's damage.
type Report struct {
	Lines []Line // in order
	// AllUTF8 is set if a file under a legacy rule is UTF-8 throughout. Its
	// lines are then not mixed: either the rule is wrong or the whole file is.
	AllUTF8 bool
	// Misread is the encoding of lines that were read as Latin-1 and saved as UTF-8.
	Misread *codec.Codec
}

// Examine finds the damage in a text file. data includes any BOM. malformed says whether it
// has bytes that do not decode, which every caller knows already.
func Examine(data []byte, format codec.Format, malformed bool) Report {
	r := examineAll(data, format, malformed)
	if r.Lines == nil && !r.AllUTF8 {
		return r
	}
	if rest := withoutLabels(data); len(rest) < len(data) {
		return examineAll(rest, format, format.Codec.FirstInvalid(rest) >= 0)
	}
	return r
}

func examineAll(data []byte, format codec.Format, malformed bool) Report {
	c := format.Codec
	if format.BOM {
		data = bytes.TrimPrefix(data, c.BOM())
	}
	switch {
	case c == codec.UTF8():
		return examineUTF8(data, format.BOM, malformed)
	case c.Legacy() && c.ASCIICompatible():
		return examineLegacy(data, c)
	case c.Stateful() && malformed && bytes.Contains(data, []byte("\x1b$")):
		return examineISO2022(data)
	case c.Legacy():
		return Report{AllUTF8: sniff.ReadsBetterAsUTF8(data, c)}
	case mayBeGarbledWide(data, c):
		return garbledIn(c.AppendDecoded(nil, data), nil)
	}
	return Report{}
}

// A Verdict is the summary of a [Report]. The zero value is a sound file.
type Verdict struct {
	Mixed, Garbled Lines
	// ReadsBetterAsUTF8 is set for sound UTF-8 under a legacy rule. A garbled file never is.
	ReadsBetterAsUTF8 bool
}

// Lines counts some lines, and has the numbers of the first few.
type Lines struct {
	Count int32
	first [5]int32
}

// Verdict sums up the report.
func (r Report) Verdict() (v Verdict) {
	for _, line := range r.Lines {
		if line.Kind == Mixed {
			v.Mixed.Add(line.Number)
		} else {
			v.Garbled.Add(line.Number)
		}
	}
	v.ReadsBetterAsUTF8 = r.AllUTF8 && !v.Damaged()
	return v
}

// Count returns the number of damaged lines.
func (v Verdict) Count() int { return int(v.Mixed.Count + v.Garbled.Count) }

// Damaged reports whether any line is mixed or garbled.
func (v Verdict) Damaged() bool { return v.Count() > 0 }

// String gives "mixed line 3; garbled lines 5, 6".
func (v Verdict) String() string {
	var parts []string
	if v.Mixed.Count > 0 {
		parts = append(parts, string(Mixed)+" "+v.Mixed.String())
	}
	if v.Garbled.Count > 0 {
		parts = append(parts, string(Garbled)+" "+v.Garbled.String())
	}
	return strings.Join(parts, "; ")
}

// Add counts a line, which must come after those before.
func (l *Lines) Add(number int) {
	if int(l.Count) < len(l.first) {
		l.first[l.Count] = int32(number)
	}
	l.Count++
}

// First returns the number of the first line, or 0.
func (l Lines) First() int { return int(l.first[0]) }

// String gives "line 3", "lines 3, 8" or "lines 1, 2, 3, 4, 5 and 90 more".
func (l Lines) String() string {
	var numbers []string
	for _, n := range l.first[:min(int(l.Count), len(l.first))] {
		numbers = append(numbers, strconv.Itoa(int(n)))
	}
	if l.Count == 1 {
		return "line " + numbers[0]
	}
	return "lines " + report.AndMore(numbers, int(l.Count))
}

// splitLines cuts ASCII-compatible text into lines with their endings, as [codec.Text] counts them.
func splitLines(data []byte) [][]byte {
	newline := []byte("\n")
	if !bytes.Contains(data, newline) {
		newline = []byte("\r")
	}
	return slices.DeleteFunc(bytes.SplitAfter(data, newline), func(line []byte) bool { return len(line) == 0 })
}

// addMixed records mixed lines, unless they are garbled already.
func (r *Report) addMixed(numbers []int) {
	for _, number := range numbers {
		r.Lines = append(r.Lines, Line{number, Mixed})
	}
	slices.SortStableFunc(r.Lines, func(a, b Line) int { return a.Number - b.Number })
	r.Lines = slices.CompactFunc(r.Lines, func(a, b Line) bool { return a.Number == b.Number })
}
