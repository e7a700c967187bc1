package jsonfile

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAppendFollowsTheFileAndIsUndoneExactly(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"empty file":      {"", "{\n  \"a\": [\n    \"x\"\n  ]\n}\n"},
		"only a comment":  {"// c", "// c\n{\n  \"a\": [\n    \"x\"\n  ]\n}\n"},
		"open object":     {"{\n}", "{\n  \"a\": [\n    \"x\"\n  ]\n}"},
		"null":            {"{\n\t\"a\": null\n}", "{\n\t\"a\": [\n\t\t\"x\"\n\t]\n}"},
		"one line":        {`{"a":["y"],"b":1.0}`, `{"a":["y", "x"],"b":1.0}`},
		"BOM and CRLF":    {"\ufeff{\r\n    \"b\": 1\r\n}\r\n", "\ufeff{\r\n    \"b\": 1,\r\n    \"a\": [\r\n        \"x\"\r\n    ]\r\n}\r\n"},
		"comment":         {"{\"a\": [\n  \"y\" // why \n]}", "{\"a\": [\n  \"y\", // why \n  \"x\"\n]}"},
		"only comments":   {"{\"a\": [ // none\r\n]}", "{\"a\": [ // none\r\n  \"x\"\r\n]}"},
		"trailing comma":  {"{\"a\": [\n  \"y\",\n],}", "{\"a\": [\n  \"y\",\n  \"x\",\n],}"},
		"closer follows":  {"{\"a\": [ // c\n  \"y\"]}", "{\"a\": [ // c\n  \"y\",\n  \"x\"]}"},
		"repeated member": {`{"a":[1],"a":[2]}`, `{"a":[1],"a":[2, "x"]}`},
		"GBK in a string": {"{\"a\":[\"\xd6\xd0\"]}", "{\"a\":[\"\xd6\xd0\", \"x\"]}"},
		"UTF-16":          {utf16(`{"a":[1]}`), utf16(`{"a":[1, "x"]}`)},
	} {
		t.Run(name, func(t *testing.T) {
			f, err := parse("f", []byte(c.before))
			must(t, err)
			slots := f.EmptySlots(Path{"a"})
			must(t, f.Append(Path{"a"}, Marshal("x")))
			wantBytes(t, f, c.after)

			last := "0"
			if f.Text(Path{"a", "1"}) != "" {
				last = "1"
			}
			must(t, f.Delete(Path{"a", last}))
			for _, v := range slices.Backward(slots) {
				must(t, f.Reset(v))
			}
			wantBytes(t, f, c.before)
		})
	}
}

func utf16(ascii string) string {
	return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00"
}

func wantBytes(t *testing.T, f *File, want string) {
	t.Helper()
	got, err := f.Bytes()
	must(t, err)
	if got == nil || !bytes.Equal(got, []byte(want)) {
		t.Fatalf("got  %q\nwant %q", got, want)
	}
}

func TestDeleteKeepsWhatFollowsAComment(t *testing.T) {
	f, err := parse("f", []byte("{\"a\": [ // c\n 1, 2]}"))
	must(t, err)
	must(t, f.Delete(Path{"a", "0"}))
	wantBytes(t, f, "{\"a\": [ // c\n  2]}")
}

func TestACreatedFileGoesUnlessSomethingWasAdded(t *testing.T) {
	f, err := Load(filepath.Join(t.TempDir(), "missing.json"))
	must(t, err)
	whole := f.EmptySlots(nil)[0]
	must(t, f.Set(Path{"mine"}, Marshal([]int{})))
	must(t, f.Reset(whole))
	wantBytes(t, f, "{\n  \"mine\": []\n}\n")
	must(t, f.Delete(Path{"mine"}))
	must(t, f.Reset(whole))
	if data, _ := f.Bytes(); data != nil {
		t.Fatalf("the file would remain as %q", data)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": [1 2]}":       "line 2",
		`[]`:                     "an object {…} at its top",
		`{"a": "x"}`:             `a list […] at "a"`,
		"\ufeff{\"a\":\"\xd6\"}": "its BOM declares",
	} {
		f, err := parse("f", []byte(text))
		if err == nil {
			err = f.Append(Path{"a"}, Marshal(1))
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
