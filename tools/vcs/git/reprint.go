package git

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/share"
)

// printers are the commands that print files' text and change nothing, with the options that keep configured programs out of them.
var printers = map[string][]string{
	"diff":     {"--no-ext-diff", "--no-textconv", "--ignore-submodules"},
	"log":      {"--no-ext-diff", "--no-textconv", "--ignore-submodules"},
	"show":     {"--no-ext-diff", "--no-textconv", "--ignore-submodules"},
	"blame":    {"--no-textconv"},
	"grep":     {"--no-textconv", "--no-recurse-submodules"},
	"cat-file": nil,
}

// listers print no file's text, and leave the work tree, the index and HEAD alone.
var listers = []string{"status", "branch", "tag", "remote", "rev-parse", "rev-list", "ls-files", "ls-tree", "describe", "shortlog"}

// displayOption matches the options that only choose what is printed. Others can write a file or start a program.
var displayOption = lazy.Regexp(`^(?:--|-\d+|-[abceEFhHiIlMnpPRsuvwW]+\d*|-[ABCU]\d*|-[GLS].*|--(?:` +
	`cached|staged|stat|numstat|shortstat|name-only|name-status|patch|no-patch|unified|function-context|diff-filter|find-renames|` +
	`ignore-(?:all-space|space-change|space-at-eol|cr-at-eol|blank-lines|case)|word-diff|minimal|patience|histogram|relative|` +
	`color|no-color|no-ext-diff|no-prefix|oneline|format|pretty|date|decorate|graph|all|follow|reverse|first-parent|no-merges|` +
	`max-count|skip|since|until|author|grep|line-number|full-name)(?:=.*)?)$`)

// reprint is [vcs.System.Reprint].
func reprint(ctx context.Context, dir string, args []string, maxBytes int64) (out []byte, ok bool) {
	dir, args = leadingOptions(dir, args)
	if len(args) == 0 || slices.Contains(listers, args[0]) {
		return nil, true
	}
	safeguards, prints := printers[args[0]]
	isOtherOption := func(arg string) bool { return strings.HasPrefix(arg, "-") && !displayOption().MatchString(arg) }
	if !prints || slices.ContainsFunc(args[1:], isOtherOption) || share.Holds(dir) {
		return nil, false
	}
	r := &repository{ctx: ctx, git: git{dir: dir}, config: map[string]string{}}
	if r.readConfig() != nil {
		return nil, false
	}
	r.git.settings = append(r.git.settings, "diff.autoRefreshIndex=false", "log.diffMerges=separate", "log.showSignature=false")
	for _, format := range []string{"", "openpgp.", "x509.", "ssh."} { // a format with %G checks signatures
		r.git.settings = append(r.git.settings, "gpg."+format+"program="+os.DevNull)
	}
	p, err := r.git.start(ctx, slices.Concat(args[:1], safeguards, args[1:])...)
	if err != nil {
		return nil, false
	}
	defer p.stop()
	_ = p.in.Close()
	out, _ = io.ReadAll(io.LimitReader(p.out, maxBytes)) // what came before a failure is still what git prints
	return out, true
}

// leadingOptions takes off the usual options before git's command, and follows -C. It drops settings, which can name programs.
func leadingOptions(dir string, args []string) (string, []string) {
	for len(args) > 1 {
		switch args[0] {
		case "--no-pager", "-P", "--no-optional-locks":
			args = args[1:]
		case "-c":
			args = args[2:]
		case "-C":
			if filepath.IsAbs(args[1]) {
				dir = ""
			}
			dir, args = filepath.Join(dir, args[1]), args[2:]
		default:
			return dir, args
		}
	}
	return dir, args
}
