// Command generate counts letters and letter pairs for the sniffer. Its sources are two Debian
// packages, credited in ../../NOTICE:
//
//	apt-get download chromium-l10n unicode-cldr-core
//	for deb in *.deb; do dpkg -x "$deb" unpacked; done
//	go run ./codec/sniff/internal/generate unpacked > codec/sniff/internal/language/counts.tsv.gz
package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"

	"github.com/codepage-bridge/codepage-bridge/codec/sniff/internal/language"
)

const languages = "ar bg ca cs da de el en es et fa fi fr he hr hu is it ja ko lt lv nl pl pt ro ru sk sl sr sv th tr uk vi zh zh-Hant"

// maxPairs keeps the data small. Only Chinese, Japanese, Korean and Thai have more.
const maxPairs = 4000

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate UNPACKED-PACKAGES > counts.tsv.gz")
	}
	out, _ := gzip.NewWriterLevel(os.Stdout, gzip.BestCompression)
	for name := range strings.FieldsSeq(languages) {
		lines, err := readSources(os.Args[1], name)
		if err != nil {
			log.Fatal(err)
		}
		letters, pairs := count(respell(name, lines))
		for _, r := range everydayCharacters(name) {
			letters[string(r)] += 3
		}
		if letters["。"] > 0 {
			for _, r := range "、，．「」『』【】《》" { // commoner in old text than in the sources
				letters[string(r)] += 200
			}
		}
		write(out, name, letters, len(letters))
		write(out, name, pairs, maxPairs)
	}
	if err := out.Close(); err != nil {
		log.Fatal(err)
	}
}

// count takes each word a limited number of times, so that the sources' pet words do not dominate.
func count(lines []string) (letters, pairs map[string]int) {
	const maxRepeats = 40
	letters, pairs = map[string]int{}, map[string]int{}
	seen := map[string]int{}
	for _, line := range lines {
		for word := range strings.FieldsSeq(strings.Map(language.Token, line)) {
			seen[word]++
			if seen[word] > maxRepeats {
				continue
			}
			last := language.Gap
			for _, r := range word + string(language.Gap) {
				letters[string(r)]++
				pairs[string([]rune{last, r})]++
				last = r
			}
		}
	}
	for _, counts := range []map[string]int{letters, pairs} {
		maps.DeleteFunc(counts, func(_ string, n int) bool { return n < 3 })
	}
	return letters, pairs
}

// everydayCharacters lists the first level of a language's national character set. A character
// from it is plausible even if the sources never use it.
func everydayCharacters(name string) (runes []rune) {
	level, ok := map[string]struct {
		encoding          encoding.Encoding
		from, to, trailAt int
	}{
		"zh":      {simplifiedchinese.GBK, 0xB0A1, 0xD7F9, 0xA1},
		"zh-Hant": {traditionalchinese.Big5, 0xA440, 0xC67E, 0x40},
		"ja":      {japanese.EUCJP, 0xB0A1, 0xCFD3, 0xA1},
		"ko":      {korean.EUCKR, 0xB0A1, 0xC8FE, 0xA1},
	}[name]
	for code := level.from; ok && code <= level.to; code++ {
		text, _ := level.encoding.NewDecoder().Bytes([]byte{byte(code >> 8), byte(code)})
		if r, _ := utf8.DecodeRune(text); r != utf8.RuneError && code&0xFF >= level.trailAt {
			runes = append(runes, r)
		}
	}
	return runes
}

// write prints the most frequent entries, in an order that compresses well.
func write(out io.Writer, name string, counts map[string]int, most int) {
	keys := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(keys, func(a, b string) int { return counts[b] - counts[a] })
	keys = keys[:min(most, len(keys))]
	slices.Sort(keys)
	for _, key := range keys {
		fmt.Fprintf(out, "%s\t%s\t%d\n", name, key, counts[key])
	}
}
