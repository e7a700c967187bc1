package jsonfile

import "strings"

// Vacancy is a place that held nothing: it was missing, null or empty.
type Vacancy struct {
	Path    Path   `json:"path"`              // empty for the whole file
	Missing bool   `json:"missing,omitempty"` // there was no such member, or no file
	Text    string `json:"text,omitempty"`    // otherwise, how it was written
}

// Vacancies lists the vacant places from the top of the file down to path.
func (f *File) Vacancies(path Path) (list []Vacancy) {
	if f.root == nil || len(children(f.root)) == 0 {
		list = append(list, Vacancy{Missing: f.absent, Text: f.text})
	}
	for depth := 1; depth <= len(path); depth++ {
		if v := f.find(path[:depth]); v == nil || len(children(v)) == 0 {
			list = append(list, Vacancy{Path: path[:depth], Missing: v == nil, Text: f.Text(path[:depth])})
		}
	}
	return list
}

// Vacate returns a place to how it was found, unless it now holds something,
// be it only a new comment.
func (f *File) Vacate(v Vacancy) error {
	if len(v.Path) == 0 {
		if substance(f.text) != substance(v.Text) {
			return nil
		}
		absent := f.absent || v.Missing
		err := f.setText(v.Text)
		f.absent = absent
		return err
	}
	if now := f.Text(v.Path); now != "" && substance(now) != substance(v.Text) {
		return nil
	}
	return f.Restore(v.Path, v.Text)
}

// substance is what remains of a value without its layout and brackets.
func substance(text string) string {
	text = strings.Join(strings.Fields(text), "")
	if text == "null" {
		return ""
	}
	return strings.NewReplacer("{", "", "}", "", "[", "", "]", "").Replace(text)
}
