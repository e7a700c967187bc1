package access

import "github.com/codepage-bridge/codepage-bridge/tools/fs/disk"

// privateSource stands for a pattern where a path is hidden because it is our own.
const privateSource = "(the history)"

// hidePrivate hides the directories of the journal, should a root or a rules file stand above them.
// They hold the text of denied files, and a record written there would be acted on.
func (p *Policy) hidePrivate(history string) {
	p.private = disk.ExistingPrivateDirectories()
	if path, err := disk.Resolve(p.start, history); err == nil && history != "" {
		p.private = append(p.private, path.Real)
	}
	// Only then does a walk have to ask about each of its files.
	for _, dir := range p.private {
		root, _, _ := p.findRoot(dir)
		p.privateInReach = p.privateInReach || root != ""
	}
}
