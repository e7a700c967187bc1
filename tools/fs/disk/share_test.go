package disk

import "testing"

func TestOnlyTheStartDirectorysShareIsReached(t *testing.T) {
	const wsl = `\\wsl.localhost\Ubuntu`
	for _, c := range []struct {
		volume, path string
		served       bool
	}{
		{wsl, `\\wsl.localhost\Ubuntu\home\a.c`, true},
		{wsl, `//WSL.localhost/ubuntu/home/a.c`, true},
		{wsl, wsl, true},
		{wsl, `\\wsl.localhost\Ubuntu2\a.c`, false},
		{wsl, `\\wsl.localhost\Ubuntu\a.c:stream`, false},
		{wsl, `\\wsl.localhost\Ubuntu\NUL`, false},
		{`C:`, `\\wsl.localhost\Ubuntu\a.c`, false},
		{`\\.\pipe`, `\\.\pipe\a`, false},
	} {
		if err := checkWindowsSpelling(withoutShare(c.volume, c.path)); (err == nil) != c.served {
			t.Errorf("from %s, %s gives %v", c.volume, c.path, err)
		}
	}
}
