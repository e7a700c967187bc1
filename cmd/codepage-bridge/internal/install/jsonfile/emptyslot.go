package jsonfile

import "strings"

// EmptySlot is a place that held nothing: it was missing, null or empty.
type EmptySlot struct {
	Path    Path   `json:"path"`              // empty for the whole file
	Missing bool   `json:"missing,omitempty"` // there was no such member, or no file
	Text    string `json:"text,omitempty"`    // otherwise, how it was written
}

// EmptySlots lists the empty places from the top of the file down to path.
func (f *File) EmptySlots(path Path) (list []EmptySlot) {
	if f.root == nil || len(children(f.root)) == 0 {
		list = append(list, EmptySlot{Missing: f.absent, Text: f.text})
	}
	for depth := 1; depth <= len(path); depth++ {
		if v := f.find(path[:depth]); v == nil || len(children(v)) == 0 {
			list = append(list, EmptySlot{Path: path[:depth], Missing: v == nil, Text: f.Text(path[:depth])})
		}
	}
	return list
}

// Reset returns a place to how it was found, unless it now holds something,
// be it only a new comment.
func (f *File) Reset(v EmptySlot) error {
	if len(v.Path) == 0 {
		if contentOf(f.text) != contentOf(v.Text) {
			return nil
		}
		absent := f.absent || v.Missing
		err := f.setText(v.Text)
		f.absent = absent
		return err
	}
	if now := f.Text(v.Path); now != "" && contentOf(now) != contentOf(v.Text) {
		return nil
	}
	return f.Restore(v.Path, v.Text)
}

// contentOf is what remains of a value without its layout and brackets.
func contentOf(text string) string {
	text = strings.Join(strings.Fields(text), "")
	if text == "null" {
		return ""
	}
	return strings.NewReplacer("{", "", "}", "", "[", "", "]", "").Replace(text)
}
