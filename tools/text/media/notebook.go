package media

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Cell is one cell of a Jupyter notebook.
type Cell struct {
	ID       string // empty before nbformat 4.5
	Type     string // code, markdown or raw
	Language string // of a code cell, if the notebook says
	Source   string
	Outputs  []Output // a markdown cell's attachments are here too
}

// Output is what a cell printed, returned, displayed or raised.
type Output struct {
	Label   string // stdout, stderr, result, display, error, or "attachment NAME"
	Text    string
	Omitted []string // media types that it also has, and that Text and the image do not stand for
	image   string   // base64
}

// HasImage reports whether the output holds a PNG, JPEG, GIF or WebP.
func (o Output) HasImage() bool { return o.image != "" }

// Image returns the output's image, for FitImage.
func (o Output) Image() ([]byte, error) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(o.image), ""), "="))
	if err != nil {
		return nil, errors.New("The image is not valid base64.")
	}
	return data, nil
}

// notebookJSON is the part of nbformat 4 that is shown.
type notebookJSON struct {
	Format   int `json:"nbformat"`
	Metadata struct {
		Kernelspec   struct{ Language string }
		LanguageInfo struct{ Name string } `json:"language_info"`
	}
	Cells []struct {
		ID          string
		Type        string `json:"cell_type"`
		Source      multiline
		Outputs     []outputJSON
		Attachments map[string]bundle
	}
}

type outputJSON struct {
	Type          string `json:"output_type"`
	Name          string
	Text          multiline
	Data          bundle
	Ename, Evalue string
	Traceback     []string
}

// bundle holds one value under several media types.
type bundle map[string]multiline

// multiline is a string, or a list of strings to join. Any other value, such as a JSON output, is kept as written.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	var whole string
	var lines []string
	switch {
	case json.Unmarshal(data, &whole) == nil:
		*m = multiline(whole)
	case json.Unmarshal(data, &lines) == nil:
		*m = multiline(strings.Join(lines, ""))
	default:
		*m = multiline(data)
	}
	return nil
}

// ParseNotebook returns the cells of a notebook, given as decoded text, in order.
func ParseNotebook(text string) ([]Cell, error) {
	if strings.TrimSpace(text) == "" { // as editors create a new one
		return nil, nil
	}
	var notebook notebookJSON
	if err := json.Unmarshal([]byte(text), &notebook); err != nil {
		return nil, malformedNotebook(text, err)
	}
	if notebook.Cells == nil && notebook.Format > 0 && notebook.Format < 4 {
		return nil, fmt.Errorf("The notebook is in the old format %d. Upgrade a copy with `jupyter nbconvert --to notebook` and read that.",
			notebook.Format)
	}
	if notebook.Cells == nil {
		return nil, errors.New(`It is JSON but not a notebook, as it has no "cells" list. Grep can show its lines.`)
	}
	escapes := regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	cells := make([]Cell, len(notebook.Cells))
	for i, stored := range notebook.Cells {
		cell := Cell{ID: stored.ID, Type: stored.Type, Source: strings.ReplaceAll(string(stored.Source), "\r\n", "\n")}
		if cell.Type == "code" {
			cell.Language = cmp.Or(notebook.Metadata.LanguageInfo.Name, notebook.Metadata.Kernelspec.Language)
		}
		for _, o := range stored.Outputs {
			output := o.output()
			output.Text = lastDrawn(escapes.ReplaceAllString(output.Text, ""))
			cell.Outputs = append(cell.Outputs, output)
		}
		for _, name := range slices.Sorted(maps.Keys(stored.Attachments)) {
			cell.Outputs = append(cell.Outputs, stored.Attachments[name].output("attachment "+name))
		}
		cells[i] = cell
	}
	return cells, nil
}

func malformedNotebook(text string, err error) error {
	offset, cause := int64(0), err.Error()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, cause = mismatch.Offset, fmt.Sprintf("%s cannot be a JSON %s", cmp.Or(mismatch.Field, "a notebook"), mismatch.Value)
	}
	before := text[:min(max(int(offset)-1, 0), len(text))]
	if strings.HasPrefix(text[len(before):], "<<<<<<<") {
		cause = "a merge conflict begins there"
	}
	return fmt.Errorf("The notebook is malformed at line %d: %s. Grep can show its lines; "+
		"repair it from the shell or restore it from version control.", 1+strings.Count(before, "\n"), cause)
}

func (o outputJSON) output() Output {
	switch o.Type {
	case "stream":
		return Output{Label: cmp.Or(o.Name, "stdout"), Text: string(o.Text)}
	case "error":
		return Output{Label: "error", Text: strings.Join(append([]string{o.Ename + ": " + o.Evalue}, o.Traceback...), "\n")}
	case "execute_result":
		return o.Data.output("result")
	}
	return o.Data.output("display")
}

// output picks one image and one text from the bundle.
func (b bundle) output(label string) Output {
	imageType := b.first("image/png", "image/jpeg", "image/gif", "image/webp")
	textType := b.first("text/plain", "text/markdown", "text/latex", "application/json", "text/html")
	// For rich objects the plain text is only a placeholder, such as <IPython.core.display.Markdown object>.
	if strings.HasPrefix(string(b[textType]), "<IPython.") && imageType == "" {
		textType = cmp.Or(b.first("text/markdown", "text/latex", "application/json", "text/html"), textType)
	}
	output := Output{Label: label, Text: string(b[textType]), image: string(b[imageType])}
	for _, mediaType := range slices.Sorted(maps.Keys(b)) {
		if mediaType != imageType && mediaType != textType && mediaType != "text/plain" {
			output.Omitted = append(output.Omitted, mediaType)
		}
	}
	return output
}

func (b bundle) first(mediaTypes ...string) string {
	for _, mediaType := range mediaTypes {
		if b[mediaType] != "" {
			return mediaType
		}
	}
	return ""
}

// lastDrawn keeps what Jupyter shows of a line that a progress bar redrew with carriage returns.
func lastDrawn(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:]
	}
	return strings.Join(lines, "\n")
}
