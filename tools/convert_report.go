package tools

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

func (c *conversion) report(dryRun bool) Result {
	var lines []string
	converted := 0
	for _, file := range c.files {
		if !bytes.Equal(file.old.Bytes, file.data) {
			converted++
			lines = append(lines, fmt.Sprintf("%s: %s -> %s", file.name, formatName(file.from), formatName(c.to)))
		}
	}
	for _, plan := range c.rules {
		for _, change := range plan.changes {
			lines = append(lines, plan.rulesFile.name+": "+change)
		}
	}
	verb := "Converted"
	if dryRun {
		verb = "Dry run, nothing written. Would convert"
	}
	lines = append(lines, fmt.Sprintf("%s %s to %s.", verb, counted(converted, "file"), formatName(c.to)))
	return textResult(strings.Join(lines, "\n"), slices.Concat(c.notes(len(c.files)-converted), c.skipped, c.staleDeclarations())...)
}

func (c *conversion) notes(sameBytes int) (notes []string) {
	if sameBytes > 0 {
		notes = append(notes, fmt.Sprintf("Only the rule changes for %s whose bytes are the same in both encodings.", counted(sameBytes, "file")))
	}
	if c.already > 0 {
		notes = append(notes, fmt.Sprintf("Already %s, and left as it is, BOM or none: %s.", c.to.Codec.Name(), counted(c.already, "file")))
	}
	return append(notes, leftOut(c.binary, c.ignored)...)
}

// staleDeclarations names the files that state another encoding, as in
// <meta charset=gbk>, <?xml encoding="gbk"?> or #pragma code_page(936).
func (c *conversion) staleDeclarations() (notes []string) {
	declaration := regexp.MustCompile(`(?i)(?:charset|coding|code_?page)\s*[=:(]\s*["']?([\w-]+)`)
	for _, file := range c.files {
		head := file.from.Codec.AppendDecoded(nil, file.old.Bytes[:min(len(file.old.Bytes), 4<<10)])
		match := declaration.FindSubmatch(head)
		if match == nil {
			continue
		}
		if declared, err := codec.Lookup(string(match[1])); err == nil && declared != c.to.Codec {
			notes = append(notes, fmt.Sprintf("%s still names %s in its text. Update that if it declares the file's encoding.", file.name, match[1]))
		}
	}
	return notes
}
