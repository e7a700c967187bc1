package relay

import "testing"

func TestAnArgumentOfABatchFileArrivesWhole(t *testing.T) {
	for word, want := range map[string]string{
		`all`:            `all`,
		`C:\out\`:        `C:\out\`,
		``:               `""`,
		`Config=Release`: `"Config=Release"`,
		`a,b;c`:          `"a,b;c"`,
		`x & echo y`:     `"x & echo y"`,
		`C:\my dir\`:     `"C:\my dir\\"`,
		`a\"b`:           `"a\\""b"`,
	} {
		got := word
		if needsQuotes(word) {
			got = quoteForBatch(word)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", word, got, want)
		}
	}
}
