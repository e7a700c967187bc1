package codec

import (
	"cmp"
	"encoding/hex"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// The programs that these notations are for read back what an edit meant. For each file that it is given,
// each prints a line with all its strings, as UTF-16 in hex.

var escapedFiles = flag.String("escaped", "", "a folder of real .dfm and .properties files to edit too")

const propertiesReader = `public class Reader {
	public static void main(String[] files) throws Exception {
		for (String file : files) {
			java.util.Properties p = new java.util.Properties();
			p.load(new java.io.FileInputStream(file));
			StringBuilder line = new StringBuilder();
			for (char c : new java.util.TreeMap<>(p).toString().toCharArray()) line.append(Integer.toHexString(0x10000 + c), 1, 5);
			System.out.println(line);
		}
	}
}`

const formReader = `{$mode objfpc}{$H+}
uses Classes;
var r: TReader;
procedure Properties; forward;
procedure Value;
var c: WideChar;
begin
  case r.NextValue of
    vaString, vaLString, vaWString, vaUString, vaUTF8String:
      for c in r.ReadWideString + #10 do Write(HexStr(Ord(c), 4));
    vaList: begin r.ReadValue; while not r.EndOfList do Value; r.ReadListEnd end;
    vaCollection: begin r.ReadValue; while not r.EndOfList do begin r.ReadListBegin; Properties end; r.ReadListEnd end;
    else r.Driver.SkipValue
  end
end;
procedure Properties;
begin
  while not r.EndOfList do begin r.Driver.BeginProperty; Value end;
  r.ReadListEnd
end;
procedure Component;
var flags: TFilerFlags; position: Integer; kind, name: String;
begin
  r.Driver.BeginComponent(flags, position, kind, name);
  Properties;
  while not r.EndOfList do Component;
  r.ReadListEnd
end;
var i: Integer; source: TStream; binary: TMemoryStream;
begin
  for i := 1 to ParamCount do begin
    source := TFileStream.Create(ParamStr(i), 0);
    binary := TMemoryStream.Create;
    ObjectTextToBinary(source, binary);
    source.Free;
    binary.Position := 0;
    r := TReader.Create(binary, 4096);
    r.Driver.BeginRootComponent;
    Component;
    WriteLn
  end
end.`

type escapesReader struct {
	escapes           Escapes
	extension, sample string
	typed, meant      string
	source, code      string
	build, run        string
}

var escapesReaders = []escapesReader{{
	JavaEscapes, ".properties", "# \\u4e2d\\u6587\r\na=\\u8ba2\\u5355\\u003d\\\r\n  \\u00E9\\u00E8 x\r\n", `单 é\\😀`, `单 é\😀`,
	"Reader.java", propertiesReader, "javac Reader.java", "java Reader",
}, {
	DelphiEscapes, ".dfm", "object F: TF\r\n  Caption = #1053#1072' 1'#13 +\r\n    'x '#1044#1072\r\nend\r\n", "а it''я é😀", "а it'я é😀",
	"reader.pas", formReader, "fpc -v0 reader.pas", "./reader",
}}

// read returns the strings that the program finds in each content.
func (r escapesReader) read(t *testing.T, contents [][]byte) (texts []string) {
	dir, files := t.TempDir(), map[string][]byte{r.source: []byte(r.code)}
	run := r.run
	for i, content := range contents {
		files[fmt.Sprint(i)], run = content, fmt.Sprint(run, " ", i)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var printed []byte
	for _, command := range []string{r.build, run} {
		words := strings.Fields(command)
		program := exec.Command(words[0], words[1:]...)
		program.Dir = dir
		var err error
		if printed, err = program.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", words[0], err, printed[max(len(printed)-1000, 0):])
		}
	}
	for line := range strings.Lines(string(printed)) {
		units, err := hex.DecodeString(strings.TrimSpace(line))
		text, decodeErr := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().Bytes(units)
		if err := cmp.Or(err, decodeErr); err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	return texts
}

// open returns the sample, and the real files that have escapes.
func (r escapesReader) open(t *testing.T) map[string]*Text {
	texts := map[string]*Text{"sample": openEscaped(t, "latin1", r.escapes, r.sample)}
	if *escapedFiles == "" {
		return texts
	}
	paths, _ := filepath.Glob(filepath.Join(*escapedFiles, "*"+r.extension))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if r.escapes.In(string(data)) {
			texts[path] = openEscaped(t, "latin1", r.escapes, string(data))
		}
	}
	return texts
}

func TestReadersGetTheTextThatWasMeant(t *testing.T) {
	const editsPerFile = 5
	// The group is a line's first run of non-ASCII letters, unless the line is a comment or the run is in a key.
	word := regexp.MustCompile(`(?m)^(?:[^#!\n][^\n=]*=|[ \t]+)[\x00-\x09\x0b-\x7f]*?([^\x00-\x7f\PL]+)`)
	for _, r := range escapesReaders {
		t.Run(string(r.escapes), func(t *testing.T) {
			if _, err := exec.LookPath(strings.Fields(r.build)[0]); err != nil {
				t.Skip(err)
			}
			type edit struct {
				name, word    string
				before, after int // in contents
			}
			var edits []edit
			var contents [][]byte
			texts := r.open(t)
			for name, text := range texts {
				before := len(contents)
				contents = append(contents, text.Bytes())
				for _, at := range word.FindAllStringSubmatchIndex(text.View(), editsPerFile) {
					edited, _, err := text.Apply([]Change{{Span{at[2], at[3]}, r.typed}}, "")
					if err != nil {
						t.Fatalf("%s: %v", name, err)
					}
					if n := changedLines(text.Bytes(), edited.Bytes()); n != 1 {
						t.Errorf("%s: an edit of one word changed %d lines", name, n)
					}
					edits = append(edits, edit{name, text.View()[at[2]:at[3]], before, len(contents)})
					contents = append(contents, edited.Bytes())
				}
			}
			read := r.read(t, contents)
			for _, e := range edits {
				if got := read[e.after]; !strings.Contains(got, r.meant) || strings.Replace(got, r.meant, e.word, 1) != read[e.before] {
					t.Errorf("%s: %q did not become %q, or other text changed", e.name, e.word, r.meant)
				}
			}
			t.Logf("%d edits in %d files", len(edits), len(texts))
			if len(edits) < 2 {
				t.Error("the sample has two words to edit")
			}
		})
	}
}

func changedLines(before, after []byte) (n int) {
	old, now := strings.Split(string(before), "\n"), strings.Split(string(after), "\n")
	for i := range max(len(old), len(now)) {
		if i >= min(len(old), len(now)) || old[i] != now[i] {
			n++
		}
	}
	return n
}
