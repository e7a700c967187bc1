package declared_test

import (
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/rules/declared"
)

func TestFind(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.xml", `<?xml version="1.0" encoding="EUC-KR"?>`, "euc-kr"},
		{"a.vcproj", "<?xml version='1.0'\r\n encoding = 'gb2312' ?>", "gbk"},
		{"a.xml", `<?xml version="1.0"?><a encoding="gbk"/>`, ""},
		{"a.xml", `<?xml version="1.0" encoding="iso-8859-9"?>`, "iso-8859-9"},
		{"a.xml", `<?xml version="1.0" encoding="klingon"?>`, "?"},
		{"A.HTM", `<META HTTP-EQUIV="Content-Type" CONTENT="text/html; CHARSET=iso-8859-9">`, "windows-1254"},
		{"a.html", "<!-- <meta charset=big5> -->\n<meta charset=\"utf-8\">", "utf-8"},
		{"a.html.in", "\n<html><meta charset=euc-jp>", "euc-jp"},
		{"a.html", `<script charset="gbk" src="a.js">`, ""},
		{"a.php", `<meta charset="<?= $charset ?>">`, ""},
		{"a.jsp", `<%@ page contentType="text/html; charset=UTF-8" pageEncoding="GBK" %>`, "gbk"},
		{"a.jsp", `<%@ page contentType="text/html;charset=euc-kr" %><meta charset=utf-8>`, "euc-kr"},
		{"a.asp", `<%@LANGUAGE="VBSCRIPT" CODEPAGE="936"%>`, "gbk"},
		{"a.css", `@charset "Shift_JIS";`, "shift_jis"},
		{"a.po", "msgstr \"\"\n\"Content-Type: text/plain; charset=KOI8-R\\n\"", "koi8-r"},
		{"a.py", "#!/usr/bin/python\r\n# vim: set fileencoding=cp949 :\r\n", "euc-kr"},
		{"a.py", "\n\n# coding: gbk\n", ""},
		{"a.py", "import os\n# coding: gbk\n", ""},
		{"a.py", "f = open(p, encoding='gbk')\n", ""},
		{"tool", "#!/usr/bin/ruby\n# encoding: Windows-31J\n", "shift_jis"},
		{"a.c", "/* -*- mode: c; coding: euc-jp-unix -*- */", "euc-jp"},
		{"a.bat", "@echo off\r\nrem chcp 437\r\n@CHCP 65001 >nul\r\necho\r\nchcp 932", "utf-8 shift_jis"},
		{"a.cmd", "@echo off & chcp 866>nul\r\nchcp %old%\r\n", "cp866 ?"},
		{"a.cmd", "chcp.com 866\r\nchcp>nul 65001\r\ncd x && chcp 437\r\nrem a & chcp 850\r\necho chcp 852", "cp866 utf-8 cp437"},
		{"a.pas", "// {$codepage cp866}\n{$CODEPAGE cp1251}", "windows-1251"},
		{"a.rc", strings.Repeat("//\n", 5000) + "#pragma code_page(936)\n#pragma code_page(1252)\n", "gbk windows-1252"},
		{"a.c", `puts("<meta charset=gbk>"); // chcp 936`, ""},
		{"README.md", "<meta charset=gbk> declares it", ""},
	} {
		var got []string
		for _, d := range declared.Find(c.name, []byte(c.text)) {
			if !strings.HasPrefix(c.text[d.Offset:], d.Label) {
				t.Errorf("%s: %q is not at %d", c.name, d.Label, d.Offset)
			}
			if d.Codec == nil {
				got = append(got, "?")
			} else {
				got = append(got, d.Codec.Name())
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s %.80q: got %q, want %q", c.name, c.text, got, c.want)
		}
	}
}

func TestASwitchHoldsUntilTheNext(t *testing.T) {
	const text = "one\nchcp 866\ntwo\nchcp 437\nthree"
	var got []string
	for _, d := range declared.Find("a.bat", []byte(text)) {
		got = append(got, text[d.Scope.Start:d.Scope.End])
	}
	if want := "\ntwo\nchcp |\nthree"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
