// Package jsonfile edits JSON files that belong to someone else.
//
// A File holds the text and its syntax tree. Every edit is a splice into the
// text, in the indentation and line ending found there, so all other bytes
// stay. An EmptySlot remembers a place that was empty, so that it can be left
// exactly as it was found.
package jsonfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const maxSize = 128 << 20

// Path leads from the top of a file to a value: member names and list indexes.
type Path []string

// To returns the path of a descendant.
func (p Path) To(steps ...string) Path { return slices.Concat(p, steps) }

func (p Path) String() string { return strings.Join(p, ".") }

// Source is a settings file of any format, as it was found.
type Source struct {
	Name     string
	Original []byte // nil if there was no file
}

// Loaded returns the source of the file that embeds it.
func (s Source) Loaded() Source { return s }

// File is a JSON object, perhaps with comments and trailing commas.
type File struct {
	Source

	text    string
	root    *hujson.Value // nil while the text holds no value
	absent  bool
	unicode *codec.Codec // set by a BOM
}

// Load reads a file. A missing or blank one counts as an empty object.
func Load(name string) (*File, error) {
	source, err := Read(name)
	if err != nil {
		return nil, err
	}
	return parse(name, source.Original)
}

// Read returns the bytes of a settings file, which may be missing.
func Read(name string) (Source, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Source{Name: name}, nil
	case err != nil:
		return Source{}, unreadable(name, err)
	case !info.Mode().IsRegular():
		return Source{}, fmt.Errorf("%s is not a regular file. Move it out of the way.", name)
	case info.Size() > maxSize:
		return Source{}, fmt.Errorf("%s is over the limit of %d MiB for a settings file. Trim it.", name, maxSize>>20)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return Source{}, unreadable(name, err)
	}
	return Source{name, data}, nil
}

func unreadable(name string, err error) error {
	return fmt.Errorf("%s cannot be read: %w. Check it and the folders above it.", name, cmp.Or(errors.Unwrap(err), err))
}

func parse(name string, data []byte) (*File, error) {
	f := &File{Source: Source{name, data}, absent: data == nil, text: string(data), unicode: codec.DetectBOM(data)}
	if f.unicode != nil {
		body := data[len(f.unicode.BOM()):]
		if f.unicode.FirstInvalid(body) >= 0 {
			return nil, fmt.Errorf("%s is not the %s that its BOM declares. Save it as UTF-8.", name, f.unicode.Name())
		}
		f.text = string(f.unicode.AppendDecoded(nil, body))
	}
	if err := f.reparse(); err != nil {
		const format = "%s is not valid JSON (%s). Repair it, or move it out of the way."
		return nil, fmt.Errorf(format, name, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if f.root != nil && f.root.Value.Kind() != '{' {
		return nil, f.wrongKind(nil, '{')
	}
	return f, nil
}

func (f *File) reparse() error {
	f.root = nil
	text := []byte(f.text + "\n") // a final comment needs its line end
	if hujson.Extra(text).IsValid() {
		return nil
	}
	root, err := hujson.Parse(text)
	if err != nil {
		return err
	}
	f.root = &root
	return nil
}

// Bytes returns the content to save, or nil if there should be no file.
func (f *File) Bytes() ([]byte, error) {
	if f.absent {
		return nil, nil
	}
	if f.unicode == nil {
		return append([]byte{}, f.text...), nil
	}
	body, err := f.unicode.Encode(f.text)
	return slices.Concat(f.unicode.BOM(), body), err
}

// Strict reports whether the file is free of comments and trailing commas.
func (f *File) Strict() bool {
	return strings.TrimSpace(f.text) == "" || json.Valid([]byte(f.text))
}

// UTF8 reports whether the file is saved as UTF-8, with or without a BOM.
func (f *File) UTF8() bool { return f.unicode == nil || f.unicode == codec.UTF8() }

// Text returns the source of a value, or "" if there is none.
func (f *File) Text(path Path) string {
	v := f.find(path)
	if v == nil {
		return ""
	}
	return f.text[v.StartOffset:v.EndOffset]
}

// Decode stores a value in target, which a missing value leaves as it is.
func (f *File) Decode(path Path, target any) error {
	v := f.find(path)
	if v == nil {
		return nil
	}
	plain := v.Clone()
	plain.Minimize()
	err := json.Unmarshal(plain.Pack(), target)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		where := strings.Trim(path.To(mismatch.Field).String(), ".")
		return fmt.Errorf("%s has a JSON %s in %q, where none belongs. Repair it.", f.Name, mismatch.Value, where)
	}
	return err
}

func (f *File) find(path Path) *hujson.Value {
	v := f.root
	for _, step := range path {
		if v == nil {
			return nil
		}
		list := children(v)
		i := indexOf(list, step)
		if i < 0 {
			return nil
		}
		v = list[i].value
	}
	return v
}

// child is a member of an object or an element of a list. first is a member's name, or the element itself.
type child struct{ first, value *hujson.Value }

func children(v *hujson.Value) (list []child) {
	switch c := v.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			list = append(list, child{&c.Members[i].Name, &c.Members[i].Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			list = append(list, child{&c.Elements[i], &c.Elements[i]})
		}
	}
	return list
}

// indexOf takes the last of equal names, as the clients' parsers do.
func indexOf(list []child, step string) int {
	for i, c := range slices.Backward(list) {
		name := strconv.Itoa(i)
		if c.first != c.value {
			name = c.first.Value.(hujson.Literal).String()
		}
		if name == step {
			return i
		}
	}
	return -1
}

func (f *File) wrongKind(path Path, want hujson.Kind) error {
	where, shape := "at its top", "an object {…}"
	if len(path) > 0 {
		where = fmt.Sprintf("at %q", path)
	}
	if want == '[' {
		shape = "a list […]"
	}
	return fmt.Errorf("%s must hold %s %s. Repair it.", f.Name, shape, where)
}

// Marshal is json.Marshal without the escapes that are meant for HTML.
func Marshal(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // only a channel, a function or the like fails
	}
	return bytes.TrimSpace(out.Bytes())
}
