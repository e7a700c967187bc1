package main

import (
	"cmp"
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// readSources returns a language's distinct lines: software messages from Chromium, and everyday
// words from CLDR's emoji annotations.
func readSources(root, name string) ([]string, error) {
	const folder = "usr/share/unicode/cldr/common/annotations"
	lines, err := readAnnotations(filepath.Join(root, folder, strings.ReplaceAll(name, "-", "_")+".xml"))
	if err != nil || name == "is" { // Chromium has no Icelandic
		return lines, err
	}
	locale := cmp.Or(map[string]string{"en": "en-GB", "pt": "pt-BR", "zh": "zh-CN", "zh-Hant": "zh-TW"}[name], name)
	messages, err := readPak(filepath.Join(root, "usr/lib/chromium/locales", locale+".pak"))
	return slices.Compact(slices.Sorted(slices.Values(append(lines, messages...)))), err
}

func readAnnotations(path string) ([]string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Lines []string `xml:"annotations>annotation"`
	}
	err = xml.Unmarshal(data, &file)
	return file.Lines, err
}

// readPak reads a resource pack: a 12-byte header, then a 2-byte id and a 4-byte offset per entry.
func readPak(path string) ([]string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if len(data) < 12 || binary.LittleEndian.Uint32(data) != 5 {
		return nil, fmt.Errorf("%s is not a version 5 resource pack", path)
	}
	markup := regexp.MustCompile(`<[^>]*>|\{\w+, *(plural|select),|other ?\{`)
	offset := func(entry int) uint32 { return binary.LittleEndian.Uint32(data[12+6*entry+2:]) }
	var lines []string
	for entry := range int(binary.LittleEndian.Uint16(data[8:])) {
		if text := data[offset(entry):offset(entry+1)]; utf8.Valid(text) {
			lines = append(lines, markup.ReplaceAllString(string(text), " "))
		}
	}
	return lines, nil
}

// respell adds the spellings that codepages force on a language, or that their age made usual.
func respell(name string, lines []string) []string {
	add := func(every int, spell func(string) string) []string {
		for i, n := 0, len(lines); i < n; i += every {
			lines = append(lines, spell(lines[i]))
		}
		return lines
	}
	switch name {
	case "ja":
		return add(12, halfWidthKatakana)
	case "ro":
		return add(1, strings.NewReplacer("ș", "ş", "ț", "ţ", "Ș", "Ş", "Ț", "Ţ").Replace)
	case "fa":
		return add(1, strings.NewReplacer("ی", "ي").Replace)
	case "vi":
		return add(1, separateTones)
	}
	return lines
}

func halfWidthKatakana(line string) string {
	var out strings.Builder
	for _, r := range line {
		if 'ァ' <= r && r <= 'ー' {
			out.WriteString(width.Narrow.String(norm.NFD.String(string(r))))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// separateTones spells Vietnamese as Windows-1258 must, with most tones as combining marks.
func separateTones(line string) string {
	var out strings.Builder
	for _, r := range line {
		parts := norm.NFD.String(string(r))
		at := strings.IndexAny(parts, "\u0300\u0301\u0303\u0309\u0323")
		if at < 0 || strings.ContainsRune("àáèéíóùúÀÁÈÉÍÓÙÚ", r) {
			out.WriteRune(r)
		} else {
			out.WriteString(norm.NFC.String(parts[:at]+parts[at+2:]) + parts[at:at+2])
		}
	}
	return out.String()
}
