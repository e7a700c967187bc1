package convert

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// A recoded file is the outcome of converting one.
type recoded struct {
	format       codec.Format
	text         []byte // in UTF-8, with the file's line endings
	data         []byte
	declarations []Label          // those that changed
	declared     []declared.Value // all, as they were
}

// recode converts a file's text with its declarations, and with any settings that it holds. ASCII has no need of
// UTF-8's BOM, and gets it only if always is set.
func recode(file *project.File, to codec.Format, settings []declared.Relabelling, always bool) (*recoded, error) {
	old := writtenText(file)
	labels, all := declared.Relabel(file.Rule.Path, old, file.Format.Codec, to)
	next := &recoded{format: to, declared: all, declarations: placed(file.Name, old, labels)}
	next.text = declared.Apply(old, slices.Concat(labels, settings))
	if to.Codec == codec.UTF8() && !always && codec.IsASCII(next.text) {
		next.format.BOM = false
	}
	data, err := to.Codec.Encode(string(next.text))
	if err != nil {
		return nil, fmt.Errorf("%s cannot be converted: %w. Replace those characters, or choose another encoding.", file.Name, err)
	}
	if !bytes.Equal(to.Codec.AppendDecoded(nil, data), next.text) || !next.format.BOM && codec.DetectBOM(data) != nil {
		return nil, fmt.Errorf("%s would not read back the same as %s. Choose another encoding.", file.Name, project.FormatName(to))
	}
	if to.Codec.EBCDIC() && file.Format.Codec.EBCDIC() {
		keepLineBreaks(data, to.Codec, file)
	}
	next.data = data
	if next.format.BOM {
		next.data = slices.Concat(to.Codec.BOM(), data)
	}
	return next, nil
}

// writtenText is a file's text in UTF-8, with its line endings and escapes as they are written.
func writtenText(file *project.File) []byte {
	return file.Format.Codec.AppendDecoded(nil, file.Data[file.Text().Whole().Start:])
}

// keepLineBreaks tells EBCDIC's NL from its LF again, as both decode to one character.
func keepLineBreaks(data []byte, to *codec.Codec, file *project.File) {
	var breaks []byte
	for i, b := range file.Data {
		if r, _ := file.Format.Codec.DecodeRune(file.Data[i:]); r == '\n' {
			breaks = append(breaks, b)
		}
	}
	for i := range data {
		if r, _ := to.DecodeRune(data[i:]); r == '\n' {
			data[i], breaks = breaks[0], breaks[1:]
		}
	}
}

// placed gives changes of labels their lines.
func placed(name string, text []byte, changes []declared.Relabelling) (labels []Label) {
	for _, change := range changes {
		labels = append(labels, Label{Place{name, lineAt(text, change.Offset)}, change.Label, change.New})
	}
	return labels
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

// needsExact reports bytes that only an exact rule would let the tools edit.
func (r *recoded) needsExact() bool {
	return r.format.Codec.IsBinary(r.data) || sniff.ReadsBetterAsUTF8(r.data, r.format.Codec)
}

func (r *recoded) open() *codec.Text {
	format := r.format
	format.KeepInvalid = true
	text, _ := codec.Open(r.data, format) // which then cannot fail
	return text
}

// addedHazards returns what other programs would misread in the new bytes.
func (c *conversion) addedHazards(file *project.File, next *recoded) []hazard.Hazard {
	about := file.HazardFile()
	about.WantsBOM = false
	if !c.To.Legacy() {
		about.Tree = nil // its settings are about to change, and Unicode needs none to be safe
	}
	return hazard.Added(about, file.Text().Plain(), next.open())
}
