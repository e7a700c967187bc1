package patch

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
)

// isText reports whether all hunks are UTF-8. If not, the patch has the bytes of a tree.
func (p *Patch) isText() bool {
	return !p.hasLine(func(l line) bool { return !utf8.ValidString(l.text) })
}

func (p *Patch) hasLine(test func(line) bool) bool {
	return slices.ContainsFunc(p.sections, func(s *section) bool { return hasLine(s.hunks, test) })
}

func hasLine(hunks []*hunk, test func(line) bool) bool {
	return slices.ContainsFunc(hunks, func(h *hunk) bool { return slices.ContainsFunc(h.lines, test) })
}

func isASCII(hunks []*hunk) bool {
	return !hasLine(hunks, func(l line) bool { return !codec.IsASCII(l.text) })
}

// readings returns the encodings in which a patch may spell a file's lines, the likeliest first.
// A later one counts only if the hunks fit in no earlier one.
func readings(s *section, file *project.File, isText bool) []*codec.Codec {
	own := file.Format.Codec
	if len(s.hunks) > 0 && strings.HasPrefix(s.hunks[0].lines[0].text, bom) {
		return []*codec.Codec{codec.UTF8()}
	}
	all := []*codec.Codec{own, file.Rule.Was, codec.UTF8()}
	if isText && !own.Stateful() { // whose bytes are ASCII, and so valid UTF-8
		all = []*codec.Codec{codec.UTF8(), own, file.Rule.Was}
	}
	return slices.Compact(slices.DeleteFunc(all, func(c *codec.Codec) bool { return c == nil || !c.ASCIICompatible() && !c.Stateful() }))
}

// decoded returns the hunks with their lines as the view of a file in that format would show them.
func decoded(hunks []*hunk, from *codec.Codec, format codec.Format) ([]*hunk, error) {
	keepsInvalid := format.KeepInvalid && from == format.Codec
	copies := make([]*hunk, len(hunks))
	for i, h := range hunks {
		copies[i] = new(*h)
		copies[i].lines = slices.Clone(h.lines)
		for j, l := range h.lines {
			if from != codec.UTF8() || !utf8.ValidString(l.text) {
				raw := []byte(l.text)
				if from.FirstInvalid(raw) >= 0 && !keepsInvalid {
					return nil, faultAt(l.number, "This line is neither UTF-8 nor in the encoding of its file, %s. "+
						"Save the patch as UTF-8, or pass it through `codepage-bridge decode` with --encoding.", format.Codec.Name())
				}
				l.text = string(from.AppendDecoded(nil, raw))
			}
			copies[i].lines[j].text = format.Escapes.Show(l.text)
		}
	}
	return copies, nil
}

// patched returns a file's text with a section's hunks in it.
func patched(ctx context.Context, s *section, file *project.File, isText bool) (*codec.Text, error) {
	text, format := file.Text(), file.Format
	if format.Escapes == "" || !isASCII(s.hunks) {
		return patchedText(ctx, s, file, text, isText)
	}
	// Such lines have their escapes as they are written, and keep that spelling.
	plain, err := patchedText(ctx, s, file, text.Plain(), isText)
	if err != nil {
		return nil, err
	}
	format.BOM = plain.Format().BOM
	return codec.Open(plain.Bytes(), format)
}

func patchedText(ctx context.Context, s *section, file *project.File, text *codec.Text, isText bool) (*codec.Text, error) {
	var undecodable, misfit error
	for _, from := range readings(s, file, isText) {
		hunks, err := decoded(s.hunks, from, text.Format())
		if err != nil {
			undecodable = cmp.Or(undecodable, err)
			continue
		}
		splicer := newSplicer(file, text)
		if err := splicer.place(ctx, s, hunks); err != nil {
			misfit = cmp.Or(misfit, err)
			continue
		}
		if number, found := splicer.recodes(); found && s.generated && splicer.showsEndings {
			return nil, changesEncoding(number, file.Name)
		}
		return splicer.result()
	}
	return nil, cmp.Or(misfit, undecodable)
}
