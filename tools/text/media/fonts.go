package media

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
)

// fontFolders lists where an operating system keeps the machine's and the user's fonts.
func fontFolders(goos string, getenv func(string) string) []string {
	fromEnv := func(variable, folder string) string {
		if getenv(variable) == "" {
			return ""
		}
		return filepath.Join(getenv(variable), folder)
	}
	folders := []string{"/usr/share/fonts", "/usr/local/share/fonts",
		fromEnv("XDG_DATA_HOME", "fonts"), fromEnv("HOME", ".local/share/fonts"), fromEnv("HOME", ".fonts")}
	switch goos {
	case "windows":
		folders = []string{fromEnv("SystemRoot", "Fonts"), fromEnv("LOCALAPPDATA", "Microsoft/Windows/Fonts")}
	case "darwin":
		folders = []string{"/System/Library/Fonts", "/Library/Fonts", fromEnv("HOME", "Library/Fonts")}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return folder == "" })
}

// fontFolder is where PDFium's WebAssembly build looks for fonts, on every host.
const fontFolder = "usr/share/fonts"

// fontFS is all that PDFium sees of the disk: the machine's font files, read-only, in one folder.
type fontFS map[string]string // from the name in fontFolder to the real path

func findFonts(folders []string) fontFS {
	fonts := fontFS{}
	for _, folder := range folders {
		// The final separator enters a folder that is a link. What cannot be listed has no fonts to offer.
		_ = filepath.WalkDir(folder+string(filepath.Separator), func(file string, _ fs.DirEntry, _ error) error {
			if isFont(file) {
				fonts[fmt.Sprint(len(fonts), strings.ToLower(filepath.Ext(file)))] = file
			}
			return nil
		})
	}
	return fonts
}

// isFont leaves out macOS's LastResort, which claims every script and draws only boxes.
func isFont(file string) bool {
	name := strings.ToLower(filepath.Base(file))
	if !slices.Contains([]string{".ttf", ".ttc", ".otf"}, filepath.Ext(name)) || strings.HasPrefix(name, "lastresort") {
		return false
	}
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular()
}

func (f fontFS) Open(name string) (fs.File, error) {
	if file, ok := f[path.Base(name)]; ok && path.Dir(name) == fontFolder {
		return os.Open(file)
	}
	listing := fstest.MapFS{fontFolder: {Mode: fs.ModeDir | 0o555}} // which makes up the folders on the way
	for font := range f {
		listing[fontFolder+"/"+font] = &fstest.MapFile{Mode: 0o555}
	}
	return listing.Open(name)
}
