package setup

import (
	"path/filepath"
	"testing"
)

func TestTemporaryPlaces(t *testing.T) {
	for file, want := range map[string]bool{
		"/users/a/.npm/_npx/0f/node_modules/@codepage-bridge/linux-x64/codepage-bridge": true,
		"/builds/go-build123/b001/exe/codepage-bridge":                                  true,
		"/opt/node_modules_docs/codepage-bridge":                                        false,
	} {
		if got := new(Plan).temporary(filepath.FromSlash(file)); got != want {
			t.Errorf("%s: temporary is %v", file, got)
		}
	}
}
