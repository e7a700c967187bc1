// Package read lays a file out for Read.
//
//   - [Args] are what was asked for, and a [Budget] is the room that the result has left.
//   - [Lines] numbers the lines of a text file.
//   - [Media] shows a picture, or the pages of a PDF or the cells of a notebook as sections.
package read

import "errors"

// Args name a file, and the part of it to show. A zero value means absent.
type Args struct {
	FilePath string `json:"file_path"`
	Offset   int    `json:"offset"`
	Limit    int    `json:"limit"`
	Pages    string `json:"pages"`
	Tail     int    `json:"tail"`
	Column   int    `json:"column"`
}

// Check refuses arguments that contradict each other.
func (a Args) Check() error {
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

func (a Args) selectsLines() bool { return a.Offset > 0 || a.Limit > 0 || a.Tail > 0 }
