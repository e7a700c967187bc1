package sniff_test

import (
	"bytes"
	"encoding/hex"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

// comment puts bytes, given in hex as iconv wrote them, into a C file.
func comment(t testing.TB, hexBytes string) []byte {
	raw, err := hex.DecodeString(hexBytes)
	if err != nil {
		t.Fatal(err)
	}
	return []byte("int x;\r\n// " + string(raw) + "\r\nint y;\r\n")
}

func lookup(t testing.TB, label string) *codec.Codec {
	c, err := codec.Lookup(label)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

var samples = []struct{ encoding, text, hex string }{
	{"gbk", "初始化串口", "b3f5cabcbbafb4aebfda"},
	{"gbk", "目录", "c4bfc2bc"},
	{"gb18030", "姓名里有𠮷这个字", "d0d5c3fbc0efd3d09534b235d5e2b8f6d7d6"},
	{"big5", "讀取設定檔", "c5aaa8fab35da977c0c9"},
	{"shift_jis", "設定を読み込む", "90dd92e882f093c782dd8d9e82de"},
	{"shift_jis", "ﾌｧｲﾙ ｵｰﾌﾟﾝ", "cca7b2d920b5b0ccdfdd"},
	{"euc-jp", "設定を読み込む", "c0dfc4eaa4f2c6c9a4dfb9fea4e0"},
	{"euc-kr", "설정 파일 읽기", "bcb3c1a420c6c4c0cf20c0d0b1e2"},
	{"windows-874", "อ่านค่าจากไฟล์", "cde8d2b9a4e8d2a8d2a1e4bfc5ec"},
	{"windows-1250", "połączenie z bazą", "706fb3b9637a656e6965207a2062617ab9"},
	{"iso-8859-2", "połączenie z bazą", "706fb3b1637a656e6965207a2062617ab1"},
	{"windows-1251", "чтение настроек", "f7f2e5ede8e520ede0f1f2f0eee5ea"},
	{"windows-1251", "ОШИБКА ЧТЕНИЯ", "ced8c8c1cac020d7d2c5cdc8df"},
	{"cp866", "Сборка проекта", "91a1aee0aaa020afe0aea5aae2a0"},
	{"koi8-r", "чтение настроек", "ded4c5cec9c520cec1d3d4d2cfc5cb"},
	{"windows-1252", "Função de validação", "46756ee7e36f2064652076616c696461e7e36f"},
	{"windows-1252", "don’t touch, © 1999", "646f6e927420746f7563682c20a92031393939"},
	{"windows-1253", "Άνοιγμα αρχείου", "a2edefe9e3ece120e1f1f7e5dfeff5"},
	{"windows-1254", "bağlantı ayarları", "6261f06c616e74fd20617961726c6172fd"},
	{"windows-1255", "קריאת הגדרות", "f7f8e9e0fa20e4e2e3f8e5fa"},
	{"windows-1256", "قراءة الملف", "ded1c7c1c920c7e1e3e1dd"},
	{"windows-1257", "klaidų sąrašas", "6b6c616964f82073e07261f06173"},
	{"eucjp-ms", "髙橋さんの設定", "8ff4fbb6b6a4b5a4f3a4cec0dfc4ea"},
	{"cp737", "Άνοιγμα αρχείου", "eaa4a6a09aa3982098a8ae9ce5a6ac"},
	{"cp869", "Άνοιγμα αρχείου", "86e7e9e3d8e6d620d6ebf4de9fe9f2"},
	{"cp775", "klaidų sąrašas", "6b6c616964d62073d07261d56173"},
	{"cp857", "bağlantı ayarları", "6261a76c616e748d20617961726c61728d"},
	{"cp861", "Það tókst ekki að opna skrá", "8d618c2074a26b737420656b6b6920618c206f706e6120736b72a0"},
	{"cp720", "قراءة الملف", "e7a99f98a1209fe9eae9e5"},
	{"cp437", "╔════╦════╗", "c9cdcdcdcdcbcdcdcdcdbb"},
	{"utf-8", "naïve", "6e61c3af7665"},
	{"utf-8", "完成", "e5ae8ce68890"},
	{"utf-8", "नमस्ते 🙂", "e0a4a8e0a4aee0a4b8e0a58de0a4a4e0a58720f09f9982"},
}

func TestRankNamesTheEncodingOfOneComment(t *testing.T) {
	for _, s := range samples {
		data := comment(t, s.hex)
		ranked := sniff.Rank(data)
		if best := ranked[0]; best.Codec.Name() != s.encoding || best.Sample != "// "+s.text {
			t.Errorf("%s in %s: got %s, %q", s.text, s.encoding, best.Codec.Name(), best.Sample)
		}
		for _, c := range ranked {
			if c.Codec.FirstInvalid(data) >= 0 {
				t.Errorf("%s in %s: %s is listed but does not decode it", s.text, s.encoding, c.Codec.Name())
			}
		}
	}
}

func TestRankOfUnicodeASCIIAndBinary(t *testing.T) {
	for data, want := range map[string]string{
		"":                         "",
		"\x00\x01\x02\xff\x00\x01": "",
		"plain\r\n":                "",
		"padded\x00\x00\x00":       "",
		"\x7fELF\x02\x01\x01\x00\x00\x00\xe9\x01": "",
		"\xef\xbb\xbfa":                    "utf-8",
		"\xff\xfea\x00":                    "utf-16le",
		"i\x00n\x00t\x00 \x00x\x00\n\x00":  "utf-16le",
		"\x00i\x00n\x00t\x00 \x00x\x00\n":  "utf-16be",
		"\xee\x76\x55\x5f\x0a\x00\xee\x76": "utf-16le", // 目录
		"a\x00\x00\x00s\x00\x00\x00":       "utf-32le",
	} {
		got := ""
		if ranked := sniff.Rank([]byte(data)); len(ranked) > 0 {
			got = ranked[0].Codec.Name()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", data, got, want)
		}
	}
}

func TestDamagedFileKeepsItsEncoding(t *testing.T) {
	data := comment(t, samples[0].hex+"20"+samples[0].hex[:14]) // the last character is cut in half
	if best := sniff.Weigh(data).Readings(nil)[0]; best.Codec.Name() != "gbk" || !best.Damaged {
		t.Errorf("got %+v, want damaged gbk", best)
	}
	if best := sniff.Rank(data)[0]; best.Confidence > 0.1 {
		t.Errorf("Rank trusts %s at %.2f", best.Codec.Name(), best.Confidence)
	}
}

func TestNeighboursSettleOnlyWhatIsOpen(t *testing.T) {
	czech := sniff.Votes{lookup(t, "windows-1250"): 20}
	open := sniff.Weigh(comment(t, "e8")) // è or č
	if alone, among := open.Readings(nil)[0].Sample, open.Readings(czech)[0].Sample; alone != "// è" || among != "// č" {
		t.Errorf("alone %q, among Czech files %q", alone, among)
	}
	if got := sniff.Weigh(comment(t, samples[0].hex)).Readings(czech)[0].Codec.Name(); got != "gbk" {
		t.Errorf("Chinese among Czech files reads as %s", got)
	}
}

func TestNoiseGetsNoConfidence(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	data := make([]byte, 2000)
	for i := range data {
		data[i] = byte(32 + random.IntN(224))
	}
	if best := sniff.Weigh(data).Readings(nil)[0]; best.Confidence > 0.1 {
		t.Errorf("random bytes are %s at %.2f", best.Codec.Name(), best.Confidence)
	}
}

func TestReadsBetterAsUTF8(t *testing.T) {
	for _, label := range strings.Fields("gbk shift_jis big5 euc-kr euc-jp windows-1251 windows-1252 windows-1250 cp437 cp866 iso-8859-16 ascii") {
		for text := range strings.SplitSeq("中文|你好|日本語|привет|café|Müller|© 2020|25°C|5 µs|a — b|it’s|→|🙂|안녕|3×4|a · b|é|à|§ 3|10 kΩ|20 μs|π|£5|да|до|кг|мм|ދިވެހި|Għawdex|Հայերեն|±1", "|") {
			if !sniff.ReadsBetterAsUTF8([]byte("// "+text+"\n"), lookup(t, label)) {
				t.Errorf("UTF-8 %q passes for %s", text, label)
			}
		}
	}
	// 目录 模式 状态 未知 系统 时 位 小时 学校 删除 图片 一 delay前 SQL时 小写 谢谢 泄漏 connections值
	for word := range strings.FieldsSeq("c4bfc2bc c4a3cabd d7b4ccac ceb4d6aa cfb5cdb3 cab1 cebb d0a1cab1 d1a7d0a3 c9beb3fd cdbcc6ac d2bb 64656c6179c7b0 53514ccab1 41 " +
		"d0a1d0b4 d0bbd0bb d0b9c2a9 636f6e6e656374696f6e73d6b5") {
		if sniff.ReadsBetterAsUTF8(comment(t, word), lookup(t, "gbk")) {
			t.Errorf("GBK %s is taken for UTF-8", word)
		}
	}
}

func FuzzWeigh(f *testing.F) {
	for _, s := range samples {
		f.Add(comment(f, s.hex))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, r := range sniff.Weigh(data).Readings(nil) {
			if !(r.Confidence >= 0 && r.Confidence <= 1) || r.Damaged != (r.Codec.FirstInvalid(data) >= 0) {
				t.Errorf("%s: %+v", r.Codec.Name(), r)
			}
		}
	})
}

func BenchmarkRank(b *testing.B) {
	for name, lines := range map[string]int{"small": 100, "huge": 1 << 20} {
		data := bytes.Repeat(comment(b, samples[0].hex), lines)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				sniff.Rank(data)
			}
		})
	}
}

