package sniff

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff/internal/language"
)

const (
	western  = "en de fr es pt it nl+1 sv+1 da+1 fi+1 ca+3 et+4 is+5"
	central  = "pl cs hu sk+1 ro+1 hr+1 sl+1"
	baltic   = "lt lv et"
	cyrillic = "ru uk+2 bg+2 sr+3"
)

// A row describes an encoding that the sniffer can name. Rarity is in bits: each one halves how often
// we expect the encoding in source trees. A language's "+N" does the same within its encoding.
type row struct {
	label     string
	rarity    float32
	languages string
}

// encodings lists those that are ASCII-compatible.
var encodings = listed([]row{
	{"utf-8", 1, ""},
	{"windows-1252", 2, western},
	{"gbk", 2, "zh zh-Hant+5 ja+10"},
	{"windows-1251", 3, cyrillic},
	{"shift_jis", 3, "ja"},
	{"euc-kr", 4, "ko"},
	{"big5", 4, "zh-Hant"},
	{"windows-1250", 4, central + " de+3"},
	{"euc-jp", 5, "ja"},
	{"windows-1254", 5, "tr"},
	{"cp437", 6, "en de+1 fr+1 es+1 it+1 pt+1 nl+2 sv+2 fi+2"},
	{"cp866", 6, "ru uk+3 bg+3"},
	{"cp850", 7, western},
	{"koi8-r", 7, "ru"},
	{"iso-8859-2", 7, central},
	{"windows-1253", 7, "el"},
	{"windows-1255", 7, "he"},
	{"windows-1256", 7, "ar fa+1"},
	{"windows-874", 7, "th"},
	{"windows-1257", 7, baltic},
	{"iso-8859-1", 8, western},
	{"gb18030", 8, "zh zh-Hant+5"},
	{"windows-1258", 9, "vi"},
	{"iso-8859-15", 9, western},
	{"cp852", 9, central},
	{"macintosh", 9, western},
	{"iso-8859-7", 9, "el"},
	{"koi8-u", 9, "uk"},
	{"big5-hkscs", 10, "zh-Hant"},
	{"eucjp-ms", 10, "ja"},
	{"iso-8859-9", 10, "tr"},
	{"iso-8859-5", 10, cyrillic},
	{"iso-8859-8", 11, "he"},
	{"iso-8859-13", 11, baltic},
	{"iso-8859-6", 12, "ar"},
	{"iso-8859-4", 12, baltic},
	{"x-mac-cyrillic", 12, cyrillic},
	{"cp862", 12, "he"},
	{"cp860", 13, "pt"},
	{"cp863", 13, "fr"},
	{"cp865", 13, "da"},
	{"cp857", 13, "tr"},
	{"cp775", 14, baltic},
	{"cp720", 14, "ar"},
	{"cp855", 14, cyrillic},
	{"cp737", 15, "el"},
	{"cp869", 16, "el"},
	{"cp861", 16, "is"},
})

type encoding struct {
	codec  *codec.Codec
	rarity float32
	usages []usage
}

// usage is a language written in an encoding.
type usage struct {
	model interface {
		Cost(*language.Phrase) float32
	}
	rarity float32
}

// listed returns a function that loads the rows' languages on first use.
func listed(rows []row) func() []*encoding {
	return sync.OnceValue(func() (list []*encoding) {
		for _, row := range rows {
			list = append(list, &encoding{mustLookup(row.label), row.rarity, usages(row.languages)})
		}
		return list
	})
}

func mustLookup(label string) *codec.Codec {
	c, err := codec.Lookup(label)
	if err != nil {
		panic(err)
	}
	return c
}

// usages parses a list of languages. An empty one means any at all.
func usages(list string) (parsed []usage) {
	models, names := language.Models(), strings.Fields(list)
	if list == "" {
		names = slices.Sorted(maps.Keys(models))
		parsed = append(parsed, usage{language.Unknown{}, 3})
	}
	for _, name := range names {
		name, digits, _ := strings.Cut(name, "+")
		rarity, _ := strconv.Atoi(digits)
		parsed = append(parsed, usage{models[name], float32(rarity)})
	}
	return parsed
}

// encodingOf describes any codec; one that is not listed may hold any language.
func encodingOf(c *codec.Codec) *encoding {
	for _, e := range encodings() {
		if e.codec == c {
			return e
		}
	}
	return &encoding{codec: c, usages: usages("")}
}
