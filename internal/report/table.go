package report

import (
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/terminal"
)

// table is a part of a report for people, which text and Markdown each lay out in their own way.
type table struct {
	title string
	// noun is what a row stands for.
	noun    string
	columns []string
	// labelled rows start with a word that explains them, so that text needs no headings.
	labelled bool
	rows     [][]cell
	// notes are sentences that follow the rows.
	notes []string
}

// cell may hold several lines, and text of any kind.
type cell struct {
	text       string
	color      terminal.Color
	alignRight bool
}

func (t *table) add(row ...cell) {
	t.rows = append(t.rows, row)
}

func (t *table) dropEmptyColumns() {
	for i := range slices.Backward(t.columns) {
		if slices.ContainsFunc(t.rows, func(row []cell) bool { return row[i].text != "" }) {
			continue
		}
		t.columns = slices.Delete(t.columns, i, i+1)
		for j, row := range t.rows {
			t.rows[j] = slices.Delete(row, i, i+1)
		}
	}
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
		if used > 0 && used+terminal.Width(name) > columns {
			text.WriteByte('\n')
			used = 0
		}
		text.WriteString(name)
		used += terminal.Width(name)
	}
	return cell{text: strings.ReplaceAll(text.String(), " \n", "\n")}
}
