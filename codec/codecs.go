package codec

import (
	"slices"

	"golang.org/x/text/encoding/charmap"
)

const utf8WithBOM = "utf-8-sig utf-8-bom"

var (
	utf8Codec = &Codec{name: "utf-8", page: 65001, aliases: utf8WithBOM + " unicode-1-1-utf-8 unicode20utf8 x-unicode20utf8"}
	utf16LE   = &Codec{name: "utf-16le", page: 1200, unit: 2, aliases: "utf-16 ucs-2 ucs-2le unicode csunicode iso-10646-ucs-2 unicodefeff"}
	utf16BE   = &Codec{name: "utf-16be", page: 1201, unit: 2, bigEndian: true, aliases: "ucs-2be unicodefffe"}
	utf32LE   = &Codec{name: "utf-32le", page: 12000, unit: 4, aliases: "utf-32"}
	utf32BE   = &Codec{name: "utf-32be", page: 12001, unit: 4, bigEndian: true}
)

var codecs = []*Codec{
	utf8Codec, utf16LE, utf16BE, utf32LE, utf32BE,
	legacy("ascii", 20127, lazily(asciiTable), "us-ascii ansi_x3.4-1968"),

	legacy("gbk", 936, lazily(gbkTable), "gb2312 gb_2312-80 euc-cn chinese csgb2312 csiso58gb231280 iso-ir-58 x-gbk"),
	legacy("gb18030", 54936, lazily(gb18030Table), ""),
	legacy("big5", 950, lazily(big5Table), "cn-big5 csbig5 x-x-big5"),
	legacy("big5-hkscs", 951, lazily(big5HKSCSTable), ""),
	legacy("shift_jis", 932, lazily(shiftJISTable),
		"sjis x-sjis csshiftjis ms_kanji windows-31j cswindows31j cp943 cp943c ibm943 x-ibm943 x-ibm943c pck"),
	legacy("euc-jp", 51932, lazily(eucJPTable), "x-euc-jp ujis cseucpkdfmtjapanese cp20932 windows-20932 20932"),
	legacy("eucjp-ms", 0, lazily(eucJPMSTable), "eucjp-open eucjp-win"),
	iso2022("iso-2022-jp", 0, iso2022JPTable, "csiso2022jp jis"),
	iso2022("cp50221", 50221, cp50221Table, "cp50220 windows-50220 50220"),
	legacy("euc-kr", 949, lazily(eucKRTable), "uhc korean cseuckr csksc56011987 iso-ir-149 ks_c_5601-1987 ks_c_5601-1989 ksc5601"),

	legacy("windows-874", 874, oneByte(charmap.Windows874), "tis-620"),
	legacy("windows-1250", 1250, oneByte(charmap.Windows1250), ""),
	legacy("windows-1251", 1251, oneByte(charmap.Windows1251), ""),
	legacy("windows-1252", 1252, oneByte(charmap.Windows1252), ""),
	legacy("windows-1253", 1253, oneByte(charmap.Windows1253), ""),
	legacy("windows-1254", 1254, oneByte(charmap.Windows1254), ""),
	legacy("windows-1255", 1255, oneByte(charmap.Windows1255), ""),
	legacy("windows-1256", 1256, oneByte(charmap.Windows1256), ""),
	legacy("windows-1257", 1257, oneByte(charmap.Windows1257), ""),
	legacy("windows-1258", 1258, lazily(vietnameseTable), ""),

	legacy("iso-8859-1", 28591, oneByte(charmap.ISO8859_1), "latin-1 l1 csisolatin1 iso-ir-100 iso_8859-1:1987 cp819 ibm819"),
	legacy("iso-8859-2", 28592, oneByte(charmap.ISO8859_2), "latin-2 l2 csisolatin2 iso-ir-101 iso_8859-2:1987"),
	legacy("iso-8859-3", 28593, oneByte(charmap.ISO8859_3), "latin-3 l3 csisolatin3 iso-ir-109 iso_8859-3:1988"),
	legacy("iso-8859-4", 28594, oneByte(charmap.ISO8859_4), "latin-4 l4 csisolatin4 iso-ir-110 iso_8859-4:1988"),
	legacy("iso-8859-5", 28595, oneByte(charmap.ISO8859_5), "cyrillic csisolatincyrillic iso-ir-144 iso_8859-5:1988"),
	legacy("iso-8859-6", 28596, oneByte(charmap.ISO8859_6),
		"arabic asmo-708 csiso88596e csiso88596i csisolatinarabic ecma-114 iso-8859-6-e iso-8859-6-i iso-ir-127 iso_8859-6:1987"),
	legacy("iso-8859-7", 28597, oneByte(charmap.ISO8859_7),
		"greek greek8 csisolatingreek ecma-118 elot_928 iso-ir-126 iso_8859-7:1987 sun_eu_greek"),
	legacy("iso-8859-8", 28598, oneByte(charmap.ISO8859_8),
		"hebrew visual logical csiso88598e csiso88598i csisolatinhebrew iso-8859-8-e iso-8859-8-i iso-ir-138 iso_8859-8:1988"),
	legacy("iso-8859-9", 28599, oneByte(charmap.ISO8859_9), "latin-5 l5 csisolatin5 iso-ir-148 iso_8859-9:1989"),
	legacy("iso-8859-10", 0, oneByte(charmap.ISO8859_10), "latin-6 l6 csisolatin6 iso-ir-157"),
	legacy("iso-8859-11", 0, lazily(thaiISOTable), ""),
	legacy("iso-8859-13", 28603, oneByte(charmap.ISO8859_13), "latin-7 l7"),
	legacy("iso-8859-14", 0, oneByte(charmap.ISO8859_14), "latin-8 l8"),
	legacy("iso-8859-15", 28605, oneByte(charmap.ISO8859_15), "latin-9 l9 csisolatin9"),
	legacy("iso-8859-16", 0, oneByte(charmap.ISO8859_16), "latin-10 l10"),

	legacy("koi8-r", 20866, oneByte(charmap.KOI8R), "koi koi8 cskoi8r"),
	legacy("koi8-u", 21866, oneByte(charmap.KOI8U), "koi8-ru"),

	legacy("cp437", 437, oneByte(charmap.CodePage437), ""),
	legacy("cp720", 720, dosPage(cp720), ""),
	legacy("cp737", 737, dosPage(cp737), ""),
	legacy("cp775", 775, dosPage(cp775), "cspc775baltic"),
	legacy("cp850", 850, oneByte(charmap.CodePage850), ""),
	legacy("cp852", 852, oneByte(charmap.CodePage852), ""),
	legacy("cp855", 855, oneByte(charmap.CodePage855), ""),
	legacy("cp857", 857, dosPage(cp857), "csibm857"),
	legacy("cp858", 858, oneByte(charmap.CodePage858), ""),
	legacy("cp860", 860, oneByte(charmap.CodePage860), ""),
	legacy("cp861", 861, dosPage(cp861), "cp-is csibm861"),
	legacy("cp862", 862, oneByte(charmap.CodePage862), ""),
	legacy("cp863", 863, oneByte(charmap.CodePage863), ""),
	legacy("cp865", 865, oneByte(charmap.CodePage865), ""),
	legacy("cp866", 866, oneByte(charmap.CodePage866), "csibm866"),
	legacy("cp869", 869, dosPage(cp869), "cp-gr csibm869"),

	ebcdic(37, charmap.CodePage037, nil, "037 ibm037 csibm037 ebcdic-cp-us ebcdic-cp-ca ebcdic-cp-nl ebcdic-cp-wt"),
	ebcdic(273, charmap.CodePage037, ebcdicGerman, "csibm273 cp20273"),
	ebcdic(277, charmap.CodePage037, ebcdicDanish, "csibm277 cp20277 ebcdic-cp-dk ebcdic-cp-no"),
	ebcdic(278, charmap.CodePage037, ebcdicSwedish, "csibm278 cp20278 ebcdic-cp-fi ebcdic-cp-se"),
	ebcdic(280, charmap.CodePage037, ebcdicItalian, "csibm280 cp20280 ebcdic-cp-it"),
	ebcdic(284, charmap.CodePage037, ebcdicSpanish, "csibm284 cp20284 ebcdic-cp-es"),
	ebcdic(285, charmap.CodePage037, ebcdicBritish, "csibm285 cp20285 ebcdic-cp-gb"),
	ebcdic(297, charmap.CodePage037, ebcdicFrench, "csibm297 cp20297 ebcdic-cp-fr"),
	ebcdic(500, charmap.CodePage037, ebcdicInternational, "csibm500 ebcdic-cp-be ebcdic-cp-ch"),
	ebcdic(871, charmap.CodePage037, ebcdicIcelandic, "csibm871 cp20871 ebcdic-cp-is"),
	ebcdic(1047, charmap.CodePage1047, nil, "ibm01047"),
	ebcdic(1140, charmap.CodePage037, nil, ""),
	ebcdic(1141, charmap.CodePage037, ebcdicGerman, ""),
	ebcdic(1142, charmap.CodePage037, ebcdicDanish, ""),
	ebcdic(1143, charmap.CodePage037, ebcdicSwedish, ""),
	ebcdic(1144, charmap.CodePage037, ebcdicItalian, ""),
	ebcdic(1145, charmap.CodePage037, ebcdicSpanish, ""),
	ebcdic(1146, charmap.CodePage037, ebcdicBritish, ""),
	ebcdic(1147, charmap.CodePage037, ebcdicFrench, ""),
	ebcdic(1148, charmap.CodePage037, ebcdicInternational, ""),
	ebcdic(1149, charmap.CodePage037, ebcdicIcelandic, ""),

	legacy("macintosh", 10000, oneByte(charmap.Macintosh), "mac mac-roman x-mac-roman csmacintosh"),
	legacy("x-mac-cyrillic", 10007, oneByte(charmap.MacintoshCyrillic), "mac-cyrillic x-mac-ukrainian"),
}

func legacy(name string, page int, table func() *table, aliases string) *Codec {
	return &Codec{name: name, page: page, table: table, aliases: aliases}
}

// UTF8 returns the codec for UTF-8.
func UTF8() *Codec { return utf8Codec }

// All returns every codec, the UTFs first.
func All() []*Codec { return slices.Clone(codecs) }
