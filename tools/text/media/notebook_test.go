package media

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

const sampleNotebook = `{"nbformat": 4, "metadata": {"kernelspec": {"language": "python"}}, "cells": [
 {"id": "a", "cell_type": "markdown", "source": ["# 标题\r\n", "text"], "attachments": {"x.png": {"image/png": "AAEC"}}},
 {"cell_type": "code", "source": "run()", "execution_count": null, "outputs": [
  {"output_type": "stream", "name": "stderr", "text": ["10%\r", "100%\r\n", "done\n"]},
  {"output_type": "execute_result", "data": {"text/plain": "   a\n0  1", "text/html": ["<table>"]}},
  {"output_type": "display_data", "data": {"text/plain": "<Figure>", "image/png": ["AA\n", "E=\n"]}},
  {"output_type": "display_data", "data": {"text/plain": "<IPython.core.display.JSON object>", "application/json": {"k":[1]}}},
  {"output_type": "error", "ename": "KeyError", "evalue": "'k'", "traceback": ["\u001b[0;31mline 1\u001b[0m", "line 2"]}]}]}`

func TestParseNotebook(t *testing.T) {
	want := []Cell{
		{ID: "a", Type: "markdown", Source: "# 标题\ntext", Outputs: []Output{{Label: "attachment x.png", image: "AAEC"}}},
		{Type: "code", Language: "python", Source: "run()", Outputs: []Output{
			{Label: "stderr", Text: "100%\ndone\n"},
			{Label: "result", Text: "   a\n0  1", Omitted: []string{"text/html"}},
			{Label: "display", Text: "<Figure>", image: "AA\nE=\n"},
			{Label: "display", Text: `{"k":[1]}`},
			{Label: "error", Text: "KeyError: 'k'\nline 1\nline 2"},
		}},
	}
	got, err := ParseNotebook(sampleNotebook)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v, %v\nwant %+v", got, err, want)
	}
	if data, err := got[1].Outputs[2].Image(); err != nil || string(data) != "\x00\x01" {
		t.Errorf("the image is %q: %v", data, err)
	}
}

func TestNotebookRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"cells\": [\n":                 "line 2: unexpected end",
		"{\n\"cells\": [\n<<<<<<< HEAD\n":   "line 3: a merge conflict",
		`{"cells": 5}`:                      "cannot be a JSON number",
		`[]`:                                "a notebook cannot be a JSON array",
		`{"name": "x"}`:                     `no "cells"`,
		`{"nbformat": 3, "worksheets": []}`: "old format 3",
	} {
		if _, err := ParseNotebook(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzNotebook(f *testing.F) {
	f.Add(sampleNotebook)
	f.Add(`{"cells": [null, {"source": null, "outputs": [null, {"data": {"": 1}}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		cells, err := ParseNotebook(text)
		if err != nil || !utf8.ValidString(text) {
			return
		}
		for _, cell := range cells {
			for _, output := range cell.Outputs {
				if output.Label == "" || !utf8.ValidString(cell.Source+output.Text) {
					t.Errorf("cell %q has the output %+v", cell.Source, output)
				}
			}
		}
	})
}
