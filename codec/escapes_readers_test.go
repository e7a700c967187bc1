package codec

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
)

// The programs that these notations are for read back what an edit meant. Each prints its UTF-16 units.

const propertiesReader = `public class Reader {
	public static void main(String[] args) throws Exception {
		java.util.Properties p = new java.util.Properties();
		p.load(new java.io.FileInputStream("input"));
		for (char c : p.getProperty("caption").toCharArray()) System.out.print((int) c + " ");
	}
}`

const formReader = `{$mode objfpc}{$H+}
uses Classes;
var
  input: TFileStream; binary: TMemoryStream; reader: TReader;
  unit16: WideChar;
begin
  input := TFileStream.Create('input', fmOpenRead);
  binary := TMemoryStream.Create;
  ObjectTextToBinary(input, binary);
  binary.Position := 0;
  reader := TReader.Create(binary, 4096);
  reader.Driver.BeginRootComponent;
  reader.Driver.ReadStr; reader.Driver.ReadStr; reader.Driver.BeginProperty;
  for unit16 in reader.ReadWideString do Write(Ord(unit16), ' ');
end.`

func TestReadersGetTheTextThatWasMeant(t *testing.T) {
	for _, test := range []struct {
		escapes                       Escapes
		data, typed, want, file, code string
		commands                      []string
	}{
		{
			JavaEscapes, `caption=\u8ba2X\u003d` + "\n", `单 é\\😀`, `订单 é\😀=`,
			"Reader.java", propertiesReader, []string{"java Reader.java"},
		},
		{
			DelphiEscapes, "object F: TF\r\n  Caption = #1053'X'#13\r\nend\r\n", "а it''я é😀", "На it'я é😀\r",
			"reader.pas", formReader, []string{"fpc -v0 reader.pas", "./reader"},
		},
	} {
		t.Run(string(test.escapes), func(t *testing.T) {
			if _, err := exec.LookPath(strings.Fields(test.commands[0])[0]); err != nil {
				t.Skip(err)
			}
			text, dir := openEscaped(t, "utf-8", test.escapes, test.data), t.TempDir()
			at := strings.Index(text.View(), "X")
			edited, _, err := text.Apply([]Change{{Span{at, at + 1}, test.typed}}, "")
			if err != nil {
				t.Fatal(err)
			}
			for name, content := range map[string][]byte{"input": edited.Bytes(), test.file: []byte(test.code)} {
				if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			var printed []byte
			for _, command := range test.commands {
				words := strings.Fields(command)
				program := exec.Command(words[0], words[1:]...)
				program.Dir = dir
				if printed, err = program.Output(); err != nil {
					t.Fatalf("%s: %v\n%s", command, err, printed)
				}
			}
			got, want := "["+strings.TrimSpace(string(printed))+"]", fmt.Sprint(utf16.Encode([]rune(test.want)))
			if got != want {
				t.Errorf("%q was read as %s, want %s", edited.Bytes(), got, want)
			}
		})
	}
}
