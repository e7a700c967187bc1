package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// anchor makes path absolute without resolving "..".
func anchor(base, path string) string {
	names := strings.Split(filepath.FromSlash(path), separator)
	for i, name := range names {
		names[i] = trimWindowsName(name)
	}
	path = strings.Join(names, separator)
	switch {
	case hasDrive(path):
		return path
	case withoutShare(filepath.VolumeName(base), path) != path:
		return filepath.VolumeName(base) + withoutShare(filepath.VolumeName(base), path)[1:]
	case !strings.HasPrefix(path, separator):
		return base + separator + path
	}
	// Git Bash, the client's shell on Windows, prints C:\src as /c/src.
	volume := filepath.VolumeName(base)
	if letter := names[1]; len(letter) == 1 && hasDrive(letter+":") && !exists(volume+separator+letter) {
		return letter + ":" + separator + strings.Join(names[2:], separator)
	}
	return volume + path
}

func unalias(path string) string { return unaliasDrive(path, driveDevice) }

// driveDevice asks the local object table, so it never waits for a network.
func driveDevice(drive string) string {
	var device [1024]uint16
	if _, err := windows.QueryDosDevice(windows.StringToUTF16Ptr(drive), &device[0], uint32(len(device))); err != nil {
		return ""
	}
	return windows.UTF16ToString(device[:])
}

// storedName gives the last name of path its real letter case and, for an 8.3 name, its long form.
func storedName(path string) (string, error) {
	var found windows.Win32finddata
	search, err := windows.FindFirstFile(extended(path), &found)
	if err != nil {
		// A directory can allow passing through and forbid listing. Case alone makes no second identity.
		if isMissing(err) || !strings.Contains(filepath.Base(path), "~") {
			return path, nil
		}
		return "", err
	}
	_ = windows.FindClose(search)
	return filepath.Join(filepath.Dir(path), windows.UTF16ToString(found.FileName[:])), nil
}

// linkTarget reads a symbolic link or junction. Other reparse points, such as cloud files and
// mounted volumes, are ordinary files and directories to us.
func linkTarget(path string, info fs.FileInfo) (target string, isLink bool) {
	if !isLinkMode(info) && info.Mode()&fs.ModeIrregular == 0 {
		return "", false
	}
	target, err := os.Readlink(path)
	if err != nil {
		return path, isLinkMode(info) // a link that changed under us is looked at again
	}
	isVolume := strings.HasPrefix(target, `\\?\Volume{`) && strings.HasSuffix(target, `}\`) && strings.Count(target, separator) == 4
	return target, !isVolume
}

// extended spells a clean absolute path so that system calls take it at any length.
func extended(path string) *uint16 {
	if share, found := strings.CutPrefix(path, `\\`); found {
		path = `UNC\` + share
	}
	name, _ := windows.UTF16PtrFromString(`\\?\` + path) // nil for a NUL, which the call then rejects
	return name
}