// The bytes are from iconv.
func TestForeignEncodings(t *testing.T) {
	for _, s := range []struct{ encoding, sample, hex string }{
		{"iso-2022-jp", "// 設定 a", "780a2f2f201b2442405f446a1b284220610a"},
		{"cp50221", "①ｱ", "1b24422d211b2849311b28420a"},
		{"cp037", "IDENTIFICATION DIVISION.", "c9c4c5d5e3c9c6c9c3c1e3c9d6d540c4c9e5c9e2c9d6d54b15"},
		{"cp037", "IF A ¬= B THEN C = D || E;", "c9c640c1405f7e40c240e3c8c5d540c3407e40c4404f4f40c55e15"},
		{"cp037", "total[i] = !done;", "a396a38193ba89bb407e405a849695855e25"},
		{"cp1047", "total[i] = !done;", "a396a38193ad89bd407e405a849695855e15"},
		{"cp500", "total[i] = !done;", "a396a381934a895a407e404f849695855e15"},
		{"cp273", "* Prüfung der Größe", "5c40d799d086a495874084859940c7996aa18515"},
		{"cp280", "C* quantità già", "c35c4098a48195a389a3c0408789c015"},
		{"cp277", "* Beløb på første side", "5c40c285936a824097d040866a99a2a38540a289848515"},
		{"cp297", "* Numéro de pièce", "5c40d5a494c09996408485409789d0838515"},
		{"cp284", "* Año y señal", "5c40c16a9640a840a2856a819315"},
		{"cp1140", "PRICE IN € ONLY", "d7d9c9c3c540c9d5409f40d6d5d3e815"},
	} {
		data, _ := hex.DecodeString(s.hex)
		best := sniff.Rank(data)[0]
		if best.Codec.Name() != s.encoding || best.Sample != s.sample || !sniff.Foreign(data) {
			t.Errorf("%s in %s: got %s, %q", s.sample, s.encoding, best.Codec.Name(), best.Sample)
		}
	}
	for _, data := range []string{"\x1b[1mbold\x1b(B\x1b[m\n", "printf '\x1b$B'\n", "user@host", "\x82\xa0\x81\x40\x82\xa2\x82\xa4\r\n", "\xf0\xd2\xc9\xd7\xc5\xd4"} {
		if sniff.Foreign([]byte(data)) {
			t.Errorf("%q is taken for ISO-2022-JP or EBCDIC", data)
		}
	}
}

