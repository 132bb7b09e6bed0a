// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"iter"
	"strings"

	"github.com/agext/levenshtein"
)

const maxEdits = 2

// Closest returns the candidate that is fewest edits from a wrong name, in any letter case, or "" if none is close.
// Of two as close, it returns the first in alphabetical order.
func Closest(name string, candidates iter.Seq[string]) string {
	return closest(name, candidates, func(string) bool { return true })
}

// Sentence is [Closest] as a question that starts with a space.
func Sentence(name string, candidates iter.Seq[string]) string {
	if closest := Closest(name, candidates); closest != "" {
		return fmt.Sprintf(" Did you mean %q?", closest)
	}
	return ""
}

// Mistyped is a stricter [Closest], for a name that may well be right. Many real names differ in two letters, as
// aws_rds_cluster and aws_ecs_cluster do, so it allows two edits only if they change the length of a long name.
func Mistyped(name string, candidates iter.Seq[string]) string {
	const long = 12
	return closest(name, candidates, func(candidate string) bool { return len(name) >= long && len(candidate) != len(name) })
}

func closest(name string, candidates iter.Seq[string], allowTwoEdits func(candidate string) bool) string {
	name = strings.ToLower(name)
	best, least := "", maxEdits
	for candidate := range candidates {
		if max(len(name)-len(candidate), len(candidate)-len(name)) > maxEdits {
			continue
		}
		edits := distance(name, strings.ToLower(candidate))
		if (edits < least || edits == least && (best == "" || candidate < best)) && (edits < maxEdits || allowTwoEdits(candidate)) {
			best, least = candidate, edits
		}
	}
	return best
}

// distance counts two swapped letters as one edit, and is exact only up to maxEdits.
func distance(a, b string) int {
	// Counting the letters that b lacks is a quick way to rule out most of a plan's addresses.
	var spare [256]uint8
	for i := range len(b) {
		spare[b[i]]++
	}
	lacking := 0
	for i := 0; i < len(a) && lacking <= maxEdits; i++ {
		if spare[a[i]] > 0 {
			spare[a[i]]--
		} else {
			lacking++
		}
	}
	if lacking > maxEdits {
		return lacking
	}
	edits := levenshtein.Distance(a, b, levenshtein.NewParams().MaxCost(maxEdits+1))
	if edits == 2 && lacking == 0 && len(a) == len(b) {
		return 1
	}
	return edits
}
