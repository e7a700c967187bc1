// Package setrule works out a change to a rules file. It writes nothing.
//
//   - A [Request] is the rule that was asked for, and its project.
//   - A [Plan] is the rules as they would be, and the effect of that on the project's files.
//   - An [Assignment] is the rules that give each file its [Need], for convert and init.
package setrule

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// Args are the arguments of SetRule.
type Args struct {
	Pattern  string   `json:"pattern"`
	FilePath string   `json:"file_path"`
	Encoding string   `json:"encoding"`
	Options  []string `json:"options"` // nil keeps those of a line that is updated
	Remove   bool     `json:"remove"`
	DryRun   bool     `json:"dry_run"`
}

// A Request is a rule, and the project that it is for.
type Request struct {
	Root   string
	rule   rules.Rule
	remove bool
	file   *access.Path // if the rule is for one file
}

// NewRequest checks the arguments and finds their project.
func NewRequest(ctx context.Context, policy *access.Policy, args Args) (r Request, err error) {
	switch {
	case (args.Pattern == "") == (args.FilePath == ""):
		return r, errors.New("Give either pattern (such as *.c, relative to the project root) or file_path, and not both.")
	case args.Remove && (args.Encoding != "" || len(args.Options) > 0):
		return r, errors.New("remove takes only pattern or file_path. " +
			"Leave out encoding and options, or leave out remove to change the line.")
	case args.Encoding == "" && !args.Remove && !strings.HasPrefix(args.Pattern, "!"):
		return r, errors.New("encoding is missing. " +
			"Give one such as gbk, shift_jis, windows-1251 or utf-8; Inspect ranks a file's candidates.")
	}
	r.remove = args.Remove
	r.rule = rules.Rule{Pattern: args.Pattern, Encoding: strings.TrimSpace(args.Encoding)}
	if args.Options != nil {
		r.rule.Options = splitOptions(args.Options)
	}
	if args.FilePath != "" {
		err = r.setPatternFromPath(ctx, policy, args.FilePath)
		return r, err
	}
	start, err := policy.Locate(ctx, ".", access.Reading)
	if err == nil {
		r.Root, err = rootForRules(ctx, policy, start.Real)
	}
	if err != nil {
		return r, err
	}
	if n := len(args.Pattern); n > 2 && args.Pattern[0] == '"' && args.Pattern[n-1] == '"' {
		r.rule.Pattern = args.Pattern[1 : n-1] // as it would stand in the file
	} else if regexp.MustCompile(`^[^{]*\*\.\w+[ ,;|]+\S*\*\.`).MatchString(args.Pattern) {
		return r, errors.New("pattern takes one pattern, not a list. Put alternatives in braces, as in *.{c,h}, or call SetRule for each.")
	}
	if rest, ok := strings.CutPrefix(filepath.ToSlash(r.rule.Pattern), filepath.ToSlash(r.Root)+"/"); ok {
		return r, fmt.Errorf("The pattern is an absolute path, but patterns start at the project root %s. Use /%s, or give file_path.",
			r.Root, report.Clip(rest, 300))
	}
	return r, nil
}

// carryOptions repeats in a file's first exact rule the options that it has, and that the request does not set.
func (r *Request) carryOptions(current *rules.File) {
	c, err := codec.Lookup(r.rule.Encoding) // a bad name is reported when the rule is set
	if r.file == nil || err != nil || current.Decide(r.file.Real).Exact {
		return
	}
	given := " " + strings.ToLower(strings.Join(r.rule.Options, " "))
	carried := slices.DeleteFunc(project.CarriedOptions(current.Decide(r.file.Real), c), func(option string) bool {
		name, _, _ := strings.Cut(option, "=")
		return strings.Contains(given, " "+name+"=")
	})
	if len(carried) > 0 {
		r.rule.Options = append(carried, r.rule.Options...)
	}
}

// splitOptions takes options that are parted by commas or spaces. A comma before a kind of hazard goes on with accept=.
func splitOptions(given []string) []string {
	options := []string{}
	for _, word := range strings.Fields(strings.ReplaceAll(strings.Join(given, " "), ",", " ")) {
		if last := len(options) - 1; last >= 0 && slices.Contains(rules.HazardKinds, word) {
			options[last] += "," + word
		} else {
			options = append(options, word)
		}
	}
	return options
}

// setPatternFromPath gives the request a pattern for just one file or directory.
func (r *Request) setPatternFromPath(ctx context.Context, policy *access.Policy, given string) error {
	t, err := policy.Locate(ctx, given, access.Reading)
	if err != nil {
		return err
	}
	if t.IsRulesFile() {
		return fmt.Errorf("%s is a rules file, which is always UTF-8 or what its BOM says. Give the file that the rule is for.", t.Name)
	}
	if _, err := os.Lstat(t.Real); err != nil && strings.Contains(given, "*") {
		return fmt.Errorf("%s does not exist, and file_path takes no wildcards. Give it as pattern instead.", t.Name)
	}
	if r.Root, err = rootForRules(ctx, policy, t.Dir()); err != nil {
		return err
	}
	rel := rules.Default(r.Root, t.Real).Path
	if rel == "." {
		r.rule.Pattern = "*"
		return nil
	}
	r.rule.Pattern, err = project.ExactPattern(t.Name, rel)
	if t.IsDir {
		r.rule.Pattern += "/"
	} else {
		r.file = &t
	}
	return err
}

// rootForRules returns the root of the project that holds a real directory or,
// if there is none yet, the innermost workspace root that does.
func rootForRules(ctx context.Context, policy *access.Policy, dir string) (root string, err error) {
	if rulesPath, err := rules.Find(dir); rulesPath != "" || err != nil {
		return filepath.Dir(rulesPath), err
	}
	roots := policy.Roots(ctx)
	for _, candidate := range roots {
		if disk.Within(candidate, dir) && len(candidate) > len(root) {
			root = candidate
		}
	}
	if root == "" {
		return "", fmt.Errorf("No %s file stands above %s, and one is created only at a workspace root (%s). "+
			"Ask the user to run `codepage-bridge init` in that project's top directory.",
			rules.FileName, dir, strings.Join(slices.Compact(roots), ", "))
	}
	return root, nil
}
