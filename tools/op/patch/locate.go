package patch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/tools/op/edit"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A locator finds the places of one section's hunks among the lines of a file. A place is the index of a line.
type locator struct {
	*section
	name  string
	lines []string // without their endings

	index  map[string][]int // the places of each line; made once a hunk is not where it says
	offset int              // by which the last hunk had moved
	growth int              // lines that the hunks so far have added
	next   int              // the place after the last one's last change
}

// keyword matches one that Subversion has filled in. Its diffs have them empty.
var keyword = lazy.Regexp(`\$(Id|Header|(?:LastChanged)?(?:Date|Revision)|Rev|Author|LastChangedBy|(?:Head)?URL)::? [^$]*[ #]\$`)

// essence leaves out what a patch and its file need not agree on.
func essence(text string) string {
	if strings.Contains(text, "$") && strings.Contains(text, ": ") {
		text = keyword().ReplaceAllString(text, "$$$1$$")
	}
	return strings.TrimPrefix(strings.TrimRight(text, "\r"), bom)
}

func (c *locator) fits(want []line, at int) bool {
	return at >= 0 && at+len(want) <= len(c.lines) &&
		slices.EqualFunc(want, c.lines[at:at+len(want)], func(l line, text string) bool { return essence(l.text) == essence(text) })
}

// locate returns where a hunk's old lines start.
func (c *locator) locate(h *hunk) (int, error) {
	old := h.side(added)
	at, err := c.choose(h, old)
	if err != nil {
		return 0, err
	}
	if h.mayBeCut && at+len(old)+h.missingOld <= len(c.lines) {
		return 0, faultAt(h.number, "The patch ends before this hunk has the lines that its counts promise, so it may be cut short. "+
			"Send all of it. If it is whole, correct the counts.")
	}
	// Lines that were added at one end of a file leave the context as it was, so they would be added again.
	leading, trailing := h.context()
	if now := h.side(removed); c.generated && len(now) > len(old) &&
		(leading > 0 && trailing == 0 && c.fits(now, at) || leading == 0 && trailing > 0 && c.fits(now, at+len(old)-len(now))) {
		return 0, c.appliedAlready(h, at)
	}
	if h.numbered {
		c.offset = at - h.oldStart
	}
	c.next, c.growth = at+len(old)-trailing, c.growth+len(h.side(removed))-len(old)
	return at, nil
}

func (c *locator) choose(h *hunk, old []line) (int, error) {
	stated, end := h.oldStart+c.offset, len(c.lines)-len(old)
	switch {
	case h.atEnd || slices.ContainsFunc(h.lines, func(l line) bool { return l.unended }):
		if !c.fits(old, end) {
			return 0, c.noFit(h, old)
		}
		return end, nil
	case len(old) == 0:
		return c.insertion(h)
	case h.numbered && c.fits(old, stated):
		return stated, nil
	}
	places := c.matches(old)
	if len(places) == 1 && h.looseHeading { // without a search for the heading, which goes through the whole file
		return places[0], nil
	}
	tops, err := c.tops(h)
	if err != nil && !h.looseHeading {
		return 0, err
	}
	headed := c.afterLast(h, firstFromEach(tops, places))
	places = c.afterLast(h, places)
	distance := func(at int) int { return max(at-stated, stated-at) }
	if h.numbered {
		slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	} else if headed != nil || !h.looseHeading && tops != nil {
		places = headed
	}
	if len(places) == 0 {
		return 0, c.noFit(h, old)
	}
	// A model guesses its numbers, so they count only where its heading does not say otherwise.
	isClear := h.numbered && (headed == nil || slices.Contains(headed, places[0]))
	if len(places) == 1 || isClear && 2*distance(places[0]) < distance(places[1]) {
		return places[0], nil
	}
	return 0, c.twoPlaces(h, places)
}

// insertion returns the place of a hunk that has no old lines.
func (c *locator) insertion(h *hunk) (int, error) {
	const nextStep = "Give it some lines of context."
	switch stated := h.oldStart + c.offset; {
	case len(c.lines) == 0 || c.rewrites:
		return 0, nil
	case h.isAdrift() && c.appends:
		if last := c.lines[len(c.lines)-1]; last != "" && strings.Trim(last, "\x00\x1a") == "" { // DOS reads no further
			return len(c.lines) - 1, nil
		}
		return len(c.lines), nil
	case h.numbered && !c.fits(nil, stated):
		return 0, faultAt(h.number, "This hunk adds lines after line %d, but %s has only %d. %s", stated, c.name, len(c.lines), nextStep)
	case h.numbered && (c.generated || h.oldStart == 0 || h.newStart == h.oldStart+c.growth):
		return stated, nil
	case h.numbered || h.isAdrift():
		return 0, faultAt(h.number, "This hunk only adds lines, and does not say clearly where in %s. %s", c.name, nextStep)
	}
	places, err := c.tops(h)
	if err != nil {
		return 0, err
	}
	for i := range places {
		places[i]++ // right below the heading
	}
	places = c.afterLast(h, places)
	if len(places) > 1 {
		return 0, c.twoPlaces(h, places)
	}
	return places[0], nil
}

