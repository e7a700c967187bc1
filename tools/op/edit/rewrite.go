package edit

import (
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// Content is a file's whole new text, and how to store it.
type Content struct {
	Text       string
	LineEnding string // keep, crlf, lf, cr, nl, or "" to go by the rule and the text
	BOM        *bool  // nil leaves it as it is
}

// spellsEndings reports whether content has line endings of its own. A stray CR that Read showed is not one.
func spellsEndings(text *codec.Text, content string) bool {
	if !strings.Contains(content, "\n") {
		return strings.Contains(content, "\r") && !strings.Contains(text.View(), "\r")
	}
	return strings.Count(content, "\r\n") > strings.Count(text.View(), "\r\n")
}

// Rewrite returns text, a version of the file, with new content.
func Rewrite(file *project.File, text *codec.Text, args Content) (*codec.Text, error) {
	format, content := text.Format(), args.Text
	// Read shows no CRs, so content without them says nothing of line endings.
	style := codec.Style{BOM: format.BOM, KeepEndings: file.Rule.EOL != "" || !spellsEndings(text, content), Ending: file.Rule.EOL}
	if ending, ok := codec.ParseEnding(args.LineEnding); ok {
		style.KeepEndings, style.Ending = false, ending
	} else if strings.EqualFold(args.LineEnding, "keep") {
		style.KeepEndings = true
	} else if args.LineEnding != "" {
		return nil, fmt.Errorf("line_ending %q is not valid. Use keep, crlf, lf or cr; EBCDIC also has nl.",
			report.Clip(args.LineEnding, 40))
	}
	// Content that starts with U+FEFF asks for a BOM, not for a second one.
	const bom = "\uFEFF"
	if strings.HasPrefix(content, bom) && !format.Codec.Legacy() && !strings.HasPrefix(text.View(), bom) {
		content, style.BOM = content[len(bom):], true
	}
	if args.BOM != nil {
		style.BOM = *args.BOM
	}
	if style.BOM && format.Codec.Legacy() {
		return nil, fmt.Errorf("%s is %s, which has no BOM (%s). Leave out bom, or first give the file a Unicode rule with SetRule.",
			file.Name, format.Codec.Name(), file.Rule)
	}
	if err := file.CheckAddition(text.View(), content); err != nil {
		return nil, err
	}
	text, err := text.Rewrite(content, style)
	if err != nil {
		return nil, file.UnwritableError(err)
	}
	return text, nil
}
