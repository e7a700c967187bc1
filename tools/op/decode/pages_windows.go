package decode

import (
	"strconv"

	"golang.org/x/sys/windows"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// SystemPages returns the codepages that Windows programs print in: the console's, the OEM page
// that a new console gets, and the ANSI page.
func SystemPages() (pages []*codec.Codec) {
	console, _ := windows.GetConsoleOutputCP() // 0 without a console
	oem, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetOEMCP").Call()
	for _, page := range []int{int(console), int(oem), int(windows.GetACP())} {
		if c, err := codec.Lookup("cp" + strconv.Itoa(page)); err == nil && isCodepage(c) {
			pages = appendNew(pages, c)
		}
	}
	return pages
}