func (c *locator) twoPlaces(h *hunk, places []int) error {
	return faultAt(h.number, "This hunk fits %s at line %d and at line %d alike, both of which read: %s\n"+
		"Add lines of context until only one place fits.", c.name, places[0]+1, places[1]+1, c.show(places[0]))
}

// afterLast keeps the places that follow the last hunk, if any does.
func (c *locator) afterLast(h *hunk, places []int) []int {
	leading, _ := h.context()
	if first, _ := slices.BinarySearch(places, c.next-leading); first < len(places) {
		return places[first:]
	}
	return places
}

// matches tries only the places of the rarest of the lines.
func (c *locator) matches(want []line) (places []int) {
	if c.index == nil {
		c.index = make(map[string][]int, len(c.lines))
		for i, text := range c.lines {
			c.index[essence(text)] = append(c.index[essence(text)], i)
		}
	}
	placesOf := func(i int) []int { return c.index[essence(want[i].text)] }
	rarest := 0
	for i := range want {
		if len(placesOf(i)) < len(placesOf(rarest)) {
			rarest = i
		}
	}
	for _, at := range placesOf(rarest) {
		if c.fits(want, at-rarest) {
			places = append(places, at-rarest)
		}
	}
	return places
}

// tops returns the lines that a hunk's headings lead to.
func (c *locator) tops(h *hunk) ([]int, error) {
	if len(h.headings) == 0 {
		return nil, nil
	}
	tops := c.linesLike(h.headings[0])
	for _, heading := range h.headings[1:] {
		tops = firstFromEach(tops, c.linesLike(heading))
	}
	if len(tops) == 0 {
		return nil, faultAt(h.number, "%s has no line like %q. After @@ give a line that stands above the hunk, or nothing.",
			c.name, report.Clip(strings.Join(h.headings, " … "), 200))
	}
	return tops, nil
}

// linesLike returns the lines that are the heading but for their indent or, if there are none, those that hold it.
func (c *locator) linesLike(heading string) []int {
	var equal, holding []int
	for i, text := range c.lines {
		if strings.TrimSpace(text) == heading {
			equal = append(equal, i)
		} else if strings.Contains(text, heading) {
			holding = append(holding, i)
		}
	}
	if equal != nil {
		return equal
	}
	return holding
}

// firstFromEach keeps the first of the places at or below each top.
func firstFromEach(tops, places []int) (firsts []int) {
	for _, top := range tops {
		if i, _ := slices.BinarySearch(places, top); i < len(places) {
			firsts = append(firsts, places[i])
		}
	}
	return slices.Compact(firsts)
}

func (c *locator) appliedAlready(h *hunk, at int) error {
	return faultAt(h.number, "%s already has what this hunk makes, at line %d. The patch may have been applied before; "+
		"if not, leave this hunk out.", c.name, at+1)
}

// noFit refuses a hunk, with the text that comes nearest to it.
func (c *locator) noFit(h *hunk, old []line) error {
	const nextStep = "Read those lines, and copy the context and the removed lines exactly."
	if now := h.side(removed); len(now) > 1 && len(now)+len(old) > len(h.lines) {
		if leading, trailing := h.context(); leading > 0 && trailing > 0 && len(c.matches(now)) == 1 {
			return c.appliedAlready(h, c.matches(now)[0])
		}
	}
	want := make([]string, len(old))
	for i, l := range old {
		want[i] = l.text
	}
	first, found := edit.ClosestPlace(c.lines, want)
	if !found && !h.numbered || len(c.lines) == 0 {
		return faultAt(h.number, "Nothing in %s is close to this hunk. Read the file, and make the patch from what it has.", c.name)
	}
	if !found {
		first = min(max(h.oldStart+c.offset, 0), len(c.lines)-1)
	}
	nearest := fmt.Sprintf("This hunk fits nowhere in %s. The nearest text is at line %d", c.name, first+1)
	for i, l := range old {
		if first+i == len(c.lines) {
			return faultAt(l.number, "%s, but the file ends before this line. %s", nearest, nextStep)
		}
		if c.fits(old[i:i+1], first+i) {
			continue
		}
		cause := ""
		if strings.TrimRight(l.text, " \t\r") == strings.TrimRight(c.lines[first+i], " \t\r") {
			cause = "They differ only in blanks at the end of the line. If a mail program or a copy from a screen changed those, " +
				"get the patch again as a file. "
		}
		return faultAt(l.number, "%s.\nFile, line %d: %s\nPatch: %q\n%s",
			nearest, first+i+1, c.show(first+i), report.Clip(l.text, 300), cause+nextStep)
	}
	return faultAt(h.number, "%s, but that is not at the file's end, or not below the @@ line, as the hunk says. %s", nearest, nextStep)
}

func (c *locator) show(at int) string {
	return fmt.Sprintf("%q", report.Clip(c.lines[min(at, len(c.lines)-1)], 300))
}
