package logtext

import (
	"fmt"
	"strings"
)

// List names the first few and counts the rest, as in "a, b and c" or "a, b or 3 more".
func List[T ~string](names []T, conjunction string, most int) string {
	var texts []string
	for _, name := range names[:min(len(names), most)] {
		texts = append(texts, string(name))
	}
	if len(names) > most {
		texts = append(texts, fmt.Sprintf("%d more", len(names)-most))
	}
	if last := len(texts) - 1; last > 0 {
		return strings.Join(texts[:last], ", ") + " " + conjunction + " " + texts[last]
	}
	return strings.Join(texts, "")
}
