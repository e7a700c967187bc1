package claudecode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/checkout"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs/git"
)

// A report tells the user what an installation means for them.
type report struct {
	installation
	request  agent.Request
	settings []claude.Settings // all that apply, as they were found
}

func (r report) notes() []string {
	if r.request.Undo {
		return r.stillDenied()
	}
	notes := []string{denyModeLimits, r.editsNote()}
	if r.mode == claude.Guard {
		notes = append([]string{guardModeLimits, r.editsNote()}, r.stillDenied()...)
	}
	switch c, found := checkout.Find(r.Dir); {
	case !found || r.Scope != agent.Local:
	case c.System != git.System:
		notes = append(notes, agent.DoNotCommit(r.request, ".claude/settings.local.json")...)
	case git.WouldAdd(r.Dir, r.Settings):
		notes = append(notes, "Add .claude/settings.local.json to .gitignore: it names a path on this machine.")
	}
	return notes
}

// stillDenied names the settings that keep built-in tools off although this
// installation does not: the user's own entries, or those of another scope.
func (r report) stillDenied() (notes []string) {
	for _, s := range r.settings {
		denied := r.permissionsNow(s, "deny", s.Permissions.Deny)
		off := slices.DeleteFunc(claude.BuiltIns(), func(tool string) bool { return !claude.NamesWholeTool(denied, tool) })
		if len(off) > 0 {
			notes = append(notes, fmt.Sprintf("%s still denies the built-in %s. "+
				"To have them back, remove them there, or undo the setup that added them.", s.File, strings.Join(off, ", ")))
		}
	}
	return notes
}

// editsNote says how edits are approved, and where an allow rule overrules the choice to be asked.
func (r report) editsNote() string {
	if r.edits == claude.AllowEdits {
		return "The bridge's edits in the working directories run without asking. With --edits ask they follow the permission mode."
	}
	for _, s := range r.settings {
		if claude.Covers(r.permissionsNow(s, "allow", s.Permissions.Allow), claude.ToolPrefix+"Edit") {
			return fmt.Sprintf("%s still allows %sEdit, so it will not ask. Remove it there, or give that setup --edits ask too.",
				s.File, claude.ToolPrefix)
		}
	}
	return "The bridge's edits follow the permission mode, as the built-in Edit does."
}

// permissionsNow returns a list of permissions as the plan leaves it.
func (r report) permissionsNow(s claude.Settings, name string, loaded []string) (list []string) {
	if s.Managed {
		return loaded
	}
	file, err := r.request.Open(s.File)
	if err != nil {
		return loaded
	}
	_ = file.Decode(jsonfile.Path{"permissions", name}, &list) // it had this shape when loaded
	return list
}

const denyModeLimits = `In deny mode the built-in Read, Grep, Edit, Write and NotebookEdit are off. What that costs:
  - notebooks can be read but not edited;
  - a subagent whose "tools" list names only built-in tools has no file tools;
  - /rewind does not take back the bridge's edits: "codepage-bridge undo" does.
With --mode guard the built-in tools stay on.`

const guardModeLimits = `In guard mode the built-in tools stay on. Read and Grep show legacy text rightly, and a hook turns
Edit and Write away from it. /rewind does not take back the bridge's edits: "codepage-bridge undo" does.`
