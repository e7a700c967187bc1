package setup

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent"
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
		if lines := p.summary(file.Loaded().Name); len(lines) > 0 {
			fmt.Fprintf(out, "%s %s\n  %s\n", verb("Changed", "change"), file.Loaded().Name, strings.Join(lines, "\n  "))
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
			lines[len(lines)-1] += " " + strings.Replace(content, "mcp__"+agent.ServerName+"__", "…", 1)
		}
	}
	return lines
}

func (p *Plan) notes() (notes []string) {
	if p.adopted && slices.ContainsFunc(p.steps, func(s step) bool { return s.sign == "-" }) {
		notes = append(notes, "This was set up on another machine or in another folder, "+
			"so all that setup normally adds was taken for its own. Put back any line above that was there before.")
	}
	switch {
	case p.Undo && len(p.steps) == 0:
		const format = "Setup has nothing to remove for %s at %s scope. Give the --client, --scope and directory that you set up with."
		return append(notes, fmt.Sprintf(format, p.Agent.Name(), p.Scope))
	case len(p.steps) == 0:
		return append(notes, "The client is already set up. Its configuration is unchanged.")
	case p.wanted.Notes != nil:
		notes = append(notes, p.wanted.Notes()...)
	}
	switch {
	case p.Undo:
		return append(notes, "The rules file stays.")
	case p.Scope == agent.Project:
		notes = append(notes, "Commit these files and .encoding-rules. Teammates need the "+agent.ServerName+" binary on their PATH, "+
			"and must trust the folder when the client asks.")
	}
	return append(notes, p.wanted.Advice...)
}
