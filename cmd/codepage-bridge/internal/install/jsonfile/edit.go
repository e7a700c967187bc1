package jsonfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

const space = " \t\r\n"

// Set gives a member a value, and creates the objects above it.
func (f *File) Set(path Path, value json.RawMessage) error {
	if old := f.find(path); old != nil {
		return f.Restore(path, f.layOut(value, f.indentAt(old.StartOffset)))
	}
	parent, err := f.container(path[:len(path)-1], '{')
	if err != nil {
		return err
	}
	return f.insert(parent, string(Marshal(path[len(path)-1]))+": ", value)
}

// Append adds a value to a list, and creates the list and the objects above it.
func (f *File) Append(path Path, value json.RawMessage) error {
	list, err := f.container(path, '[')
	if err != nil {
		return err
	}
	return f.insert(list, "", value)
}

// Restore puts back what Text once returned: "" deletes the value.
func (f *File) Restore(path Path, text string) error {
	v := f.find(path)
	switch {
	case v == nil:
		return nil
	case text == "":
		return f.Delete(path)
	}
	return f.setText(f.text[:v.StartOffset] + text + f.text[v.EndOffset:])
}

// Delete removes a member or element. Comments around it stay.
func (f *File) Delete(path Path) error {
	if f.find(path) == nil {
		return nil
	}
	list := children(f.find(path[:len(path)-1]))
	i := indexOf(list, path[len(path)-1])
	before, after := f.text[:list[i].first.StartOffset], f.text[list[i].value.EndOffset:]
	if gap := len(list[i].value.AfterExtra); after[gap] == ',' {
		after = after[:gap] + after[gap+1:]
	} else if i > 0 {
		comma := list[i-1].value.EndOffset + len(list[i-1].value.AfterExtra)
		before = before[:comma] + before[comma+1:]
	}
	// The line break that ends a comment must stay unless another follows.
	restOfLine, _, _ := strings.Cut(after, "\n")
	if !bytes.Contains(list[i].first.BeforeExtra, []byte("//")) || strings.Trim(restOfLine, space) == "" {
		before = strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(before, " \t"), "\n"), "\r")
	}
	return f.setText(before + after)
}

// container returns the object or list at path, making it if it is missing or null.
func (f *File) container(path Path, kind hujson.Kind) (*hujson.Value, error) {
	var err error
	switch v := f.find(path); {
	case v == nil && len(path) == 0:
		lead := f.text
		if strings.Trim(lead, space) != "" && !strings.HasSuffix(lead, "\n") {
			lead += f.newline()
		}
		err = f.setText(lead + "{}" + f.newline())
	case v == nil || v.Value.Kind() == 'n':
		empty := "{}"
		if kind == '[' {
			empty = "[]"
		}
		err = f.Set(path, json.RawMessage(empty))
	case v.Value.Kind() != kind:
		err = f.wrongKind(path, kind)
	}
	return f.find(path), err
}

// insert adds a last child: on the same line if its siblings share one, else on its own.
func (f *File) insert(parent *hujson.Value, label string, value json.RawMessage) error {
	at, endsLine := f.insertionPoint(parent)
	list := children(parent)
	if len(list) == 0 {
		outer := f.indentAt(parent.StartOffset)
		indent := outer + f.indentUnit()
		line := f.newline() + indent + label + f.layOut(value, indent)
		if !endsLine {
			line += f.newline() + outer
		}
		return f.setText(f.text[:at] + line + f.text[at:])
	}
	last := list[len(list)-1]
	end := last.value.EndOffset
	if !bytes.ContainsRune(last.first.BeforeExtra, '\n') {
		return f.setText(f.text[:end] + ", " + label + string(value) + f.text[end:])
	}
	indent := f.indentAt(last.first.StartOffset)
	line := f.newline() + indent + label + f.layOut(value, indent)
	if hasTrailingComma := last.value.AfterExtra != nil; hasTrailingComma {
		return f.setText(f.text[:at] + line + "," + f.text[at:])
	}
	return f.setText(f.text[:end] + "," + f.text[end:at] + line + f.text[at:])
}

// insertionPoint is the end of the last line with content inside a container.
func (f *File) insertionPoint(parent *hujson.Value) (at int, endsLine bool) {
	closer := parent.EndOffset - 1
	at = len(strings.TrimRight(f.text[:closer], space))
	lineEnd := strings.IndexAny(f.text[at:closer], "\r\n")
	return at + max(lineEnd, 0), lineEnd >= 0
}

func (f *File) setText(text string) error {
	f.text, f.absent = text, false
	if err := f.reparse(); err != nil {
		return fmt.Errorf("%s could not be edited: %w", f.Name, err)
	}
	return nil
}

func (f *File) layOut(value json.RawMessage, indent string) string {
	var out bytes.Buffer
	if json.Indent(&out, value, indent, f.indentUnit()) != nil {
		return string(value) // setText reports it
	}
	return strings.ReplaceAll(out.String(), "\n", f.newline())
}

func (f *File) newline() string {
	if strings.Contains(f.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (f *File) indentAt(offset int) string {
	line := f.text[strings.LastIndexByte(f.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (f *File) indentUnit() string {
	found := ""
	if top := children(f.root); len(top) > 0 {
		found = f.indentAt(top[0].first.StartOffset)
	}
	return cmp.Or(found, "  ")
}
