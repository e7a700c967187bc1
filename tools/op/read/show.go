// Package read lays a file out for Read.
//
//   - A [Selection] is the part that was asked for, and a [Budget] is the room that the result has left.
//   - [Lines] numbers the lines of a text file.
//   - [Media] shows a picture, or the pages of a PDF or the cells of a notebook as sections.
package read

import "errors"

// A Selection is the part of a file that Read's arguments ask for. A zero value means absent.
type Selection struct {
	Offset, Limit, Tail, Column int
	Pages                       string
}

// Check refuses arguments that contradict each other.
func (a Selection) Check() error {
	switch {
	case a.Offset < 0:
		return errors.New("offset cannot be negative. Lines count from 1; use tail for the last lines.")
	case a.Limit < 0 || a.Tail < 0 || a.Column < 0:
		return errors.New("limit, tail and column cannot be negative. Give 1 or more, or leave them out.")
	case a.Tail > 0 && (a.Offset > 1 || a.Limit > 0 || a.Column > 1):
		return errors.New("tail cannot be combined with offset, limit or column. Give either tail or those.")
	}
	return nil
}

func (a Selection) selectsLines() bool { return a.Offset > 0 || a.Limit > 0 || a.Tail > 0 }
