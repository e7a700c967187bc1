// Package tomlfile edits TOML files that belong to someone else.
//
// It is to TOML what package jsonfile is to JSON. Every edit adds or removes whole
// lines, or replaces one value, so all other bytes stay.
package tomlfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
)

// File is a TOML document.
type File struct {
	jsonfile.Source

	bom, text  string
	absent     bool
	tree       map[string]any
	statements []statement
}

// A statement is a table's header or a key with its value. Its offsets leave out the last line break.
type statement struct {
	path, table          jsonfile.Path
	start, end           int // of its lines
	valueStart, valueEnd int // zero in a header
}

func (s statement) isHeader() bool { return s.valueEnd == 0 }

// Load reads a file. A missing one counts as empty.
func Load(name string) (*File, error) {
	source, err := jsonfile.Read(name)
	if err != nil {
		return nil, err
	}
	f := &File{Source: source, absent: source.Original == nil}
	f.text = strings.TrimPrefix(string(f.Original), "\ufeff")
	f.bom = string(f.Original[:len(f.Original)-len(f.text)])
	if err := f.reparse(); err != nil {
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			err = fmt.Errorf("line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
		}
		return nil, fmt.Errorf("%s is not valid TOML in UTF-8 (%w). Repair it, or move it out of the way.", name, err)
	}
	return f, nil
}

func (f *File) reparse() error {
	f.tree, f.statements = nil, nil
	if err := toml.Unmarshal([]byte(f.text), &f.tree); err != nil {
		return err
	}
	var parser unstable.Parser
	var table jsonfile.Path
	parser.Reset([]byte(f.text))
	for parser.NextExpression() {
		node := parser.Expression()
		var names jsonfile.Path
		var keyEnd int
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			names, keyEnd = append(names, string(key.Data)), int(key.Raw.Offset+key.Raw.Length)
		}
		s := statement{path: names, start: strings.LastIndexByte(f.text[:keyEnd], '\n') + 1}
		if node.Kind == unstable.KeyValue {
			s.path, s.valueEnd = table.To(names...), int(node.Raw.Offset+node.Raw.Length)
			s.valueStart = len(f.text) - len(strings.TrimLeft(f.text[keyEnd:], " \t="))
		} else {
			table = names
		}
		s.table, s.end = table, max(keyEnd, s.valueEnd)
		s.end += strings.IndexAny(f.text[s.end:]+"\n", "\r\n")
		f.statements = append(f.statements, s)
	}
	return parser.Error()
}

// Bytes returns the content to save, or nil if there should be no file.
func (f *File) Bytes() ([]byte, error) {
	if f.absent {
		return nil, nil
	}
	return append([]byte{}, f.bom+f.text...), nil
}

func (f *File) value(path jsonfile.Path) any {
	var value any = f.tree
	for _, name := range path {
		table, _ := value.(map[string]any)
		value = table[name]
	}
	return value
}

func (f *File) find(path jsonfile.Path) (statement, bool) {
	i := slices.IndexFunc(f.statements, func(s statement) bool { return slices.Equal(s.path, path) })
	if i < 0 {
		return statement{}, false
	}
	return f.statements[i], true
}

// Text returns the source of a key's value, or "" if no line sets it.
func (f *File) Text(path jsonfile.Path) string {
	s, _ := f.find(path)
	return f.text[s.valueStart:s.valueEnd]
}

// Decode stores a value in target as encoding/json would. A missing value leaves it as it is.
func (f *File) Decode(path jsonfile.Path, target any) error {
	data, err := json.Marshal(f.value(path))
	if err == nil {
		err = json.Unmarshal(data, target)
	}
	if err != nil {
		return fmt.Errorf("%s has a value of the wrong type in %q. Repair it.", f.Name, path)
	}
	return nil
}

// Set gives a key a value, which must read the same in JSON and TOML, and adds its table if that is missing.
func (f *File) Set(path jsonfile.Path, value json.RawMessage) error {
	if f.Text(path) != "" {
		return f.Restore(path, string(value))
	}
	table, newline := path[:len(path)-1], f.newline()
	line := newline + path[len(path)-1] + " = " + string(value)
	text := f.text + newline + "[" + table.String() + "]" + line + newline
	if _, end := f.extent(table); end > 0 {
		text = f.text[:end] + line + f.text[end:]
	} else if f.text == "" {
		text = text[len(newline):]
	}
	if f.setText(text) != nil {
		const format = "%s cannot take the key %s. Write that table under a [%s] header, not inline or with dotted keys."
		return fmt.Errorf(format, f.Name, path, table)
	}
	return nil
}

// extent returns where a table's header starts and its last key ends, or zeros.
func (f *File) extent(table jsonfile.Path) (start, end int) {
	for _, s := range f.statements {
		if slices.Equal(s.table, table) {
			end = s.end
		}
	}
	header, _ := f.find(table)
	return header.start, end
}

// Restore puts back what Text once returned. With "" it deletes the key, or the table and those below it.
func (f *File) Restore(path jsonfile.Path, text string) error {
	if s, found := f.find(path); found && !s.isHeader() && text != "" {
		return f.setText(f.text[:s.valueStart] + text + f.text[s.valueEnd:])
	} else if found && !s.isHeader() {
		return f.setText(withoutLastBreak(f.text[:s.start]) + f.text[s.end:])
	}
	for _, s := range slices.Backward(f.statements) {
		if s.isHeader() && len(s.path) >= len(path) && slices.Equal(s.path[:len(path)], path) {
			if err := f.deleteTable(s.path); err != nil {
				return err
			}
		}
	}
	return nil
}

// deleteTable also takes the one line break that Set put between tables.
func (f *File) deleteTable(table jsonfile.Path) error {
	start, end := f.extent(table)
	before, after := f.text[:start], withoutFirstBreak(f.text[end:])
	switch {
	case withoutFirstBreak(after) != after:
		after = withoutFirstBreak(after)
	case after == "" || strings.HasSuffix(withoutLastBreak(before), "\n"):
		before = withoutLastBreak(before)
	}
	return f.setText(before + after)
}

func withoutFirstBreak(text string) string {
	return strings.TrimPrefix(strings.TrimPrefix(text, "\r"), "\n")
}
func withoutLastBreak(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}

// EmptySlots lists what is missing of the file and of a table's header.
func (f *File) EmptySlots(table jsonfile.Path) (list []jsonfile.EmptySlot) {
	if f.absent {
		list = append(list, jsonfile.EmptySlot{Missing: true})
	}
	if _, found := f.find(table); !found {
		list = append(list, jsonfile.EmptySlot{Path: table, Missing: true})
	}
	return list
}

// Reset removes a header or file that was missing, unless it now holds something.
func (f *File) Reset(v jsonfile.EmptySlot) error {
	if len(v.Path) == 0 {
		f.absent = f.text == ""
		return nil
	}
	header, found := f.find(v.Path)
	if _, end := f.extent(v.Path); found && end == header.end {
		return f.deleteTable(v.Path)
	}
	return nil
}

func (f *File) setText(text string) error {
	f.text, f.absent = text, false
	if err := f.reparse(); err != nil {
		return fmt.Errorf("%s could not be edited: %w", f.Name, err)
	}
	return nil
}

func (f *File) newline() string {
	if strings.Contains(f.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
