package hazard

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const (
	pythonExtensions = ".py .pyw"
	xmlExtensions    = ".xml .xsd .xsl .xslt .svg"
)

func (s *source) undeclaredLegacy() bool { return s.Codec.Legacy() && s.declarations() == nil }

func (s *source) plainUTF8() bool { return s.Codec == codec.UTF8() && !s.BOM }

func pythonWithoutCoding(s *source) []finding {
	if !s.undeclaredLegacy() {
		return nil
	}
	return s.atFirstNonASCII(fmt.Sprintf("Python refuses %s text in a file that does not declare it. Make `# coding: %s` the first or second line.",
		s.Codec.Name(), pythonLabel(s.Codec)))
}

// pythonLabel differs from our name where Python means a smaller table by that, or lacks it.
func pythonLabel(c *codec.Codec) string {
	labels := map[string]string{"shift_jis": "cp932", "euc-kr": "cp949", "big5": "cp950", "windows-874": "cp874", "x-mac-cyrillic": "mac-cyrillic"}
	if label, ok := labels[c.Name()]; ok {
		return label
	}
	return c.Name()
}

func xmlWithoutEncoding(s *source) []finding {
	if !s.undeclaredLegacy() {
		return nil
	}
	return s.atFirstNonASCII(fmt.Sprintf(`an XML parser reads the file as UTF-8, but it is saved in %s. Start it with <?xml version="1.0" encoding="%[1]s"?>.`, s.Codec.Name()))
}

func legacyWhereOnlyUTF8(s *source) []finding {
	if !s.Codec.Legacy() {
		return nil
	}
	return s.atFirstNonASCII(fmt.Sprintf("a %s file must be UTF-8, but this one is saved in %s. Run `codepage-bridge convert --to utf-8` on it.", s.extension, s.Codec.Name()))
}

var needsPowerShellCore = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)\A#!|^#requires\s+-(?:version\s+[6-9]|psedition\s+core)`)
})

func powerShellWithoutBOM(s *source) []finding {
	if !s.plainUTF8() || needsPowerShellCore().Match(s.bytes()[:min(len(s.bytes()), 4<<10)]) {
		return nil
	}
	return s.atFirstNonASCII("Windows PowerShell 5.1 reads a script without a BOM in the ANSI codepage, not as UTF-8. Write it with bom=true.")
}

// withoutTheRulesBOM is for a file that was ASCII, and so had no need of the BOM that its neighbours have.
func withoutTheRulesBOM(s *source) []finding {
	if !s.plainUTF8() || !s.WantsBOM {
		return nil
	}
	return s.atFirstNonASCII("the file lacks the BOM that its rule gives new files, so a Windows compiler reads this UTF-8 in the ANSI codepage. Write it with bom=true.")
}

func batchWithBOM(s *source) []finding {
	switch {
	case s.Codec.UnitSize() > 1:
		return []finding{{problem: fmt.Sprintf("cmd.exe cannot run a batch file in %s. Run `codepage-bridge convert` to give it the console's codepage.", s.Codec.Name())}}
	case s.BOM:
		return []finding{{problem: "cmd.exe takes the BOM for part of the first command, which then fails. Write the file with bom=false."}}
	}
	return nil
}

func batchWithLF(s *source) []finding {
	if endings := s.text.Endings(); endings.LF+endings.CR == 0 {
		return nil
	}
	return []finding{{problem: "cmd.exe can miss labels and split commands in a batch file whose lines do not end in CRLF. Write it with line_ending=crlf."}}
}

func batchInUTF8(s *source) []finding {
	if !s.plainUTF8() || s.declarations() != nil {
		return nil
	}
	return s.atFirstNonASCII("cmd.exe reads a batch file in the console's codepage, but this one is saved in UTF-8. Put `chcp 65001 >nul` above this line, or convert the file to that codepage.")
}

var escapedNonASCII = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\u(?i:00[89a-f][0-9a-f]|0[1-9a-f][0-9a-f]{2}|[1-9a-f][0-9a-f]{3})`)
})

// rawTextAmongEscapes goes by the escapes, which show that the file's reader takes it for Latin-1.
func rawTextAmongEscapes(s *source) []finding {
	usesEscapes := func(s *source) bool { return s != nil && escapedNonASCII().Match(s.bytes()) }
	if codec.IsASCII(s.bytes()) || !usesEscapes(s) && !usesEscapes(s.before) {
		return nil
	}
	for offset, line := range s.lines() {
		line = bytes.TrimLeft(line, " \t\f")
		if codec.IsASCII(line) || line[0] == '#' || line[0] == '!' {
			continue
		}
		text := s.decode(line)
		if asLatin1(line) == text {
			continue
		}
		word := firstNonASCIIWord(text)
		return []finding{{offset: offset, problem: fmt.Sprintf(`this file spells its text in \uXXXX escapes, and Java's Properties.load misreads raw %s. Use escapes here too: %s is %s.`,
			s.Codec.Name(), word, javaEscapes(word))}}
	}
	return nil
}

func asLatin1(data []byte) string {
	text := make([]rune, len(data))
	for i, b := range data {
		text[i] = rune(b)
	}
	return string(text)
}

func firstNonASCIIWord(text string) string {
	word := []rune(strings.FieldsFunc(text, func(r rune) bool { return r < 0x80 })[0])
	return string(word[:min(len(word), 8)])
}

func javaEscapes(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		fmt.Fprintf(&out, `\u%04x`, unit)
	}
	return out.String()
}
