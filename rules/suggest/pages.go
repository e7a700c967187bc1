package suggest

import "github.com/codepage-bridge/codepage-bridge/codec"

// named returns the codec for a label, or nil.
func named(label string) *codec.Codec {
	c, _ := codec.Lookup(label)
	return c
}

var windowsExtensions = map[string]string{"iso-8859-1": "windows-1252", "iso-8859-9": "windows-1254", "iso-8859-11": "windows-874"}

// windowsExtension returns the Windows page that extends an ISO page, or nil.
func windowsExtension(c *codec.Codec) *codec.Codec {
	if wider, ok := windowsExtensions[c.Name()]; ok {
		return named(wider)
	}
	return nil
}

// consolePages pairs an encoding with the one in which cmd.exe reads batch files where it is used.
// The first pair for each console page has Windows' own ANSI page.
var consolePages = [][2]string{
	{"windows-1250", "cp852"}, {"windows-1251", "cp866"}, {"windows-1252", "cp850"}, {"windows-1253", "cp737"},
	{"windows-1254", "cp857"}, {"windows-1255", "cp862"}, {"windows-1256", "cp720"}, {"windows-1257", "cp775"},
	{"shift_jis", "shift_jis"}, {"gbk", "gbk"}, {"big5", "big5"},
	{"iso-8859-1", "cp850"}, {"iso-8859-15", "cp850"}, {"macintosh", "cp850"}, {"iso-8859-2", "cp852"},
	{"iso-8859-5", "cp866"}, {"koi8-r", "cp866"}, {"koi8-u", "cp866"}, {"x-mac-cyrillic", "cp866"},
	{"iso-8859-4", "cp775"}, {"iso-8859-13", "cp775"}, {"iso-8859-6", "cp720"}, {"iso-8859-7", "cp737"},
	{"iso-8859-8", "cp862"}, {"iso-8859-9", "cp857"}, {"gb18030", "gbk"}, {"big5-hkscs", "big5"},
	{"euc-jp", "shift_jis"}, {"eucjp-ms", "shift_jis"}, {"iso-2022-jp", "shift_jis"},
}

// consolePage returns the console's page where c is used, or nil for EBCDIC.
func consolePage(c *codec.Codec) *codec.Codec {
	for _, pair := range consolePages {
		if pair[0] == c.Name() {
			return named(pair[1])
		}
	}
	if !c.ASCIICompatible() {
		return nil
	}
	return c
}

func ansiPage(console *codec.Codec) *codec.Codec {
	for _, pair := range consolePages {
		if pair[1] == console.Name() {
			return named(pair[0])
		}
	}
	return console
}
