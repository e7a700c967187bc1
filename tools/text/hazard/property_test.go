package hazard_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// Whatever the bytes, a file adds no hazard to itself, and each hazard is on one of its lines.
func TestPropertyOnlyAChangeAddsHazards(t *testing.T) {
	piece := rapid.SampledFrom([]string{hyou, zhong, "\x95", `\`, `"`, "'", "//", "/*", "*/", "#", "<?", "?>", "\n", "\r\n", "\r", "\t", "\x00",
		`\u4e00`, "#1053", "s", "/", "q{", "<<E", "E", "#if 0", "R", "(", "chcp 65001", "# coding: utf-8", "#pragma code_page(1252)", `<?xml version="1.0" encoding="utf-16"?>`, strings.Repeat("x", 70)})
	name := rapid.SampledFrom(strings.Fields("a.c a.php a.pl a.lua Makefile a.py a.xml a.rc a.bat a.ps1 a.properties a.cbl a.f a.dfm a.htm a.m"))
	rapid.Check(t, func(t *rapid.T) {
		file := hazard.Surroundings{Path: name.Draw(t, "name")}
		c, _ := codec.Lookup(rapid.SampledFrom(strings.Fields("sjis sjis gbk utf-8 utf-16le cp037 iso-2022-jp")).Draw(t, "encoding"))
		text, err := codec.Open([]byte(strings.Join(rapid.SliceOf(piece).Draw(t, "text"), "")), codec.Format{Codec: c, KeepInvalid: true})
		if err != nil {
			t.Fatal(err)
		}
		for _, h := range hazard.In(file, text) {
			if last := h.Lines[len(h.Lines)-1]; last > max(1, text.Lines()) {
				t.Fatalf("line %d of %d: %v", last, text.Lines(), h)
			}
		}
		if added := hazard.Added(file, text, text); added != nil {
			t.Fatalf("added %v", added)
		}
	})
}
