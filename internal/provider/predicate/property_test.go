package predicate_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/provider/predicate"
)

// draw returns a value, and the same value with some parts hidden as they would be in a plan.
func draw(random *rand.Rand, kind predicate.Kind) (final, planned any) {
	pick := func(values ...any) any { return values[random.IntN(len(values))] }
	switch kind {
	case predicate.Bool:
		final = pick(true, false)
	case predicate.Number:
		final = pick(-1, 0, 1, 2, 200, 404)
	case predicate.String, predicate.Any:
		final = pick("", "a", "ab", "b", "10.0.0.0/8", "10.1.0.0/16", "11.0.0.0/8")
	default:
		finals, plans := object{}, object{}
		for _, key := range []string{"a", "ab", "b"}[:random.IntN(4)] {
			finals[key], plans[key] = draw(random, predicate.String)
		}
		final, planned = finals, plans
		if kind == predicate.Strings {
			final, planned = slices.AppendSeq(list{}, maps.Values(finals)), slices.AppendSeq(list{}, maps.Values(plans))
		}
	}
	if planned == nil {
		planned = final
	}
	text, isText := final.(string)
	switch random.IntN(10) {
	case 0:
		return nil, nil
	case 1:
		return nil, predicate.Unknown{}
	case 2:
		return final, predicate.Unknown{}
	case 3:
		if isText {
			return final, predicate.Unknown{NotNull: true, Prefix: text[:random.IntN(len(text)+1)]}
		}
	}
	return final, planned
}

func TestAnEarlyAnswerIsNeverOverturned(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for _, p := range predicate.All() {
		for range 2000 {
			var finals, plans list
			for _, parameter := range p.Parameters {
				final, planned := draw(random, parameter.Kind)
				finals, plans = append(finals, final), append(plans, planned)
			}
			early, final := callRow(t, p, plans), callRow(t, p, finals)
			// An error at apply stops the run, so it overturns nothing.
			if final == "unknown" || early != "unknown" && early != final && !strings.HasPrefix(final, "error") {
				t.Fatalf("%s%#v is %s, but %#v is %s", p.Name, plans, early, finals, final)
			}
		}
	}
}

func TestGroupsDecideExactlyWhenEveryOutcomeAgrees(t *testing.T) {
	t.Parallel()
	for name, holds := range map[string]func(pattern string) bool{
		"all_or_none_of":  func(pattern string) bool { return !strings.Contains(pattern, "S") || !strings.Contains(pattern, "n") },
		"at_least_one_of": func(pattern string) bool { return strings.Contains(pattern, "S") },
		"at_most_one_of":  func(pattern string) bool { return strings.Index(pattern, "S") == strings.LastIndex(pattern, "S") },
		"exactly_one_of":  func(pattern string) bool { return strings.Trim(pattern, "n") == "S" },
	} {
		// A pattern has a letter for each attribute: null, Set, unknown, or unknown but not null.
		var expect func(pattern string) string
		expect = func(pattern string) string {
			if !strings.Contains(pattern, "?") {
				return fmt.Sprint(holds(strings.ReplaceAll(pattern, "!", "S")))
			}
			if asNull := expect(strings.Replace(pattern, "?", "n", 1)); asNull == expect(strings.Replace(pattern, "?", "S", 1)) {
				return asNull
			}
			return "unknown"
		}
		values := map[rune]any{'n': nil, 'S': false, '?': predicate.Unknown{}, '!': predicate.Unknown{NotNull: true}}
		for patterns := []string{""}; len(patterns) > 0; patterns = patterns[1:] {
			pattern, attributes := patterns[0], object{}
			for i, letter := range pattern {
				attributes[fmt.Sprint(i)] = values[letter]
			}
			if got := call(t, name, attributes); got != expect(pattern) {
				t.Errorf("%s of %q: got %s, want %s", name, pattern, got, expect(pattern))
			}
			if len(pattern) < 4 {
				patterns = append(patterns, pattern+"n", pattern+"S", pattern+"?", pattern+"!")
			}
		}
	}
}

func TestCIDRsOverlapExactlyWhenAnAddressIsShared(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		var prefixes []string
		var taken [256]bool
		want := false
		for range random.IntN(7) {
			host, hostBits := random.IntN(256), random.IntN(7)
			prefixes = append(prefixes, fmt.Sprintf("10.0.0.%d/%d", host, 32-hostBits))
			for offset := range 1 << hostBits {
				address := host>>hostBits<<hostBits + offset
				want = want || taken[address]
				taken[address] = true
			}
		}
		if got, err := predicate.CIDRsOverlap(prefixes); got != want || err != nil {
			t.Fatalf("%v: got %t, %v", prefixes, got, err)
		}
	}
}
