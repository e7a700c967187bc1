package project

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
)

// Storage describes how a text file is stored: "gbk, no BOM, CRLF".
func (f *File) Storage() string {
	bom := "no BOM"
	if f.Format.BOM {
		bom = "BOM"
	}
	storage := fmt.Sprintf("%s, %s, %s", f.Format.Codec.Name(), bom, f.Text().Endings())
	if f.Format.Escapes != "" {
		storage += fmt.Sprintf(", non-ASCII text saved as %s escapes", f.Format.Escapes)
	}
	return storage
}

// FormatName is a format in a few words: "gbk", "utf-8 with BOM".
func FormatName(format codec.Format) string {
	if format.BOM {
		return format.Codec.Name() + " with BOM"
	}
	return format.Codec.Name()
}

// EndingUnder is the line ending of a rule for c that takes over from d. EBCDIC's NL and the others' LF stand for each other.
func EndingUnder(d rules.Decision, c *codec.Codec) codec.Ending {
	switch {
	case d.EOL == codec.NL && !c.EBCDIC():
		return codec.LF
	case d.EOL == codec.LF && c.EBCDIC() && !d.Codec.EBCDIC():
		return codec.NL
	}
	return d.EOL
}

// CarriedOptions are the options of d that a rule for c repeats when it takes over, since options do
// not add up from line to line. The list is never nil.
func CarriedOptions(d rules.Decision, c *codec.Codec) []string {
	options := []string{}
	if d.EOL != "" {
		options = append(options, "eol="+strings.ToLower(EndingUnder(d, c).Name()))
	}
	if d.Escapes != "" {
		options = append(options, "escapes="+string(d.Escapes))
	}
	if d.Accept != "" {
		options = append(options, "accept="+d.Accept)
	}
	if d.Was != nil && c == d.Codec {
		options = append(options, "was="+d.Was.Name())
	}
	return options
}

// KeptOptions are those that a file has now, and that an exact rule for c would otherwise override.
func KeptOptions(rule rules.Decision, c *codec.Codec) (options []string) {
	if rule.KeepInvalid && c == rule.Codec {
		options = append(options, "invalid=keep")
	}
	options = append(options, CarriedOptions(rule, c)...)
	if rule.Exact && rule.BOM == rules.BOMNo {
		options = append(options, "bom=no")
	}
	return options
}

// AddRuleAdvice says how to give one file an exact rule, with these options and those that it has now.
func AddRuleAdvice(rule rules.Decision, c *codec.Codec, options ...string) string {
	options = slices.Compact(append(options, KeptOptions(rule, c)...))
	return fmt.Sprintf("add the line `%s` to %s (SetRule with its file_path does that)",
		rules.ExactLine(rule.Path, c.Name(), options...), rules.FileName)
}
