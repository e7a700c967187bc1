package rules

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const (
	// A file must be repaired in one edit, so an error lists several lines.
	maxReportedLines = 8
	// Braces could make a gigabyte of patterns out of a file within the limit.
	maxExpandedSize = 2 * maxFileBytes
)

// A File is a parsed rules file. It is immutable.
type File struct {
	path, root string
	codec      *codec.Codec // of the rules file itself
	bom        []byte
	lines      []line
	padding    []byte // the Ctrl-Z that DOS editors end a file with
}

// A line keeps its bytes, so that an update can leave them alone.
type line struct {
	raw, ending []byte
	rule        *parsedRule // nil for a blank line or a comment
}

// Parse parses data as the rules file at path. Empty data is a file without
// rules. An error names each faulty line, its cause and its fix.
func Parse(path string, data []byte) (*File, error) {
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("The rules file %s is over the limit of 1 MiB. Replace runs of single files with wildcard rules.", path)
	}
	f := &File{path: path, root: filepath.Dir(path), codec: codec.UTF8()}
	if declared := codec.DetectBOM(data); declared != nil {
		f.codec, f.bom = declared, declared.BOM()
	}
	f.split(bytes.Clone(data[len(f.bom):]))
	if len(data)%f.codec.UnitSize() != 0 {
		return nil, fmt.Errorf("%s line %d: The file is %s by its BOM, but ends in text of another encoding. "+
			"Save the whole file as UTF-8.", path, len(f.lines), f.codec.Name())
	}
	if err := f.parseLines(); err != nil {
		return nil, err
	}
	return f, nil
}

// split cuts data at CRLF, LF and CR. It can work on code units, because no
// codepage that a comment may be in uses those bytes inside a character.
func (f *File) split(data []byte) {
	cr, lf, unit := f.encode("\r"), f.encode("\n"), f.codec.UnitSize()
	if body, ok := bytes.CutSuffix(data, f.encode("\x1a")); ok {
		data, f.padding = body, data[len(body):]
	}
	start := 0
	for i := 0; i < len(data); {
		end := i
		if bytes.HasPrefix(data[end:], cr) {
			end += unit
		}
		if bytes.HasPrefix(data[end:], lf) {
			end += unit
		}
		if end == i {
			i += unit
			continue
		}
		f.lines = append(f.lines, line{raw: data[start:i], ending: data[i:end]})
		start, i = end, end
	}
	if start < len(data) {
		f.lines = append(f.lines, line{raw: data[start:]})
	}
}

func (f *File) parseLines() error {
	var faults []error
	size := 0
	for i := range f.lines {
		rule, err := parseLine(f.text(i))
		if rule != nil {
			f.lines[i].rule = rule
			size += rule.pattern.Size()
			if size > maxExpandedSize {
				err = errors.New("With their braces expanded, the patterns up to here are over the limit of 2 MiB. " +
					"Use wildcards instead of long lists.")
			}
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("%s line %d: %w", f.path, i+1, err))
		}
		if len(faults) == maxReportedLines || size > maxExpandedSize || errors.Is(err, errNUL) {
			break
		}
	}
	return errors.Join(faults...)
}

// text decodes line i. Bad bytes become invalid UTF-8, for parseLine to accept
// in a comment and refuse elsewhere.
func (f *File) text(i int) string {
	raw := f.lines[i].raw
	if bad := f.codec.FirstInvalid(raw); bad >= 0 {
		return string(f.codec.AppendDecoded(nil, raw[:bad])) + "\xff"
	}
	return string(f.codec.AppendDecoded(nil, raw))
}

// encode takes valid UTF-8, which every UTF can hold.
func (f *File) encode(text string) []byte {
	data, _ := f.codec.Encode(text)
	return data
}

// Bytes returns the content of the rules file.
func (f *File) Bytes() []byte {
	data := slices.Clone(f.bom)
	for _, l := range f.lines {
		data = append(append(data, l.raw...), l.ending...)
	}
	return append(data, f.padding...)
}
