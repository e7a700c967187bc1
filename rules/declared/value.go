package declared

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// A Value is the name of an encoding, where it stands in a text.
type Value struct {
	Label   string       // as written
	Codec   *codec.Codec // what its reader takes Label for, or nil if we lack it
	Offset  int          // of Label
	dialect dialect
}

// A dialect is how one kind of reader spells encodings.
type dialect int

const (
	iana dialect = iota
	browser
	python // Ruby and Emacs too
	java
	iconv
	number
	msvc
	freePascal
	vsCode
	editorConfig
	git
	fixed // a flag such as /utf-8, which has no place for another name
)

func newValue(text []byte, at codec.Span, d dialect) Value {
	v := Value{Label: string(text[at.Start:at.End]), Offset: at.Start, dialect: d}
	v.Codec, _ = v.lookUp()
	return v
}

// Span is where the label stands.
func (v Value) Span() codec.Span { return codec.Span{Start: v.Offset, End: v.Offset + len(v.Label)} }

func (v Value) lookUp() (*codec.Codec, error) {
	label, _ := cutLineEnding(strings.TrimPrefix(v.Label, "."))
	if v.dialect == git {
		label = strings.Replace(strings.ToLower(label), "le-bom", "le", 1)
	}
	c, err := codec.Lookup(label)
	if err != nil {
		return nil, err
	}
	if inBrowser, ok := browserMeanings[c.Name()]; ok && v.dialect == browser {
		return codec.Lookup(inBrowser)
	}
	return c, nil
}

// cutLineEnding splits off what Emacs adds to the name of an encoding.
func cutLineEnding(label string) (name, ending string) {
	for _, ending := range []string{"-unix", "-dos", "-mac"} {
		if name, ok := strings.CutSuffix(label, ending); ok {
			return name, ending
		}
	}
	return label, ""
}

// browserMeanings is where the WHATWG standards take a label for another encoding than it names.
var browserMeanings = map[string]string{
	"ascii": "windows-1252", "iso-8859-1": "windows-1252", "iso-8859-9": "windows-1254", "iso-8859-11": "windows-874",
	"utf-16le": "utf-8", "utf-16be": "utf-8",
}

// spellings has the names that differ from ours. Most are there because the reader means a smaller table by our name.
var spellings = map[dialect]map[string]string{
	python: {"shift_jis": "cp932", "euc-kr": "cp949", "big5": "cp950", "windows-874": "cp874", "x-mac-cyrillic": "mac-cyrillic"},
	java:   {"utf-8": "UTF-8", "gbk": "GBK", "shift_jis": "windows-31j", "euc-kr": "MS949", "big5": "MS950", "windows-874": "MS874"},
	iconv:  {"shift_jis": "cp932", "euc-kr": "cp949", "big5": "cp950", "windows-874": "cp874"},
	git:    {"shift_jis": "cp932", "euc-kr": "cp949", "big5": "cp950", "windows-874": "cp874"},
	vsCode: {"big5": "cp950", "big5-hkscs": "big5hkscs", "macintosh": "macroman"},

	editorConfig: {"iso-8859-1": "latin1"},
}

// LabelFor spells a format as the reader of v wants it. It returns "" if that reader has no name for it.
func (v Value) LabelFor(format codec.Format) string {
	c := format.Codec
	label := cmp.Or(spellings[v.dialect][c.Name()], c.Name())
	marked := format.BOM && c == codec.UTF8()
	switch v.dialect {
	case fixed:
		return ""
	case number:
		return pageLabel("", c)
	case msvc:
		if c != codec.UTF8() {
			return pageLabel(".", c)
		}
	case freePascal:
		if c != codec.UTF8() {
			return pageLabel("cp", c)
		}
		label = "utf8"
	case vsCode:
		label = strings.NewReplacer("-", "", "_", "").Replace(label)
		if marked {
			label += "bom"
		}
	case editorConfig:
		if marked {
			label += "-bom"
		}
	case git:
		if format.BOM && c.Name() == "utf-16le" {
			label += "-bom"
		}
	case iana, java:
		if format.BOM && c.UnitSize() > 1 {
			label = label[:len("utf-16")] // the BOM tells the byte order
		}
	}
	if v.Label != strings.ToLower(v.Label) && v.dialect != java && v.dialect != vsCode {
		label = strings.ToUpper(label)
	}
	_, ending := cutLineEnding(v.Label)
	return label + ending
}

func pageLabel(prefix string, c *codec.Codec) string {
	if c.CodePage() == 0 {
		return ""
	}
	return prefix + strconv.Itoa(c.CodePage())
}

// PythonLabel is Python's name for an encoding.
func PythonLabel(c *codec.Codec) string {
	return Value{dialect: python}.LabelFor(codec.Format{Codec: c})
}

// JavaLabel is Java's name for an encoding.
func JavaLabel(c *codec.Codec) string { return Value{dialect: java}.LabelFor(codec.Format{Codec: c}) }

// IconvLabel is the name that iconv, and so gcc, has for an encoding.
func IconvLabel(c *codec.Codec) string {
	return strings.ToUpper(Value{dialect: iconv}.LabelFor(codec.Format{Codec: c}))
}
