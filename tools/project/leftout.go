package project

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// commandNoteBytes is the size of result that a scan's notes are fitted to, unless its caller has another.
const commandNoteBytes = 16_000

// LeftOut is the account of what a [Scan] did not look at.
type LeftOut struct {
	Binary, Ignored int
	PassedOver      report.List // each a path and the reason
	// IgnoredAdvice is a sentence on how to reach the ignored paths, if there is a way.
	IgnoredAdvice string

	belowBrokenRules int
	brokenRules      report.List
	lastBroken       error    // so that a rules file is named once for all its files
	projects         []string // deeper directories with rules of their own
}

// NewLeftOut returns an empty account, whose notes take a part of a result of this size.
func NewLeftOut(resultBytes int) LeftOut {
	return LeftOut{PassedOver: report.List{Room: resultBytes / 8}, brokenRules: report.List{Room: resultBytes / 16}}
}

// Skip records that the caller goes on without a file, for the reason in its [Listed.Err].
func (l *LeftOut) Skip(cause error) {
	passed, isPassedOver := errors.AsType[*PassedOverError](cause)
	switch {
	case errors.Is(cause, walk.ErrBinary):
		l.Binary++
	case isPassedOver:
		l.PassedOver.Add(fmt.Sprintf("%s (%v)", passed.Name, passed.Err))
	default:
		l.belowBrokenRules++
		if !errors.Is(cause, l.lastBroken) {
			first, _, _ := strings.Cut(cause.Error(), "\n")
			l.brokenRules.Add(report.Clip(strings.TrimSuffix(first, "."), 600))
			l.lastBroken = cause
		}
	}
}

func (l *LeftOut) addProject(name string) {
	if !slices.Contains(l.projects, name) {
		l.projects = append(l.projects, name)
	}
}

// Notes words the account. It is empty if nothing was left out.
func (l *LeftOut) Notes() (notes []string) {
	if l.belowBrokenRules > 0 {
		notes = append(notes, fmt.Sprintf("%s left out, because their rules are broken: %v. Read and Edit the rules file to repair it.",
			report.Counted(l.belowBrokenRules, "file"), &l.brokenRules))
	}
	if l.PassedOver.Count > 0 {
		notes = append(notes, fmt.Sprintf("%s passed over: %v.", report.Counted(l.PassedOver.Count, "path"), &l.PassedOver))
	}
	if l.projects != nil {
		notes = append(notes, "Left to their own rules files: "+report.FirstFew(l.projects)+".")
	}
	var counts []string
	advice := ""
	if l.Binary > 0 {
		counts = append(counts, report.Counted(l.Binary, "binary file"))
	}
	if l.Ignored > 0 {
		counts = append(counts, report.Counted(l.Ignored, "ignored path"))
		advice = l.IgnoredAdvice
	}
	if counts != nil {
		notes = append(notes, strings.TrimSpace("Left out: "+strings.Join(counts, " and ")+". "+advice))
	}
	return notes
}
