package sniff

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Evidence is what one file's bytes say about its encoding. It is small, and keeps no hold on them.
type Evidence struct {
	options []option // the cheapest first
	noise   float32  // cost of being in no encoding that we know
	line    []byte
	slight  bool // there are only a few characters, which may as well be symbols
}

// option is one encoding's account of the file.
type option struct {
	*encoding
	cost    float32
	damaged bool
	text    int // options with the same number give the same text
}

// Reading is one text that a file may hold.
type Reading struct {
	Candidate
	Codecs  []*codec.Codec // all that give this text, likeliest first
	Damaged bool           // some bytes do not decode
}

// Votes tells how many of a file's neighbours are in each encoding.
type Votes map[*codec.Codec]float64

// Add counts a neighbour's readings. Each speaks for its likeliest encoding, and a little for the
// others that give its text.
func (v Votes) Add(readings []Reading, weight float64) {
	for _, reading := range readings {
		if reading.Confidence < 0.05 {
			break
		}
		v[reading.Codec] += weight * reading.Confidence
		for _, c := range reading.Codecs[1:] {
			v[c] += weight * reading.Confidence / 32
		}
	}
}

const (
	damageBits  = 8 // for failing to decode at all, besides the price of each bad byte
	minOptions  = 4
	maxReadings = 8
	// beyondNeighbours is a distance, in bits, that no number of votes makes up.
	beyondNeighbours = 32
	// slightDoubt is the odds against any reading of slight evidence that no neighbour supports.
	slightDoubt = 0.25
)

// Weigh gathers the evidence in data. It returns nil for ASCII and for binary data.
// Only the check that an encoding decodes looks at all of a large file.
func Weigh(data []byte) *Evidence {
	if c := codec.DetectBOM(data); c != nil {
		return certain(c, data[len(c.BOM()):])
	}
	if bytes.IndexByte(bytes.TrimRight(data, "\x00"), 0) >= 0 {
		if c := wideCodec(data); c != nil {
			return certain(c, data)
		}
		return nil
	}
	if looksLikeISO2022(data) {
		return weighISO2022(data)
	}
	if looksLikeEBCDIC(data) {
		return weighEBCDIC(data)
	}
	if codec.IsASCII(data) {
		return nil
	}
	if utf8.Valid(data) && hasManyCharacters(data) {
		return certain(codec.UTF8(), data)
	}
	var rivals []*rival
	for _, e := range encodings() {
		rivals = append(rivals, newRival(e))
	}
	runs := distinctRuns(data)
	noise := race(rivals, runs)
	return &Evidence{options: shortlist(rivals, data), noise: noise, line: sampleLine(data), slight: isSlight(runs)}
}

func certain(c *codec.Codec, data []byte) *Evidence {
	e := &Evidence{noise: math.MaxFloat32}
	e.options = []option{{encoding: &encoding{codec: c}, damaged: c.FirstInvalid(data) >= 0}}
	if c.UnitSize() == 1 {
		e.line = sampleLine(data)
		return e
	}
	text := c.AppendDecoded(nil, data[:min(len(data), wideSampleBytes)])
	line := sampleLine(text)
	if line == nil {
		line, _, _ = bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	}
	e.line, _ = c.Encode(strings.ToValidUTF8(string(line), ""))
	return e
}

// shortlist checks the best rivals against the whole file.
func shortlist(rivals []*rival, data []byte) []option {
	slices.SortStableFunc(rivals, func(a, b *rival) int { return cmp.Compare(a.cost()+a.rarity, b.cost()+b.rarity) })
	texts := newTextSorter(data)
	var options []option
	valid := 0
	for _, r := range rivals {
		if valid > 0 && r.out || valid >= minOptions && r.cost() > options[0].cost+beyondNeighbours {
			break
		}
		o := option{encoding: r.encoding, cost: r.cost(), damaged: r.codec.FirstInvalid(data) >= 0, text: texts.number(r.codec)}
		if texts.used.hasControl(r.codec) {
			o.cost += damageBits
		}
		if o.damaged {
			o.cost += damageBits
		} else {
			valid++
		}
		if !o.damaged || !r.out {
			options = append(options, o)
		}
	}
	return options
}

// Readings ranks the texts that the file may hold, best first. Neighbours, which may be nil, settle
// what the bytes leave open, but cannot overrule a line of plain prose.
func (e *Evidence) Readings(neighbours Votes) []Reading {
	if e == nil {
		return nil
	}
	type weighted struct {
		option
		weight float64
	}
	lead := min(e.noise, slices.MinFunc(e.options, func(a, b option) int { return cmp.Compare(a.cost, b.cost) }).cost)
	total := math.Exp2(float64(lead-e.noise) - 8)
	options := make([]weighted, len(e.options))
	for i, o := range e.options {
		// Rarity also tempers the votes, which breaks the tie between encodings that always agree.
		share := math.Exp2(-float64(o.rarity))
		votes := neighbours[o.codec]
		if o.damaged && !o.codec.Legacy() {
			votes = 0 // among UTF-8 files, one that is not is more often older than damaged
		}
		options[i] = weighted{o, (share + 16*votes*math.Pow(share, 0.25)) * math.Exp2(float64(lead-o.cost))}
		total += options[i].weight
		if e.slight {
			total += slightDoubt * share * math.Exp2(float64(lead-o.cost))
		}
	}
	slices.SortStableFunc(options, func(a, b weighted) int { return cmp.Compare(b.weight, a.weight) })

	var readings []Reading
	place := map[int]int{}
	for _, o := range options {
		at, ok := place[o.text]
		if !ok {
			at, place[o.text] = len(readings), len(readings)
			readings = append(readings, Reading{Candidate: Candidate{Codec: o.codec}, Damaged: o.damaged})
		}
		readings[at].Codecs = append(readings[at].Codecs, o.codec)
		readings[at].Confidence += o.weight / total
	}
	slices.SortStableFunc(readings, func(a, b Reading) int { return cmp.Compare(b.Confidence, a.Confidence) })
	readings = readings[:min(len(readings), maxReadings)]
	for i := range readings {
		readings[i].Confidence = min(readings[i].Confidence, 1)
		readings[i].Sample = printable(readings[i].Codec, e.line)
	}
	return readings
}

// AsUTF8 returns valid UTF-8 as a candidate, for a caller who has judged it to be that.
func AsUTF8(data []byte) Candidate {
	return Candidate{Codec: codec.UTF8(), Confidence: 1, Sample: printable(codec.UTF8(), sampleLine(data))}
}

// printable decodes the start of a line for display.
func printable(c *codec.Codec, line []byte) string {
	const maxRunes = 72
	text := []rune(string(c.AppendDecoded(nil, line)))
	if len(line) == maxLineBytes { // it may have been cut inside a character, which shows as markers
		for len(text) >= 4 && text[len(text)-1] == '⟧' && text[len(text)-4] == '⟦' {
			text = text[:len(text)-4]
		}
	}
	words := strings.FieldsFunc(string(text[:min(len(text), maxRunes)]), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	})
	return strings.Join(words, " ")
}
