package agent

import (
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/share"
)

// HasRules reports whether a rules file holds in a directory.
func HasRules(dir string) bool {
	path, _ := rules.Find(dir) // unreadable rules are reported when a file is opened
	return path != ""
}

// RulesFor returns the rules that hold in a directory, or nil, for an agent that was started in another.
func RulesFor(start, dir string) (*rules.File, error) {
	if !share.Reachable(start, dir) {
		return nil, nil
	}
	if path, _ := rules.Find(dir); path != "" { // a directory that cannot be searched cannot be read either
		return rules.Load(path)
	}
	return nil, nil
}

// HasLegacyRule reports whether those rules give some files another encoding than UTF-8.
func HasLegacyRule(start, dir string) bool {
	file, _ := RulesFor(start, dir) // broken ones are reported when a file is opened
	return file != nil && slices.ContainsFunc(file.Codecs(), func(c *codec.Codec) bool { return c != codec.UTF8() })
}
