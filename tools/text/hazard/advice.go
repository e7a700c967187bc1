package hazard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A refused change was not saved, so its way out starts from the file as it is on disk.

// savedIsASCII reports whether another rule would leave the saved file's text as it is.
func (s *subject) savedIsASCII() bool {
	return s.saved == nil || s.saved.Codec.ASCIICompatible() && codec.IsASCII(s.saved.text.Bytes())
}

// recodeAdvice says how to give the file another encoding.
func (s *subject) recodeAdvice(to *codec.Codec) string {
	switch {
	case s.saved == nil:
		return s.setRuleAdvice(to, "")
	case s.savedIsASCII() && to.ASCIICompatible():
		return s.setRuleAdvice(to, "") + " and Read it again"
	}
	return fmt.Sprintf("run `codepage-bridge convert --to %s` on the file and Read it again", to.Name())
}

// setRuleAdvice spells the call that gives the file an exact rule, with one more option unless that is "".
func (s *subject) setRuleAdvice(c *codec.Codec, option string) string {
	advice := "call SetRule with its file_path, encoding=" + c.Name()
	if option == "" {
		return advice
	}
	name, _, _ := strings.Cut(option, "=")
	others := slices.DeleteFunc(slices.Clone(s.Options), func(other string) bool { return strings.HasPrefix(other, name+"=") })
	return fmt.Sprintf("%s and options %q", advice, strings.Join(append(others, option), " "))
}

// addBOMAdvice is a sentence. Only Write has an argument for the BOM.
func (s *subject) addBOMAdvice() string {
	switch {
	case s.ByWrite:
		return "Write it with bom=true."
	case s.savedIsASCII():
		return "To have it gain a BOM, " + s.setRuleAdvice(s.Codec, "bom=yes") + "."
	}
	return "To give it a BOM, Read all of it and Write the same text with bom=true."
}
