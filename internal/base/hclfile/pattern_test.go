package hclfile

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestPatternsAgreeWithRegularExpressions(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	word := func(alphabet string) string {
		letters := make([]byte, random.IntN(6))
		for i := range letters {
			letters[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(letters)
	}
	for range 5000 {
		pattern, text := word("aa[?**"), word("aaa[?")
		want := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(text)
		if Pattern(pattern).Match(text) != want {
			t.Fatalf("%q on %q: want %t", pattern, text, want)
		}
	}
}
