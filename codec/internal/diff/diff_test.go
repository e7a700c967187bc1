package diff

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func longestCommon(a, b []string) int {
	row := make([]int, len(b)+1)
	for i := range a {
		diagonal := 0
		for j := range b {
			above := row[j+1]
			if row[j+1] = max(above, row[j]); a[i] == b[j] {
				row[j+1] = diagonal + 1
			}
			diagonal = above
		}
	}
	return row[len(b)]
}

func TestAlignIsValidAndBestWithinItsCost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 2000 {
		most, alphabet := maxCost/2, 1+random.IntN(8)
		if round%20 == 0 {
			most, alphabet = 8*maxCost, 1+random.IntN(1000)
		}
		sequence := func() (items []string) {
			for range random.IntN(most) {
				items = append(items, strconv.Itoa(random.IntN(alphabet)))
			}
			return items
		}
		a, b, kept, last := sequence(), sequence(), 0, pair{-1, -1}
		Align(a, b, func(i, j int) {
			if i <= last.a || j <= last.b || a[i] != b[j] {
				t.Fatalf("%v and %v: aligned %d with %d after %v", a, b, i, j, last)
			}
			kept, last = kept+1, pair{i, j}
		})
		if best := longestCommon(a, b); len(a)+len(b) <= maxCost && kept != best {
			t.Fatalf("%v and %v: kept %d, want %d", a, b, kept, best)
		}
	}
}
