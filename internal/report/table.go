package report

import (
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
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
	color      color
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

// appendLines adds the lines that a row takes in a terminal. The row itself becomes the first.
func appendLines(grid [][]cell, row []cell) [][]cell {
	first := len(grid)
	grid = append(grid, row)
	for i, c := range row {
		n := first
		for line := range strings.SplitSeq(strings.TrimSpace(logtext.Harmless(c.text)), "\n") {
			if n == len(grid) {
				grid = append(grid, make([]cell, len(row)))
			}
			c.text = line
			grid[n][i] = c
			n++
		}
	}
	return grid
}
