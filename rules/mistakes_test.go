package rules

import (
	"strings"
	"testing"
)

// Following the advice must give the rule that the author meant.
func TestAdviceFitsTheMistake(t *testing.T) {
	for line, want := range map[string]string{
		"*.c: gbk":             "Remove the :",
		"*.c= gbk":             "Remove the =",
		"*.c=gbk":              ": *.c gbk",
		"*.c:cp1251":           ": *.c cp1251",
		"[*.{c,h}]":            ": *.{c,h} gbk",
		"*.c gbk eol = crlf":   "mean eol=crlf?",
		"*.c gbk eol: cr":      "mean eol=cr?",
		"*.c utf-8 bom":        "mean bom=yes?",
		"*.c gbk // old files": `"//" is not an option. A comment starts with #.`,
	} {
		if _, err := Parse(FileName, []byte(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
	if _, err := Parse(FileName, []byte(ExactLine("a:", "gbk"))); err != nil {
		t.Errorf("a name that ends in a colon: %v", err)
	}
}
