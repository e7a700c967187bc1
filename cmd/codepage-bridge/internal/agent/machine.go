package agent

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
)

// Machine holds the folders in which configuration is kept.
type Machine struct {
	Home    string
	Config  string // applications' settings
	Data    string // applications' data that stays on this machine
	Windows bool

	getenv func(string) string // nil in a made-up machine, which no variable can lead out of
}

// ThisMachine reads the folders from the environment. If that names no home
// directory, it returns an error together with the folders of the user's
// account, where the agents then look: good enough to read, but not to write.
func ThisMachine() (Machine, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		err = fmt.Errorf("The home directory is unknown: %w. Set that variable.", err)
		home = string(filepath.Separator)
		if account, failure := user.Current(); failure == nil {
			home = cmp.Or(account.HomeDir, home)
		}
	}
	m := Machine{Home: home, getenv: os.Getenv}
	switch runtime.GOOS {
	case "windows":
		m.Windows = true
		m.Config = m.Folder("APPDATA", "AppData", "Roaming")
		m.Data = m.Folder("LOCALAPPDATA", "AppData", "Local")
	case "darwin":
		m.Config = filepath.Join(home, "Library", "Application Support")
		m.Data = m.Config
	default:
		m.Config = m.Folder("XDG_CONFIG_HOME", ".config")
		m.Data = m.Folder("XDG_DATA_HOME", ".local", "share")
	}
	return m, err
}

// Getenv returns one of the machine's environment variables.
func (m Machine) Getenv(name string) string {
	if m.getenv == nil {
		return ""
	}
	return m.getenv(name)
}

// Folder returns the folder that a variable names, or else the one at these names below the home directory.
func (m Machine) Folder(variable string, names ...string) string {
	if dir := m.Getenv(variable); dir != "" {
		dir, _ = filepath.Abs(dir) // fails only without a working directory
		return dir
	}
	return filepath.Join(append([]string{m.Home}, names...)...)
}
