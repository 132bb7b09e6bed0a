package report

import (
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// renderText starts with the verdict, for whoever opens the report, and ends with it, for a terminal.
func renderText(r *result.Result, colors palette) string {
	counts, conclusion := verdict(r)
	tone := green
	if !r.Passed() {
		tone = red
	}
	conclusion = colors.paint(tone, conclusion)

	var out strings.Builder
	out.WriteString(conclusion + "\n")
	writeSentences(&out, totals(r))
	writeSentences(&out, caveats(r))
	matches := matchTable(r)
	matches.notes = append(matches.notes, rulesFilesNote(r)...)
	for _, t := range []*table{deletionTable(r), findingTable(r), causeTable(r), driftTable(r), rootTable(r), timingTable(r), matches} {
		writeTable(&out, t, colors)
	}
	out.WriteString("\n" + counts + " " + conclusion + "\n")
	return out.String()
}

// summaryText is what a format that lists findings and roots would otherwise have no place for.
func summaryText(r *result.Result) string {
	var out strings.Builder
	counts, conclusion := verdict(r)
	writeSentences(&out, slices.Concat([]string{counts + " " + conclusion}, totals(r), caveats(r), rulesFilesNote(r), baselineNotes(r)))
	writeTable(&out, deletionTable(r), false)
	writeTable(&out, driftTable(r), false)
	return strings.TrimSpace(out.String())
}

func writeTable(out *strings.Builder, t *table, colors palette) {
	if len(t.rows)+len(t.notes) == 0 {
		return
	}
	t.dropEmptyColumns()
	grid := make([][]cell, 0, len(t.rows)+1)
	if !t.labelled && len(t.rows) > 0 {
		headings := make([]cell, len(t.columns))
		for i, name := range t.columns {
			headings[i] = cell{text: name, color: faint, alignRight: t.rows[0][i].alignRight}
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

func writeSentences(out *strings.Builder, sentences []string) {
	for _, sentence := range sentences {
		out.WriteString(logtext.OneLine(sentence) + "\n")
	}
}
