package hazard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// A standard is what Python, Java and most XML parsers take a label for, where rules take it for the
// Windows page that extends it.
type standard struct {
	labels string
	lacks  func(lead, trail byte) bool
}

var standards = map[string]standard{
	"gbk": {"gb2312 euccn", func(lead, trail byte) bool {
		addedSymbol := lead == 0xA2 && trail <= 0xAA || lead == 0xA6 && trail >= 0xE0 || lead == 0xA8 && 0xBB <= trail && trail <= 0xC0
		return lead < 0xA1 || trail < 0xA1 || 0xAA <= lead && lead <= 0xAF || lead >= 0xF8 || addedSymbol
	}},
	"big5":      {"big5", func(lead, trail byte) bool { return lead == 0xF9 && trail >= 0xD6 || lead == 0xA3 && trail == 0xE1 }},
	"euc-jp":    {"eucjp", func(lead, _ byte) bool { return lead == 0xAD || lead >= 0xF5 }},
	"euc-kr":    {"euckr", func(lead, trail byte) bool { return lead < 0xA1 || trail < 0xA1 }},
	"shift_jis": {"shiftjis sjis", func(lead, _ byte) bool { return lead == 0x87 || lead >= 0xED }},
}

func (t standard) isCalled(label string) bool {
	label = strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(label))
	return slices.Contains(strings.Fields(t.labels), label)
}

// firstAddition returns the first character that the codepage has and its standard lacks, or an offset of -1.
func (s *subject) firstAddition() (offset int, r rune) {
	lacks, data := standards[s.Codec.Name()].lacks, s.bytes()
	for at := 0; lacks != nil; {
		next := codec.FirstNonASCII(data[at:])
		if next < 0 {
			break
		}
		at += next
		r, size := s.Codec.DecodeRune(data[at:])
		if size == 2 && r >= 0 && lacks(data[at], data[at+1]) {
			return at, r
		}
		at += size
	}
	return -1, 0
}

func beyondTheDeclaredStandard(s *subject) []finding {
	all := s.declarations()
	if len(all) == 0 || !standards[s.Codec.Name()].isCalled(all[0].Label) {
		return nil
	}
	at, r := s.firstAddition()
	if at < 0 {
		return nil
	}
	wayOut := fmt.Sprintf("Most XML parsers refuse or lose it. Write &#x%X; instead.", r)
	if s.kind.In(pythonExtensions) {
		wayOut = "Python refuses it. " + s.widerLabelAdvice(r, declared.PythonLabel(s.Codec))
	}
	return []finding{{offset: at, problem: fmt.Sprintf("the file declares %s, which has %c only as Windows extends it. %s",
		all[0].Label, r, wayOut)}}
}

func beyondTheCompilersStandard(s *subject) []finding {
	at, r := s.firstAddition()
	if at < 0 {
		return nil
	}
	told := s.settings().Compiler(s.Path)
	if told == nil || !standards[s.Codec.Name()].isCalled(told.Values[0].Label) {
		return nil
	}
	return []finding{{offset: at, problem: fmt.Sprintf(
		"%s tells javac that sources are %s, which has %c only as Windows extends it, so it will not compile. %s",
		told.Source, told.Values[0].Label, r, s.widerLabelAdvice(r, declared.JavaLabel(s.Codec)))}}
}

// widerLabelAdvice offers the reader's label for the Windows page, if it has one.
func (s *subject) widerLabelAdvice(r rune, label string) string {
	escape := codec.JavaEscapes.Spell(string(r))
	if standards[s.Codec.Name()].isCalled(label) {
		return fmt.Sprintf("Write %s instead.", escape)
	}
	return fmt.Sprintf("Declare %s instead, or write %s.", label, escape)
}
