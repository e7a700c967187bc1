package hazard

import (
	"fmt"
	"strings"
)

// Rules take these labels for the Windows page that extends the standard. Python and most XML parsers
// take them for the standard alone. Each has a test for the two-byte codes that Windows added.
var windowsAdditions = map[string]func(lead, trail byte) bool{
	"gb2312": func(lead, trail byte) bool {
		return lead < 0xA1 || trail < 0xA1 || 0xAA <= lead && lead <= 0xAF || lead >= 0xF8
	},
	"euckr":    func(lead, trail byte) bool { return lead < 0xA1 || trail < 0xA1 },
	"shiftjis": addedToShiftJIS,
	"sjis":     addedToShiftJIS,
}

func addedToShiftJIS(lead, _ byte) bool { return lead == 0x87 || lead >= 0xED }

// beyondTheDeclaredStandard finds the first character that the codepage has and the declared standard lacks.
func beyondTheDeclaredStandard(s *source) []finding {
	declared := s.declarations()
	if len(declared) == 0 || declared[0].Codec != s.Codec {
		return nil
	}
	label := declared[0].Label
	isAddition := windowsAdditions[strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(label))]
	if isAddition == nil {
		return nil
	}
	for at, data := 0, s.bytes(); at < len(data); {
		r, size := s.Codec.DecodeRune(data[at:])
		if size == 2 && isAddition(data[at], data[at+1]) {
			wayOut := fmt.Sprintf("Most XML parsers refuse or lose it. Write &#x%X; instead.", r)
			if s.isOneOf(pythonExtensions) {
				wayOut = fmt.Sprintf("Python refuses it. Declare %s instead.", pythonLabel(s.Codec))
			}
			return []finding{{offset: at, problem: fmt.Sprintf("the file declares %s, which has %c only as Windows extends it. %s", label, r, wayOut)}}
		}
		at += size
	}
	return nil
}
