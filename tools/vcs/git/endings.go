package git

import (
	"context"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// Endings returns, for the tracked files below dir or just these of them, the line ending of a checkout
// that no personal setting such as core.autocrlf has touched. Files that git does not take for text
// with one kind of ending are left out, and so is everything without git or a repository.
func Endings(ctx context.Context, dir string, only ...string) map[string]codec.Ending {
	out, _ := git{dir: dir}.run(ctx, append([]string{"--literal-pathspecs", "ls-files", "-z", "--eol", "--"}, only...)...)
	endings := map[string]codec.Ending{}
	// A record is "i/lf w/crlf attr/text eol=crlf", a tab, and the path.
	for _, record := range splitNUL(out) {
		info, path, _ := strings.Cut(record, "\t")
		storedLF := strings.HasPrefix(info, "i/lf ")
		if strings.HasPrefix(info, "i/crlf ") || storedLF && strings.Contains(info, "eol=crlf") {
			endings[path] = codec.CRLF
		} else if storedLF {
			endings[path] = codec.LF
		}
	}
	return endings
}
