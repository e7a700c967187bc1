package replace

import (
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// refusals keeps the first causes in full and then only names, so that they fit in one error.
type refusals struct {
	count  int
	causes strings.Builder
	others report.List
}

func (r *refusals) add(name string, cause error) {
	const causeBytes, nameBytes = 4_000, 2_000
	r.count++
	if r.causes.Len() < causeBytes {
		r.causes.WriteString(report.Clip(cause.Error(), causeBytes/3) + "\n")
		r.others.Room = nameBytes
	} else {
		r.others.Add(name)
	}
}

func (r *refusals) err() error {
	if r.count == 0 {
		return nil
	}
	text := r.causes.String()
	if r.others.Count > 0 {
		text += fmt.Sprintf("These cannot take the change either: %v.\n", &r.others)
	}
	return fmt.Errorf(`%sNothing was replaced, because of %s. Fix what is named above, or leave files out with a glob such as "!name.c".`,
		text, report.Counted(r.count, "file"))
}
