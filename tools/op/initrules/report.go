package initrules

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/suggest"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// Report is a table of the encodings in a tree, then its damaged and its unsure files.
func (s *Survey) Report(findings []suggest.Finding) string {
	var out strings.Builder
	writeEncodingTable(&out, findings, s.binary)
	var damaged, unsure []*suggest.Finding
	for i, f := range findings {
		if f.Damaged {
			damaged = append(damaged, &findings[i])
		}
		if f.Doubt != "" {
			unsure = append(unsure, &findings[i])
		}
	}
	writeDamaged(&out, damaged)
	writeUnsure(&out, unsure)
	if !slices.ContainsFunc(findings, func(f suggest.Finding) bool { return f.Codec != nil && f.Codec.Legacy() }) {
		out.WriteString("\nNo file has text in a legacy encoding. If new text should be in one, check that a rule says so, as in: " +
			"*.{c,h} gbk\n")
	}
	return out.String()
}

func writeDamaged(out *strings.Builder, files []*suggest.Finding) {
	if len(files) == 0 {
		return
	}
	var lines []string
	for _, f := range files {
		lines = append(lines, fmt.Sprintf("  %s (%s)\n", report.OneLine(f.Path), f.Codec.Name()))
	}
	lines = report.AtMost(10, lines, "  and %d more, which the rules name.\n")
	out.WriteString("\nDamaged, so given invalid=keep:\n" + strings.Join(lines, ""))
}

// writeUnsure puts first the files whose encoding the fewest others share, as those are most often wrong.
func writeUnsure(out *strings.Builder, files []*suggest.Finding) {
	const mostExplained, mostNamed = 5, 50
	if len(files) == 0 {
		return
	}
	sharing := map[*codec.Codec]int{}
	for _, f := range files {
		sharing[f.Codec]++
	}
	slices.SortStableFunc(files, func(a, b *suggest.Finding) int { return sharing[a.Codec] - sharing[b.Codec] })
	fmt.Fprintf(out, "\nUnsure of %s (`codepage-bridge inspect FILE` shows the choices):\n", report.Counted(len(files), "file"))
	var lines []string
	for i, f := range files {
		line := fmt.Sprintf("  %s (%s)\n", report.OneLine(f.Path), f.Codec.Name())
		if i < mostExplained {
			line = fmt.Sprintf("  %s\n      as %s: %s\n      but %s\n", report.OneLine(f.Path), f.Codec.Name(), f.Sample, f.Doubt)
		}
		lines = append(lines, line)
	}
	out.WriteString(strings.Join(report.AtMost(mostNamed, lines, "  and %d more.\n"), ""))
}

func writeEncodingTable(out *strings.Builder, findings []suggest.Finding, binary int) {
	groups := map[string][]*suggest.Finding{}
	for i, f := range findings {
		name := "plain ASCII"
		if f.BOM {
			name = f.Codec.Name() + " with BOM"
		} else if f.Codec != nil {
			name = f.Codec.Name()
		}
		groups[name] = append(groups[name], &findings[i])
	}
	var table strings.Builder
	cells := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	fmt.Fprintln(cells, "Encoding\tFiles\tMostly\tSample")
	for _, name := range mostFirst(groups) {
		fmt.Fprintf(cells, "%s\t%d\t%s\t%s\n", name, len(groups[name]), commonKinds(groups[name]), typicalSample(groups[name]))
	}
	if binary > 0 {
		fmt.Fprintf(cells, "binary, skipped\t%d\t\t\n", binary)
	}
	cells.Flush()
	for line := range strings.Lines(table.String()) {
		out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
}

func mostFirst(groups map[string][]*suggest.Finding) []string {
	return slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		return cmp.Or(len(groups[b])-len(groups[a]), strings.Compare(a, b))
	})
}

func commonKinds(findings []*suggest.Finding) string {
	kinds := map[string][]*suggest.Finding{}
	for _, f := range findings {
		kind := cmp.Or(strings.ToLower(path.Ext(f.Path)), path.Base(f.Path))
		kinds[report.OneLine(kind)] = append(kinds[report.OneLine(kind)], f)
	}
	return strings.Join(mostFirst(kinds)[:min(3, len(kinds))], " ")
}

// typicalSample returns the line by which a reader can best tell whether the encoding is right, and its
// file. That line has several letters, and none that is rare in the other files' lines.
func typicalSample(findings []*suggest.Finding) string {
	filesWith := map[rune]int{}
	for _, f := range findings {
		for _, r := range beyondASCII(f.Sample) {
			filesWith[r]++
		}
	}
	var best *suggest.Finding
	most := 0.0
	for _, f := range findings {
		letters, rarest := 0, len(findings)
		for _, r := range beyondASCII(f.Sample) {
			rarest = min(rarest, filesWith[r])
			if unicode.IsLetter(r) {
				letters++
			}
		}
		score := (0.1 + float64(min(letters, 8))) * math.Log(1+float64(rarest))
		if f.Doubt != "" || f.Damaged {
			score /= 1000
		}
		if f.Sample != "" && score > most {
			best, most = f, score
		}
	}
	if best == nil {
		return ""
	}
	return best.Sample + "  (" + report.OneLine(best.Path) + ")"
}

// beyondASCII returns the different characters of text that are not ASCII.
func beyondASCII(text string) []rune {
	runes := slices.DeleteFunc([]rune(text), func(r rune) bool { return r <= unicode.MaxASCII })
	slices.Sort(runes)
	return slices.Compact(runes)
}
