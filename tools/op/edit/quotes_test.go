package edit

import (
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/tools/text/lookalike"
)

func TestCarriedQuotesKeepTheFilesForm(t *testing.T) {
	for _, test := range []struct{ name, found, want string }{
		{"argument added after", `printf("他说“你好”");`, `printf("他说“你好”", "x");`},
		{"argument added before", `f(“a” "b")`, `f("z" “a” "b")`},
		{"curly pair removed", `“z” "b"`, `"b"`},
		{"straight pair removed", `"z" “b”`, `“b”`},
		{"last pair removed", `“a” "b"`, `“a”`},
		{"all removed", `“a”`, ``},
		{"new pair curled", `say “a”`, `say “z” and “a”`},
		{"a change on each of many lines", strings.Repeat("p(\"a “b” c\");\n", 300), strings.Repeat("log(1, \"a “b” c\");\n", 300)},
	} {
		if got := inFileSpelling(test.found, lookalike.Fold(test.found).Text, lookalike.Fold(test.want).Text); got != test.want {
			t.Errorf("%s: got %.200s, want %.200s", test.name, got, test.want)
		}
	}
}
