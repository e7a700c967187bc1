package setup

import (
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// Report prints what the plan changes, or would, and what the user should know.
func (p *Plan) Report(out io.Writer, dryRun bool) {
	verb := func(done, planned string) string {
		if dryRun {
			return "Would " + planned
		}
		return done
	}
	if p.copy != nil {
		fmt.Fprintf(out, "%s this program to %s, where it will stay.\n", verb("Copied", "copy"), p.program)
	}
	for _, file := range p.files {
		if lines := p.summary(file.Name); len(lines) > 0 {
			fmt.Fprintf(out, "%s %s\n  %s\n", verb("Changed", "change"), file.Name, strings.Join(lines, "\n  "))
		}
	}
	for _, path := range p.obsolete {
		if slices.Contains(p.stuck, path) {
			fmt.Fprintf(out, "%s is no longer needed but is in use. Delete it once the client is closed.\n", path)
		} else {
			fmt.Fprintf(out, "%s %s\n", verb("Removed", "remove"), path)
		}
	}
	for _, note := range p.notes() {
		fmt.Fprintln(out, note)
	}
	if (len(p.steps) > 0 || p.copy != nil) && !dryRun {
		fmt.Fprintln(out, "Restart the client to load the change.")
	}
}

// summary gives a line for each list or member of a file that changes.
func (p *Plan) summary(file string) (lines []string) {
	previous := ""
	for _, s := range p.steps {
		if s.File != file {
			continue
		}
		place, content := s.describe()
		if head := s.sign + " " + place + ": "; head != previous {
			lines, previous = append(lines, head+content), head
		} else {
			if s.Hook != nil {
				lines[len(lines)-1] += ";"
			}
			lines[len(lines)-1] += " " + strings.Replace(content, claude.ToolPrefix, "…", 1)
		}
	}
	return lines
}

func (p *Plan) notes() (notes []string) {
	if p.adopted && slices.ContainsFunc(p.steps, func(s step) bool { return s.sign == "-" }) {
		notes = append(notes, "This was set up on another machine or in another folder, so all that setup normally adds was taken for its own. Put back any line above that was there before.")
	}
	switch {
	case p.undo && len(p.steps) == 0:
		return append(notes, fmt.Sprintf("Setup has nothing to remove for %s at %s scope. Give the --client, --scope and directory that you set up with.", p.Client, p.Scope))
	case p.undo:
		return slices.Concat(notes, p.stillDenied(), []string{"The rules file stays."})
	case len(p.steps) == 0:
		return append(notes, "The client is already set up. Its configuration is unchanged.")
	case p.Client != claude.ClaudeCode:
		notes = append(notes, fmt.Sprintf("Setup cannot switch off the file tools of %s. Tell the model, in its rules, to use those of %s.", p.Client, claude.ServerName))
	case p.mode == claude.Deny:
		notes = append(notes, denyModeLimits, p.editsNote())
	default:
		notes = slices.Concat(notes, []string{guardModeLimits, p.editsNote()}, p.stillDenied())
	}
	if p.Scope == claude.Project {
		notes = append(notes, "Commit these files and .encoding-rules. Teammates need the "+claude.ServerName+" binary on their PATH, and must trust the folder when the client asks.")
	}
	if p.Scope == claude.Local && p.Settings != "" && p.gitWouldAdd(p.Settings) {
		notes = append(notes, "Add .claude/settings.local.json to .gitignore: it names a path on this machine.")
	}
	return notes
}

// stillDenied names the settings that keep built-in tools off although this
// installation does not: the user's own entries, or those of another scope.
func (p *Plan) stillDenied() (notes []string) {
	for _, s := range p.settings {
		denied := p.permissionsNow(s, "deny", s.Permissions.Deny)
		off := slices.DeleteFunc(claude.BuiltIns(), func(tool string) bool { return !claude.NamesWholeTool(denied, tool) })
		if len(off) > 0 {
			notes = append(notes, fmt.Sprintf("%s still denies the built-in %s. To have them back, remove them there, or undo the setup that added them.", s.File, strings.Join(off, ", ")))
		}
	}
	return notes
}

func (p *Plan) gitWouldAdd(file string) bool {
	const notIgnored = 1
	git := exec.Command("git", "-C", p.Dir, "check-ignore", "--quiet", "--", file)
	return git.Run() != nil && git.ProcessState != nil && git.ProcessState.ExitCode() == notIgnored
}

// editsNote says how edits are approved, and where an allow rule overrules the choice to be asked.
func (p *Plan) editsNote() string {
	if p.edits == claude.AllowEdits {
		return "The bridge's edits run without asking. With --edits ask they follow the permission mode."
	}
	for _, s := range p.settings {
		if claude.Covers(p.permissionsNow(s, "allow", s.Permissions.Allow), claude.ToolPrefix+"Edit") {
			return fmt.Sprintf("%s still allows %sEdit, so it will not ask. Remove it there, or give that setup --edits ask too.", s.File, claude.ToolPrefix)
		}
	}
	return "The bridge's edits follow the permission mode, as the built-in Edit does."
}

// permissionsNow returns a list of permissions as the plan leaves it.
func (p *Plan) permissionsNow(s claude.Settings, name string, loaded []string) (list []string) {
	file := p.file(s.File)
	if file == nil {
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
