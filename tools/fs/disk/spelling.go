package disk

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Windows' rules for names, as plain string functions so that every system tests them.

var errNetworkPath = errors.New("UNC and device paths are not served, since opening one can contact another machine. " +
	"Use a local path, or a drive letter that is mapped to the share, or start the server on that share.")

func checkWindowsSpelling(path string) error {
	path = strings.ReplaceAll(path, "/", `\`)
	if strings.HasPrefix(path, `\\`) || strings.HasPrefix(path, `\??\`) {
		return errNetworkPath
	}
	if hasDrive(path) {
		if !strings.HasPrefix(path[2:], `\`) {
			return fmt.Errorf(`it depends on the current directory of drive %s. Give the whole path, starting with %[1]s\.`, path[:2])
		}
		path = path[2:]
	}
	for name := range strings.SplitSeq(path, `\`) {
		if err := checkWindowsName(name); err != nil {
			return err
		}
	}
	return nil
}

// withoutShare takes a volume such as \\server\share off the front of a path that lies on it.
func withoutShare(volume, path string) string {
	slashed := strings.ReplaceAll(path, "/", `\`) + `\`
	isShare := strings.HasPrefix(volume, `\\`) && !strings.HasPrefix(volume, `\\.\`) && !strings.HasPrefix(volume, `\\?\`)
	if isShare && len(slashed) > len(volume) && strings.EqualFold(slashed[:len(volume)+1], volume+`\`) {
		return "." + path[len(volume):]
	}
	return path
}

func checkWindowsName(name string) error {
	switch {
	case name == "" || name == "." || name == "..":
		return nil
	case strings.Contains(name, ":"):
		return errors.New("a colon names an alternate data stream. Give the file's own name.")
	case strings.ContainsAny(name, `<>"|?*`) || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' }):
		return fmt.Errorf(`Windows allows no control character and none of <>"|?* in a name such as %q. `+
			`Check the path and its backslashes.`, name)
	case trimWindowsName(name) == "":
		return fmt.Errorf("%q is only dots and spaces. Check the path.", name)
	case isDeviceName(name):
		return fmt.Errorf("Windows reserves the name %s for a device. Use another name.", name)
	}
	return nil
}

func hasDrive(path string) bool {
	return len(path) >= 2 && path[1] == ':' && 'a' <= path[0]|0x20 && path[0]|0x20 <= 'z'
}

// trimWindowsName drops the trailing dots and spaces that Windows ignores.
func trimWindowsName(name string) string {
	if name == "." || name == ".." {
		return name
	}
	return strings.TrimRight(name, ". ")
}

// isDeviceName also holds with an extension, as it does up to Windows 10.
func isDeviceName(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	stem = strings.TrimRight(stem, " ")
	if strings.HasPrefix(stem, "COM") || strings.HasPrefix(stem, "LPT") {
		number := []rune(stem[3:])
		return len(number) == 1 && strings.ContainsRune("123456789¹²³", number[0])
	}
	return slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"}, stem)
}

// unaliasDrive gives a path one drive letter, in capitals, however many lead to it. A drive made by
// subst gives way to its directory, and one mapped to a share to the drive that maps the most of that
// share. Given "C:", device returns what the letter stands for.
func unaliasDrive(path string, device func(drive string) string) string {
	for range 'Z' - 'A' {
		if !hasDrive(path) {
			break
		}
		drive, rest := strings.ToUpper(path[:2]), path[2:]
		target := device(drive)
		if dir, found := strings.CutPrefix(target, `\??\`); found && hasDrive(dir) {
			path = strings.TrimSuffix(dir, `\`) + rest
			continue
		}
		if share := shareOf(drive, target); share != "" {
			return widestMapping(share, device) + rest
		}
		return drive + rest
	}
	return path
}

// shareOf finds server\share\ in a device such as \Device\LanmanRedirector\;Z:0000000000012345\server\share.
func shareOf(drive, device string) string {
	_, session, _ := strings.Cut(strings.ToUpper(device), `\;`+drive)
	if _, share, found := strings.Cut(session, `\`); found {
		return strings.TrimSuffix(share, `\`) + `\`
	}
	return ""
}

func widestMapping(share string, device func(drive string) string) (dir string) {
	for letter := 'A'; letter <= 'Z'; letter++ {
		drive := string(letter) + ":"
		mapped := shareOf(drive, device(drive))
		if below, found := strings.CutPrefix(share, mapped); found && mapped != "" && len(drive+`\`+below) > len(dir) {
			dir = drive + `\` + below
		}
	}
	return strings.TrimSuffix(dir, `\`)
}
