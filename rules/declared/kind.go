package declared

import (
	"cmp"
	"path"
	"strings"
)

// A Kind is a file's extension in lower case, or its name if it has none.
type Kind string

// KindOf takes a path with forward slashes.
func KindOf(rel string) Kind {
	name := strings.ToLower(path.Base(rel))
	return Kind(cmp.Or(path.Ext(name), name))
}

// In reports whether a list that is parted by spaces has the kind.
func (k Kind) In(list string) bool { return strings.Contains(" "+list+" ", " "+string(k)+" ") }

// Lists of kinds.
const (
	CSources        = ".c .h .cpp .hpp .cc .cxx .hh .hxx .inl"
	ResourceScripts = ".rc .rc2 .rci .dlg"
)

// AnyOf is the pattern for a list of extensions.
func AnyOf(extensions string) string {
	if !strings.Contains(extensions, " ") {
		return "*" + extensions
	}
	return "*.{" + strings.ReplaceAll(extensions[1:], " .", ",") + "}"
}
