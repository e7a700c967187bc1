//go:build windows

package disk

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"golang.org/x/sys/windows"
)

func wantReal(t *testing.T, base, given, want string) {
	t.Helper()
	if got := resolve(t, base, given).Real; got != want {
		t.Errorf("%s resolves to %s, want %s", given, got, want)
	}
}

func TestEverySpellingHasOneRealPath(t *testing.T) {
	dir := tempDir(t)
	path := put(t, dir, `Long Directory\Überlong Name.Text`, "")
	short := make([]uint16, 1024)
	_, err := windows.GetShortPathName(windows.StringToUTF16Ptr(path), &short[0], uint32(len(short)))
	must(t, err)
	for _, given := range []string{
		strings.ToLower(path), strings.ToUpper(path), filepath.ToSlash(path), path[2:], path + ". .",
		`long directory.\x\..\.\überlong name.text `,
		windows.UTF16ToString(short),
		"/" + strings.ToLower(path[:1]) + filepath.ToSlash(path[2:]),
	} {
		wantReal(t, dir, given, path)
	}
	if a, b := resolve(t, dir, `LONG DIRECTORY\new.c.`), resolve(t, dir, `long directory\NEW.C`); Key(a.Real) != Key(b.Real) {
		t.Errorf("a missing file is both %s and %s", a.Real, b.Real)
	}
}

