package hazard

import (
	"bytes"
	"fmt"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

// What the shells expect.

var (
	needsPowerShellCore = lazy.Regexp(`(?im)\A#!|^#requires\s+-(?:version\s+[6-9]|psedition\s+core)`)
	linkerCommands      = lazy.Regexp(`(?m)^\s*(?:MEMORY|SECTIONS)\s*(?:\{|$)|\A\s*(?:/\*|//|--?[a-z])`)
	jumps               = lazy.Regexp(`(?im)^[ \t@]*:[^:\s]|\bgoto\b|\bcall[ \t]*:`)
)

func powerShellWithoutBOM(s *subject) []finding {
	if !s.plainUTF8() || needsPowerShellCore().Match(s.bytes()[:min(len(s.bytes()), 4<<10)]) {
		return nil
	}
	return atFirstNonASCII(s.withoutComments(),
		"Windows PowerShell 5.1 reads a script without a BOM in the ANSI codepage, not as UTF-8. "+s.addBOMAdvice())
}

func shellScriptWithCRLF(s *subject) []finding {
	at := bytes.Index(s.bytes(), []byte("\r\n"))
	if at < 0 {
		return nil
	}
	return []finding{{offset: at, problem: "a Unix shell takes the CR of CRLF for part of each command. Use Write with line_ending=lf."}}
}

// isBatch is false of a linker's command file, which is also called .cmd.
func (s *subject) isBatch() bool { return s.kind == ".bat" || !linkerCommands().Match(s.bytes()) }

func batchWithBOM(s *subject) []finding {
	switch {
	case !s.BOM && s.Codec.UnitSize() == 1 || !s.isBatch():
		return nil
	case s.Codec.UnitSize() > 1:
		return []finding{{problem: fmt.Sprintf("cmd.exe cannot run a batch file in %s. To make it UTF-8, %s.",
			s.Codec.Name(), s.recodeAdvice(codec.UTF8()))}}
	}
	return []finding{{problem: "cmd.exe takes the BOM for part of the first command, which then fails. Use Write with bom=false."}}
}

func batchWithLF(s *subject) []finding {
	if endings := s.text.Endings(); endings.LF+endings.CR == 0 || !s.isBatch() {
		return nil
	}
	const wayOut = " in a batch file whose lines do not end in CRLF. Use Write with line_ending=crlf."
	if jump := jumps().FindIndex(s.withoutComments()); jump != nil {
		return []finding{{offset: jump[0], problem: "cmd.exe can miss labels" + wayOut}}
	}
	if !codec.IsMultibyte(s.Codec) {
		return nil
	}
	return atFirstNonASCII(s.bytes(), "cmd.exe can split commands after multi-byte text"+wayOut)
}

func batchInUTF8(s *subject) []finding {
	if !s.plainUTF8() || !s.isBatch() {
		return nil
	}
	text := s.withoutComments()
	if switches := s.declarations(); switches != nil {
		text = text[:switches[0].Offset]
	}
	return atFirstNonASCII(text,
		"cmd.exe reads a batch file in the console's codepage, but this one is saved in UTF-8. Put `chcp 65001 >nul` above this line.")
}

// HarmedByBOM reports whether the reader of a file, whose text starts with head, takes a BOM for content.
func HarmedByBOM(name string, head []byte) bool {
	const harmed = batchExtensions + " " + makeExtensions + " .java .php .phtml .sh .properties .json .gitignore .gitattributes " +
		".gitmodules .editorconfig dockerfile .am .ac .mf .rc .asm .s .po .pot .gradle"
	return declared.KindOf(name).In(harmed) || hasPrefix(head, "#!") || hasPrefix(head, "<?php")
}
