package media

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestSelectPages(t *testing.T) {
	for _, c := range []struct {
		pages string
		total int
		want  string
	}{
		{"", 3, "[1 2 3]"},
		{" ", 10, "[1 2 3 4 5 6 7 8 9 10]"},
		{"3", 3, "[3]"},
		{"1,4-6", 9, "[1 4 5 6]"},
		{" 6 , 2 - 4,3", 9, "[2 3 4 6]"},
		{"2-5", 3, "[2 3]"},
		{"98-", 99, "[98 99]"},
		{"1-20,5-15", 99, "19 20]"},

		{"", 11, `has 11 pages, and above 10 the pages argument is required. Give up to 20 at a time, such as pages "1-11"`},
		{"5-25", 99, `selects 21 pages, and one call takes at most 20. The PDF has 99; start with pages "5-24"`},
		{"1-", 21, "selects 21 pages"},
		{"1-999999999", 3, `start with pages "1-3"`},
		{"1,4", 3, "no page 4: the last is 3"},
		{"4-", 3, "no page 4"},
		{"0", 3, `"0" is not valid`},
		{"3-1", 3, `"3-1" is not valid`},
		{"1,,2", 3, `"" is not valid`},
		{"-2", 3, "not valid"},
		{"1-2-3", 3, "not valid"},
		{"1 2", 3, "not valid"},
		{"all", 3, "not valid"},
		{"99999999999999999999", 3, "not valid"},
	} {
		var numbers []int
		selection, err := ParseSelection(c.pages)
		if err == nil {
			numbers, err = selectPages(selection, c.total)
		}
		if got := fmt.Sprint(numbers, err); !strings.Contains(got, c.want) {
			t.Errorf("pages %q of %d: got %s, want %s", c.pages, c.total, got, c.want)
		}
	}
}

func FuzzSelection(f *testing.F) {
	for _, seed := range []string{"", "3", "1-5", "1,4-6", "7-,2", "5-1", "1073741823-"} {
		f.Add(seed, uint8(9))
	}
	f.Fuzz(func(t *testing.T, text string, last uint8) {
		selection, err := ParseSelection(text)
		if err != nil {
			return
		}
		if again, err := ParseSelection(selection.String()); err != nil || !slices.Equal(again, selection) {
			t.Fatalf("%q prints as %q, which reads as %v: %v", text, selection, again, err)
		}
		total := int(last) + 1
		numbers, err := selectPages(selection, total)
		if err != nil {
			return
		}
		if len(numbers) == 0 || len(numbers) > maxPages || numbers[0] < 1 || numbers[len(numbers)-1] > total {
			t.Fatalf("%q of %d selects %v", text, total, numbers)
		}
		if again, _ := SelectionOf(numbers).Numbers(total, "page"); !slices.Equal(again, numbers) {
			t.Fatalf("%q selects %v, which is not ascending and distinct", text, numbers)
		}
	})
}
