package sniff

import (
	"testing"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

func TestFluentOnlyInTheRightEncoding(t *testing.T) {
	texts := map[string]string{
		"gbk":          "// \xb4\xf2\xbf\xaa\xce\xc4\xbc\xfe\xca\xa7\xb0\xdc\xca\xb1\xb7\xb5\xbb\xd8\xb4\xed\xce\xf3", // 打开文件失败时返回错误
		"euc-kr":       "// \xc6\xc4\xc0\xcf\xc0\xbb \xbf\xad \xbc\xf6 \xbe\xf8\xbd\xc0\xb4\xcf\xb4\xd9",              // 파일을 열 수 없습니다
		"windows-1251": "// \xef\xf0\xee\xe2\xe5\xf0\xea\xe0 \xf1\xee\xe5\xe4\xe8\xed\xe5\xed\xe8\xff",                // проверка соединения
		"koi8-r":       "// \xd0\xd2\xcf\xd7\xc5\xd2\xcb\xc1 \xd3\xcf\xc5\xc4\xc9\xce\xc5\xce\xc9\xd1",                // the same
		"windows-1252": "// fun\xe7\xe3o de valida\xe7\xe3o do usu\xe1rio",
	}
	for actual, data := range texts {
		for label := range texts {
			c, _ := codec.Lookup(label)
			if got := fluent([]byte(data), c); got != (label == actual) {
				t.Errorf("%s text read as %s: got %v", actual, label, got)
			}
		}
	}
}
