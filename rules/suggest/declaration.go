package suggest

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?s:` + strings.Join([]string{
		`\s*<\?xml[^>]* encoding=`,
		`\s*<%@\s*page[^>]*pageencoding=`,
		`\s*<(?:.*?meta|%@\s*page)[^>]*charset=`,
		`(?:#[^\n]*\n)?#\s*(?:en)?coding[:=] *`,
		`.*?-\*-[^\n]*coding: *`,
		`.*?#pragma code_page\(`,
	}, "|") + `)["']?([\w-]+)`)
})

// declaredEncoding finds the encoding that XML, HTML, JSP, a script or a resource script names for itself.
func declaredEncoding(text []byte) *codec.Codec {
	head := strings.ToLower(string(text[:min(len(text), 1024)]))
	// These searches are far quicker than the expression.
	if strings.Contains(head, "coding") || strings.Contains(head, "charset") || strings.Contains(head, "code_page") {
		if match := declaration().FindStringSubmatch(head); match != nil {
			if c, err := codec.Lookup(match[1]); err == nil && c.UnitSize() == 1 && c.Name() != "ascii" {
				return c
			}
			return nil
		}
	}
	if strings.HasPrefix(head, "<?xml") {
		return codec.UTF8()
	}
	return nil
}

// followDeclarations binds ASCII files to the encoding that they declare, as their readers will take
// new text to be in it. As with a hint, a declaration that some file's bytes contradict binds none.
func followDeclarations(files []*File) {
	for _, alike := range groupBy(files, func(f *File) *codec.Codec { return f.declared }) {
		declared := alike[0].declared
		if declared == nil {
			continue
		}
		wants := []*codec.Codec{declared}
		if western, err := codec.Lookup("windows-1252"); err == nil && declared.Name() == "iso-8859-1" {
			wants = append(wants, western) // which is what that name mostly stands for
		}
		contradicts := func(f *File) bool { return f.evidence != nil && !slices.ContainsFunc(wants, f.accepts) }
		if slices.ContainsFunc(alike, contradicts) {
			continue
		}
		for _, f := range alike {
			if f.evidence == nil && !f.obeysHint() {
				f.wants = wants
			}
		}
	}
	for _, f := range files {
		if f.undecided() && f.name() == "CMakeLists.txt" {
			f.wants = []*codec.Codec{codec.UTF8()} // the one .txt whose reader insists on it
		}
	}
}
