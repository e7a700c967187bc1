package media

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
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
	if name != "." && !strings.HasPrefix(fontFolder+"/", name+"/") {
		return nil, fs.ErrNotExist
	}
	dir := &virtualDir{entry: entry{path.Base(name), fs.ModeDir}}
	if name == fontFolder {
		for font := range f {
			dir.unread = append(dir.unread, fs.FileInfoToDirEntry(entry{name: font}))
		}
		slices.SortFunc(dir.unread, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	return dir, nil
}

// virtualDir is fontFolder, or a folder on the way to it.
type virtualDir struct {
	entry
	unread []fs.DirEntry
}

func (d *virtualDir) Stat() (fs.FileInfo, error) { return d.entry, nil }
func (d *virtualDir) Read([]byte) (int, error)   { return 0, fs.ErrInvalid }
func (d *virtualDir) Close() error               { return nil }

func (d *virtualDir) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(d.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.unread) {
		n = len(d.unread)
	}
	entries := d.unread[:n]
	d.unread = d.unread[n:]
	return entries, nil
}

type entry struct {
	name string
	mode fs.FileMode
}

func (e entry) Name() string       { return e.name }
func (e entry) Mode() fs.FileMode  { return e.mode | 0o555 }
func (e entry) IsDir() bool        { return e.mode.IsDir() }
func (e entry) Size() int64        { return 0 }
func (e entry) ModTime() time.Time { return time.Time{} }
func (e entry) Sys() any           { return nil }
