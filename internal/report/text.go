package report

import (
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/terminal"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// renderText starts with the verdict, for whoever opens the report, and ends with it, for a terminal.
func renderText(r *result.Result, options Options) string {
	counts, conclusion := verdict(r)
	tone := terminal.Green
	if !r.Passed() {
		tone = terminal.Red
	}
	conclusion = options.Colors.Paint(tone, conclusion)

	var out strings.Builder
	out.WriteString(conclusion + "\n")
	writeSentences(&out, totals(r))
	writeSentences(&out, caveats(r))
	writeTable(&out, deletionTable(r), options.Colors)
	writeFindings(&out, r, options)
	tables := []*table{causeTable(r), driftTable(r), rootTable(r)}
	if options.Verbose {
		tables = append(tables, timingTable(r), matchTable(r))
	}
	for _, t := range tables {
		writeTable(&out, t, options.Colors)
	}
	out.WriteString("\n" + counts + " " + conclusion + "\n")
	return out.String()
}

// summaryText holds the verdict, the totals and the notes, for JUnit and SARIF, which list only findings and roots.
func summaryText(r *result.Result) string {
	var out strings.Builder
	counts, conclusion := verdict(r)
	writeSentences(&out, []string{counts + " " + conclusion})
	writeSentences(&out, slices.Concat(totals(r), caveats(r), rulesFilesNote(r), baselineNotes(r)))
	writeTable(&out, deletionTable(r), false)
	writeTable(&out, driftTable(r), false)
	return strings.TrimSpace(out.String())
}

func writeTable(out *strings.Builder, t *table, colors terminal.Palette) {
	if len(t.rows)+len(t.notes) == 0 {
		return
	}
	t.dropEmptyColumns()
	grid := make([][]cell, 0, len(t.rows)+1)
	if !t.labelled && len(t.rows) > 0 {
		headings := make([]cell, len(t.columns))
		for i, name := range t.columns {
			headings[i] = cell{text: name, color: terminal.Faint, alignRight: t.rows[0][i].alignRight}
		}
		grid = append(grid, headings)
	}
	for _, row := range t.rows {
		grid = appendLines(grid, row)
	}
	out.WriteByte('\n')
	writeGrid(out, grid, colors)
	writeSentences(out, t.notes)
}

// writeFindings starts each with one line of columns, and indents the rest, since a message can be of any length.
func writeFindings(out *strings.Builder, r *result.Result, options Options) {
	const indent, widestColumn = "    ", 30
	t := findingTable(r)
	if len(t.rows)+len(t.notes) > 0 {
		out.WriteByte('\n')
	}
	var widths [3]int
	for _, row := range t.rows {
		for i := range widths {
			if width := terminal.Width(row[i].text); width <= widestColumn {
				widths[i] = max(widths[i], width)
			}
		}
	}
	for _, row := range t.rows {
		var text strings.Builder
		for i, width := range widths {
			if name := logtext.OneLine(row[i].text); name != "" || width > 0 {
				text.WriteString(name + strings.Repeat(" ", max(0, width-terminal.Width(name))+2))
			}
		}
		text.WriteString(row[3].text + "\n" + describePlaces(row[4].text, row[5].text))
		var lines []string
		for line := range strings.Lines(strings.TrimSpace(logtext.Harmless(text.String()))) {
			if line = strings.TrimSpace(line); lines != nil {
				line = indent + line
			}
			lines = append(lines, terminal.Wrap(line, options.Columns, indent)...)
		}
		label := row[0]
		// A break may have put a logging command at the start of a line.
		rest := strings.TrimPrefix(logtext.Harmless(strings.Join(lines, "\n")), label.text)
		out.WriteString(options.Colors.Paint(label.color, label.text) + rest + "\n")
	}
	writeSentences(out, t.notes)
}

func describePlaces(resource, rule string) string {
	switch {
	case resource != "" && rule != "":
		return "At " + resource + ", by the rule at " + rule
	case rule != "":
		return "By the rule at " + rule
	case resource != "":
		return "At " + resource
	}
	return ""
}

func writeSentences(out *strings.Builder, sentences []string) {
	for _, sentence := range sentences {
		out.WriteString(logtext.OneLine(sentence) + "\n")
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

// maxColumnWidth keeps one long cell from padding every row.
const maxColumnWidth = 80

// writeGrid aligns rows of equal length, whose cells hold one harmless line each.
// Unlike text/tabwriter it allows for colour, and bounds the padding.
func writeGrid(out *strings.Builder, rows [][]cell, colors terminal.Palette) {
	if len(rows) == 0 {
		return
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, c := range row {
			if width := terminal.Width(c.text); width <= maxColumnWidth {
				widths[i] = max(widths[i], width)
			}
		}
	}
	for _, row := range rows {
		spaces := 0
		for i, c := range row {
			padding := max(0, widths[i]-terminal.Width(c.text))
			if c.alignRight {
				spaces += padding
				padding = 0
			}
			if c.text != "" {
				out.WriteString(strings.Repeat(" ", spaces))
				out.WriteString(colors.Paint(c.color, c.text))
				spaces = 0
			}
			spaces += padding + 2
		}
		out.WriteByte('\n')
	}
}
