package rules

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
)

func TestIndexFindsWhatTryingEachPatternFinds(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(7, 8))
	word := func(alphabet string) string {
		text := make([]byte, 1+random.IntN(5))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	var index addressIndex
	patterns := make([]hclfile.Pattern, 300)
	for i := range patterns {
		patterns[i] = hclfile.Pattern(word("ab.*"))
		index.add(i, hclfile.Patterns{patterns[i]})
	}
	for range 500 {
		address := word("ab.") + []string{"", "[0]"}[random.IntN(2)]
		var want []int
		for i, pattern := range patterns {
			if slices.ContainsFunc(formsOf(address).own, pattern.Match) {
				want = append(want, i)
			}
		}
		if got := index.find(address); !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", address, got, want)
		}
	}
}
