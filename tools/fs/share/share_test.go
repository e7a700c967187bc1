package share

import (
	"runtime"
	"testing"
)

func TestOnlyTheUsersOwnShareIsReachable(t *testing.T) {
	onWindows := runtime.GOOS == "windows"
	for _, c := range []struct {
		start, path string
		want        bool
	}{
		{`C:\src`, `D:\other`, true},
		{`C:\src`, `\\host\share\a`, false},
		{`\\host\share\src`, `\\HOST\share\a`, true},
		{`\\host\share\src`, `\\other\share\a`, !onWindows},
		{`C:\src`, `//host/share/a`, !onWindows},
		{`C:\src`, `\??\UNC\host\share`, !onWindows},
	} {
		if got := Reachable(c.start, c.path); got != c.want {
			t.Errorf("from %s, %s: got %v", c.start, c.path, got)
		}
	}
}
