package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
)

// maxListed bounds the lists that would make the report of a thousand roots long. JSON has no bounds.
const maxListed = 20

// tally lists the counts that are not zero.
type tally []string

func (t *tally) add(n int, what string) {
	if n != 0 {
		*t = append(*t, strconv.Itoa(n)+" "+what)
	}
}

func (t *tally) String() string {
	return strings.Join(*t, ", ")
}

// agree picks the words that go with a number.
func agree(n int, one, several string) string {
	if n == 1 {
		return one
	}
	return several
}

func plural(n int, noun string) string {
	return agree(n, noun, noun+"s")
}

func count(n int, noun string) string {
	return strconv.Itoa(n) + " " + plural(n, noun)
}

// firstFew names a few, and counts the rest.
func firstFew(names []string) string {
	const few = 3
	return listUpTo(few, names)
}

func listUpTo(limit int, names []string) string {
	list := logtext.OneLine(strings.Join(names[:min(len(names), limit)], ", "))
	if len(names) > limit {
		list += fmt.Sprintf(" and %d more", len(names)-limit)
	}
	return list
}
