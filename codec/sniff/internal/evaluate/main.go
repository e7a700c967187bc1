// Command evaluate measures the sniffer on text that it was not trained on: the gettext catalogues
// under a locale directory. It needs uchardet and iconv, and prints Markdown tables.
//
//	go run ./codec/sniff/internal/evaluate /usr/share/locale
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

const pairs = `zh_CN:gbk zh_TW:big5 ja:shift_jis ja:euc-jp ko:euc-kr th:windows-874 ru:windows-1251 ru:cp866 ru:koi8-r
	ru:iso-8859-5 uk:windows-1251 uk:koi8-u bg:windows-1251 pl:windows-1250 pl:iso-8859-2 cs:windows-1250 cs:cp852
	hu:windows-1250 de:windows-1252 de:cp850 fr:windows-1252 es:windows-1252 pt_BR:windows-1252 it:windows-1252 sv:cp437
	el:windows-1253 el:iso-8859-7 tr:windows-1254 he:windows-1255 ar:windows-1256 lt:windows-1257 vi:windows-1258`

// rarePairs are totalled apart: these encodings are rare, and the sniffer ranks them lower for that.
const rarePairs = `ja:eucjp-ms ja:iso-2022-jp ar:cp720 el:cp737 el:cp869 lt:cp775 tr:cp857 is:cp861
	fr:cp037 fr:cp500 de:cp273 de:cp1047 da:cp277 sv:cp278 it:cp280 es:cp284 fr:cp297 is:cp871`

var (
	count  = flag.Int("n", 300, "files for each language and encoding")
	misses = flag.Bool("misses", false, "print what the sniffer got wrong")
)

func main() {
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: evaluate [-n FILES] [-misses] LOCALE-DIRECTORY")
	}
	western, err := codec.Lookup("windows-1252")
	check(err)
	_, french, err := readComments(flag.Arg(0), "fr", western)
	check(err)
	var ranking, guard table
	for pair := range strings.FieldsSeq(pairs) {
		locale, label, _ := strings.Cut(pair, ":")
		c, err := codec.Lookup(label)
		check(err)
		lines, words, err := readComments(flag.Arg(0), locale, c)
		check(err)
		theirs, err := uchardetRight(c, lines[:min(*count, len(lines))])
		check(err)
		name := locale + " | " + label
		ranking.add(name, ranked(c, lines, 1), theirs, ranked(c, lines, 10), ranked(c, words, 1), ranked(c, words, 10))
		guard.add(name, caught(c, lines), caught(c, words), caught(c, french), falseAlarms(c, append(lines, words...)))
	}
	var rare table
	for pair := range strings.FieldsSeq(rarePairs) {
		locale, label, _ := strings.Cut(pair, ":")
		c, err := codec.Lookup(label)
		check(err)
		lines, words, err := readComments(flag.Arg(0), locale, c)
		check(err)
		rare.add(locale+" | "+label, ranked(c, lines, 1), ranked(c, lines, 10), ranked(c, words, 1), ranked(c, words, 10))
	}
	ranking.print("Line, alone", "uchardet", "Line, among 10", "Word, alone", "Word, among 10")
	rare.print("Line, alone", "Line, among 10", "Word, alone", "Word, among 10")
	guard.print("UTF-8 line caught", "UTF-8 word caught", "UTF-8 French word caught", "False alarms")
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// source wraps a comment in a small C file.
func source(comment string) string {
	return "#include <stdio.h>\n\n// " + comment + "\nint main(void)\n{\n\treturn 0;\n}\n"
}

func encoded(c *codec.Codec, comment string) []byte {
	data, err := c.Encode(source(comment))
	check(err)
	return data
}

// ranked counts the files whose first reading is their text, when judged in folders of the given size.
func ranked(c *codec.Codec, comments []string, folderSize int) (s score) {
	comments = comments[:min(*count, len(comments))]
	for folder := range slices.Chunk(comments, folderSize) {
		var files []*sniff.Evidence
		for _, comment := range folder {
			files = append(files, sniff.Weigh(encoded(c, comment)))
		}
		for i, comment := range folder {
			votes := sniff.Votes{}
			for j, other := range files {
				if j != i {
					votes.Add(other.Readings(nil), 1)
				}
			}
			best := files[i].Readings(votes)[0]
			right := string(best.Codec.AppendDecoded(nil, encoded(c, comment))) == source(comment)
			s.count(right)
			report(!right && folderSize == 1, c.Name(), comment, best.Codec.Name(), best.Sample)
		}
	}
	return s
}

// caught counts the UTF-8 files that the guard notices under a rule for c. Those that c cannot
// decode are left out: they are noticed anyway.
func caught(c *codec.Codec, comments []string) (s score) {
	for _, comment := range comments[:min(10**count, len(comments))] {
		if data := []byte(source(comment)); c.FirstInvalid(data) < 0 {
			noticed := sniff.ReadsBetterAsUTF8(data, c)
			s.count(noticed)
			report(!noticed, "UTF-8 missed under", c.Name(), comment, string(c.AppendDecoded(nil, []byte(comment))))
		}
	}
	return s
}

// falseAlarms counts the guard's mistakes among the files in c that happen to be valid UTF-8.
func falseAlarms(c *codec.Codec, comments []string) (s score) {
	for _, comment := range comments {
		if data := encoded(c, comment); utf8.Valid(data) {
			alarm := sniff.ReadsBetterAsUTF8(data, c)
			s.count(alarm)
			report(alarm, "false alarm under", c.Name(), comment, strings.Split(string(data), "\n")[2])
		}
	}
	return s
}

func report(missed bool, fields ...string) {
	if missed && *misses {
		fmt.Fprintln(os.Stderr, strings.Join(fields, "\t"))
	}
}
