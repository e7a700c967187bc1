package rules_test

import (
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/rules"
)

func TestWasNamesTheEarlierEncoding(t *testing.T) {
	file, err := rules.Parse(rules.FileName, []byte("*.c utf-8 WAS=cp936 eol=crlf\n*.h utf-8\n"))
	if err != nil {
		t.Fatal(err)
	}
	if d := file.Decide("a.c"); d.Codec.Name() != "utf-8" || d.Was == nil || d.Was.Name() != "gbk" {
		t.Errorf("a.c: got %+v", d)
	}
	if d := file.Decide("a.h"); d.Was != nil {
		t.Errorf("a.h was %s", d.Was.Name())
	}
	if named := file.Codecs(); len(named) != 2 {
		t.Errorf("the rules name %d encodings, want utf-8 and gbk", len(named))
	}
	for line, want := range map[string]string{"* utf-8 was=klingon": "unknown encoding", "* utf-8 was=gbk was=big5": "contradicts"} {
		if _, err := rules.Parse(rules.FileName, []byte(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}