func TestLongPath(t *testing.T) {
	dir := tempDir(t)
	given := strings.Repeat(strings.Repeat("D", 60)+`\`, 6) + "F.c"
	path := filepath.Join(dir, given)
	write(t, path, "old")
	wantReal(t, dir, strings.ToLower(given), path)
	write(t, path, "new")
	wantContent(t, path, "new")
}

func TestSubstDrive(t *testing.T) {
	dir := tempDir(t)
	path := put(t, dir, "f", "")
	if drives, _ := windows.GetLogicalDrives(); drives&(1<<('R'-'A')) != 0 {
		t.Skip("drive R: is taken")
	}
	drive, target := windows.StringToUTF16Ptr("R:"), windows.StringToUTF16Ptr(`\??\`+dir)
	if err := windows.DefineDosDevice(windows.DDD_RAW_TARGET_PATH, drive, target); err != nil {
		t.Skipf("cannot define a drive: %v", err)
	}
	defer func() { must(t, windows.DefineDosDevice(windows.DDD_REMOVE_DEFINITION, drive, nil)) }()
	wantReal(t, dir, `r:\F`, path)
}

func TestJunction(t *testing.T) {
	dir := tempDir(t)
	path, link := put(t, dir, `Target\f`, ""), filepath.Join(dir, "Link")
	must(t, os.Mkdir(link, 0o777))
	handle, err := windows.CreateFile(extended(link), windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING,
		windows.FILE_FLAG_OPEN_REPARSE_POINT|windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	must(t, err)
	// A REPARSE_DATA_BUFFER: tag, length, the target's offset and length, then those of an empty display name.
	target := utf16.Encode([]rune(`\??\` + filepath.Dir(path)))
	size := uint16(2 * len(target))
	point := binary.LittleEndian.AppendUint32(nil, windows.IO_REPARSE_TAG_MOUNT_POINT)
	point, _ = binary.Append(point, binary.LittleEndian, slices.Concat([]uint16{size + 12, 0, 0, size, size + 2, 0}, target, []uint16{0, 0}))
	err = windows.DeviceIoControl(handle, windows.FSCTL_SET_REPARSE_POINT, &point[0], uint32(len(point)), nil, 0, new(uint32), nil)
	must(t, windows.CloseHandle(handle))
	if err != nil || !exists(filepath.Join(link, "f")) {
		t.Skipf("junctions cannot be created here: %v", err)
	}
	if got := resolve(t, dir, `link\F`); got.Real != path || !slices.Equal(got.Links, []Link{{link, filepath.Dir(path)}}) {
		t.Errorf("got %+v", got)
	}
}

func TestAttributesAreKept(t *testing.T) {
	path := put(t, tempDir(t), "f", "old")
	const want = windows.FILE_ATTRIBUTE_HIDDEN | windows.FILE_ATTRIBUTE_SYSTEM
	must(t, windows.SetFileAttributes(extended(path), want))
	if got, _ := windows.GetFileAttributes(extended(path)); got&want != want {
		t.Skip("attributes are not stored here")
	}
	write(t, path, "new")
	if got, err := windows.GetFileAttributes(extended(path)); got&want != want {
		t.Errorf("the attributes became %#x, %v", got, err)
	}
}

func TestACLIsKept(t *testing.T) {
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil {
		t.Skip("Wine does not store ACLs")
	}
	path := put(t, tempDir(t), "f", "old")
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;;FA;;;WD)(A;;FR;;;BG)")
	must(t, err)
	acl, _, err := descriptor.DACL()
	must(t, err)
	must(t, windows.SetNamedSecurityInfo(path, windows.SE_FILE_OBJECT,
		windows.DACL_SECURITY_INFORMATION|windows.PROTECTED_DACL_SECURITY_INFORMATION, nil, nil, acl, nil))
	write(t, path, "new")
	descriptor, err = windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	must(t, err)
	if got := descriptor.String(); !strings.HasSuffix(got, "(A;;FA;;;WD)(A;;FR;;;BG)") {
		t.Errorf("the ACL became %s", got)
	}
}

// holdOpen opens a file as an editor or scanner does, and returns the function that closes it.
func holdOpen(t *testing.T, path string, share uint32) func() {
	handle, err := windows.CreateFile(extended(path), windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, 0, 0)
	must(t, err)
	return func() { _ = windows.CloseHandle(handle) }
}

func TestHeldFile(t *testing.T) {
	const reading, writing = windows.FILE_SHARE_READ, windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE
	for name, c := range map[string]struct {
		share   uint32
		briefly bool
		want    string
	}{
		"briefly, against everything": {0, true, "new"},
		"briefly, against renaming":   {writing, true, "new"},
		"for good, against renaming":  {writing, false, "new"},
		"for good, against writing":   {reading, false, "old"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := tempDir(t)
			path := put(t, dir, "f", "old")
			old := load(t, path)
			if release := holdOpen(t, path, c.share); c.briefly {
				time.AfterFunc(200*time.Millisecond, release)
			} else {
				defer release()
			}
			if err := replaceOne(t.Context(), old, []byte("new")); c.want == "new" {
				must(t, err)
			} else {
				wantError(t, err, "Another program holds", "unchanged")
			}
			wantContent(t, path, c.want)
			wantTree(t, dir, "f")
		})
	}
}

func TestInstallWaitsForAReader(t *testing.T) {
	dir := tempDir(t)
	path := put(t, dir, "f", "old")
	time.AfterFunc(200*time.Millisecond, holdOpen(t, path, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE))
	t.Chdir(dir)
	must(t, Install("./f", []byte("new"), 0o644))
	wantContent(t, path, "new")
	wantTree(t, dir, "f")
}

func TestSaveDuringARetryWins(t *testing.T) {
	dir := tempDir(t)
	path := put(t, dir, "f", "old")
	err := (&commit{old: load(t, path), data: []byte("new"), fault: func(step string) error {
		if step != "rename" {
			return nil
		}
		put(t, dir, "f", "theirs")
		return windows.ERROR_SHARING_VIOLATION
	}}).run(t.Context())
	if !errors.Is(err, ErrChanged) {
		t.Errorf("got %v, want ErrChanged", err)
	}
	wantContent(t, path, "theirs")
	wantTree(t, dir, "f")
}

func TestFileSystemWithoutReplaceFile(t *testing.T) {
	for _, answer := range []error{windows.ERROR_INVALID_PARAMETER, windows.ERROR_INVALID_FUNCTION} {
		dir := tempDir(t)
		path := put(t, dir, "f", "old")
		fault := func(step string) (err error) {
			if step == "rename" { // the first is the one by ReplaceFileW
				err, answer = answer, nil
			}
			return err
		}
		must(t, (&commit{old: load(t, path), data: []byte("new"), fault: fault}).run(t.Context()))
		wantContent(t, path, "new")
		wantTree(t, dir, "f")
	}
}

func TestReplacementThatStopsHalfWayIsUndone(t *testing.T) {
	dir := tempDir(t)
	path := put(t, dir, "f", "old")
	err := (&commit{old: load(t, path), data: []byte("new"), fault: func(step string) error {
		if step != "rename" {
			return nil
		}
		must(t, os.Rename(path, sibling(path, asideSuffix)))
		return windows.ERROR_UNABLE_TO_MOVE_REPLACEMENT_2
	}}).run(t.Context())
	wantError(t, err, "unchanged")
	wantContent(t, path, "old")
	wantTree(t, dir, "f")
}
