package svn

import (
	"cmp"
	"strconv"

	"golang.org/x/sys/windows"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// nativePage is the encoding of svn's arguments and messages: the ANSI page, whatever the console has.
var nativePage = func() *codec.Codec {
	page, _ := codec.Lookup("cp" + strconv.Itoa(int(windows.GetACP())))
	return cmp.Or(page, codec.UTF8())
}
