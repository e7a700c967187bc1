// Package edit works out a text file's next version, in memory. It writes nothing.
//
//   - A [Draft] takes one [Step] after another: it matches (match.go), checks that the caller has read
//     what would change (unread.go), and splices (draft.go).
//   - [Rewrite] replaces the whole text, for Write.
//   - nearmiss.go explains a string that was not found, and report.go words the results.
package edit

import (
	"errors"
	"fmt"
)

// Step is one replacement, of a string or of whole lines. With both, the
// string is sought only in those lines. A zero value means absent.
type Step struct {
	OldString       *string `json:"old_string"`
	NewString       *string `json:"new_string"`
	ReplaceAll      bool    `json:"replace_all"`
	MaxReplacements int     `json:"max_replacements"`
	StartLine       int     `json:"start_line"`
	EndLine         int     `json:"end_line"`
}

func (s Step) hasRange() bool { return s.StartLine != 0 || s.EndLine != 0 }

func (s Step) check() error {
	switch {
	case s.NewString == nil:
		return errors.New(`new_string is missing. Give the replacement, or "" to delete.`)
	case s.OldString == nil && !s.hasRange():
		return errors.New("old_string is missing. Give the text to replace, or start_line and end_line.")
	case s.hasRange() && (s.StartLine < 1 || s.EndLine < s.StartLine):
		return fmt.Errorf("start_line=%d and end_line=%d are not a range. Give both, counting from 1, with end_line at least start_line.",
			s.StartLine, s.EndLine)
	case s.MaxReplacements < 0:
		return errors.New("max_replacements cannot be negative. Give 1 or more, or leave it out.")
	case s.OldString != nil && *s.OldString == *s.NewString && *s.OldString != "":
		return errors.New("old_string and new_string are identical, so there is nothing to change. Put the changed text in new_string.")
	}
	return nil
}
