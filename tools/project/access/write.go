package access

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/fs/disk"
)

// CheckWrite refuses a path that may be read but not changed.
func (p *Policy) CheckWrite(t Path) error {
	if err := p.CheckSetting(t); err != nil || p.allowProtected {
		return err
	}
	for _, path := range slices.Concat(t.Spellings(), p.protectedAliases(t.Real)) {
		if part := p.protectedPart(path); part != "" {
			return &RefusedError{t.Name, Protected, part}
		}
	}
	return nil
}

// CheckSetting is CheckWrite for a change that cannot make a protected file run code.
func (p *Policy) CheckSetting(t Path) error {
	if of, _, ok := disk.Leftover(filepath.Base(t.Real)); ok {
		return &RefusedError{t.Name, WorkingFileName, of}
	}
	if !t.IsDir && slices.Contains(strings.Split(strings.ToLower(filepath.Dir(t.Real)), string(filepath.Separator)), rules.FileName) {
		return &RefusedError{t.Name, RulesFileName, rules.FileName}
	}
	if g, granted := deepestGrant(slices.Concat(p.grants, p.barred), t.Real); granted && !g.writable {
		return &RefusedError{t.Name, ReadOnlyRoot, g.dir}
	}
	for _, path := range t.Spellings() {
		if source := p.firstMatch(p.writeDenies, path, t.IsDir); source != "" {
			return &RefusedError{t.Name, WriteDenied, source}
		}
		if p.freezes != nil && p.freezes(path) != "" {
			return &RefusedError{t.Name, FrozenByClient, p.freezes(path)}
		}
	}
	return nil
}
