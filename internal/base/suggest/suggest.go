// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"iter"
	"strings"
)

const maxEdits = 2

// Closest returns the candidate that is fewest edits from a wrong name, in any letter case, or "" if none is close.
// Of two as close, it returns the first in alphabetical order. A "*" in the name stands for any text.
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
	return closest(name, candidates, func(candidate string) bool {
		return len(name) >= long && len(candidate) != len(name) && !strings.Contains(name, "*")
	})
}

func closest(name string, candidates iter.Seq[string], allowTwoEdits func(candidate string) bool) string {
	// With fewer letters than this, a pattern is close to almost anything.
	const shortestPattern = 4
	wildcards := strings.Count(name, "*")
	if wildcards > 0 && len(name)-wildcards < shortestPattern {
		return ""
	}
	name = strings.ToLower(name)
	best, least := "", maxEdits
	for candidate := range candidates {
		if wildcards == 0 && len(candidate) > len(name)+maxEdits {
			continue
		}
		edits := distance(name, strings.ToLower(candidate))
		isBetter := edits < least || edits == least && (best == "" || candidate < best)
		if isBetter && (edits < maxEdits || allowTwoEdits(candidate)) {
			best, least = candidate, edits
		}
	}
	return best
}

// distance counts the letters that must be added, dropped, changed or swapped for a pattern to match a text.
// It is exact only up to maxEdits.
func distance(pattern, text string) int {
	if lacking := countLacking(pattern, text); lacking > maxEdits {
		return lacking
	}
	// Each row holds the distance from a start of the pattern to each start of the text.
	width := len(text) + 1
	rows := make([]int, 3*width)
	older, previous, row := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range row {
		row[j] = j
	}
	for i := range len(pattern) {
		older, previous, row = previous, row, older
		cost := 1
		if pattern[i] == '*' {
			cost = 0
		}
		row[0] = previous[0] + cost
		for j := range len(text) {
			row[j+1] = min(previous[j], previous[j+1], row[j]) + cost
			if pattern[i] == text[j] {
				row[j+1] = min(row[j+1], previous[j])
			} else if i > 0 && j > 0 && pattern[i-1:i+1] == string([]byte{text[j], text[j-1]}) {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(text)]
}

// countLacking counts the letters of a pattern that a text lacks, which quickly rules out most of a plan's addresses.
// Without it, thirty addresses that match nothing make the review of a large plan ten times as slow.
func countLacking(pattern, text string) (lacking int) {
	var spare [256]uint16
	for i := range len(text) {
		spare[text[i]]++
	}
	for i := range len(pattern) {
		if spare[pattern[i]] > 0 {
			spare[pattern[i]]--
		} else if pattern[i] != '*' {
			lacking++
		}
	}
	return lacking
}