// A few symbols are right or unsure alone, and right among files of their encoding.
func TestAFewSymbolsProveLittle(t *testing.T) {
	for _, s := range []struct{ encoding, text, bytes string }{
		{"cp437", "┌Entrada", "\xdaEntrada"},
		{"cp437", "┌Entrada┐", "\xdaEntrada\xbf"},
		{"cp437", "√ Contas", "\xfb Contas"},
		{"cp437", "≥ 5", "\xf2 5"},
		{"windows-1252", "'©ita'", "'\xa9ita'"},
		{"windows-1251", "Сount", "\xd1ount"},
		{"windows-1251", "getСonfig", "get\xd1onfig"},
		{"windows-1251", "tablе", "tabl\xe5"},
		{"windows-1251", "loсk", "lo\xf1k"},
	} {
		evidence := sniff.Weigh(comment(t, hex.EncodeToString([]byte(s.bytes))))
		right := func(r sniff.Reading) bool { return slices.Contains(r.Codecs, lookup(t, s.encoding)) }
		if alone := evidence.Readings(nil)[0]; !right(alone) && alone.Confidence > 0.9 {
			t.Errorf("%s alone: %q at %.2f", s.text, alone.Sample, alone.Confidence)
		}
		if among := evidence.Readings(sniff.Votes{lookup(t, s.encoding): 20})[0]; !right(among) {
			t.Errorf("%s among its kind: %q at %.2f", s.text, among.Sample, among.Confidence)
		}
	}
}
