package report

import (
	"slices"
	"testing"
)

func TestLines(t *testing.T) {
	for want, got := range map[string]string{
		"line 3":                   Lines([]int{3}, 1),
		"lines 3-4":                Lines([]int{3, 4}, 2),
		"lines 3, 5-7, 9":          Lines([]int{3, 5, 6, 7, 9}, 5),
		"lines 1-2, 8 and 90 more": Lines([]int32{1, 2, 8}, 93),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAtMostLeavesItsInputAlone(t *testing.T) {
	items := []string{"a", "b", "c"}
	if got := AtMost(1, items, "%d more"); !slices.Equal(got, []string{"a", "2 more"}) || items[1] != "b" {
		t.Errorf("got %q from %q", got, items)
	}
}
