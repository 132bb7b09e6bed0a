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

// nameCell lists roots or plans, on lines short enough for a column.
func nameCell(names []string) cell {
	const columns = 40
	if len(names) == 1 {
		return cell{text: logtext.OneLine(names[0])}
	}
	var text strings.Builder
	used := 0
	for name := range strings.SplitAfterSeq(listUpTo(maxListed, names), ", ") {
		if used > 0 && used+widthOf(name) > columns {
			text.WriteByte('\n')
			used = 0
		}
		text.WriteString(name)
		used += widthOf(name)
	}
	return cell{text: strings.ReplaceAll(text.String(), " \n", "\n")}
}
