package report

import (
	"fmt"
	"html"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

const (
	noLimit = math.MaxInt
	// maxCommentBytes is below GitHub's 65,536 characters, the least that a code host allows.
	// It leaves room for a link.
	maxCommentBytes = 65_000
	// commentMarker lets a pipeline find the comment that it posted before.
	commentMarker = "<!-- tfassert -->\n"
)

// MarkdownWithin returns the Markdown report in at most limit bytes. It leaves out what does not fit, and says so.
// The verdict and the totals always stay.
func MarkdownWithin(r *result.Result, limit int) string {
	return renderMarkdown(r, limit, false)
}

func renderMarkdown(r *result.Result, limit int, verbose bool) string {
	state := "passed"
	if !r.Passed() {
		state = "failed"
	}
	counts, conclusion := verdict(r)
	last := fmt.Sprintf("\n%s **%s**\n", markdownInline(counts), conclusion)
	first := fmt.Sprintf("## tfassert %s: %s\n", markdownInline(r.Command), state) +
		last + strings.Join(paragraphs(totals(r)).items, "")

	notes := paragraphs(caveats(r))
	deletions := tableSection(deletionTable(r))
	findings := tableSection(findingTable(r))
	messages := causeSection(r)
	drift := tableSection(driftTable(r))
	roots := tableSection(rootTable(r))
	timings, matches := &section{}, &section{}
	if verbose {
		timings = tableSection(timingTable(r)).folded("Timings")
		matches = tableSection(matchTable(r)).folded("Matches of each rule")
	}

	// The plans take what the others leave, which is at least enough to say that they are left out.
	const leastForPlans = 2 * noteSize
	room := limit - len(first) - len(last) - leastForPlans
	room = fit(room, notes, deletions, messages, findings, drift, roots, timings, matches) + leastForPlans
	plans := planSection(r, room)
	fit(room, plans)

	parts := []string{first}
	for _, s := range []*section{notes, deletions, findings, messages, drift, roots, plans, timings, matches} {
		parts = append(parts, s.parts()...)
	}
	return strings.Join(append(parts, last), "")
}

func paragraphs(sentences []string) *section {
	s := &section{noun: "note"}
	for _, sentence := range sentences {
		s.items = append(s.items, paragraph(sentence))
	}
	return s
}

func tableSection(t *table) *section {
	t.dropEmptyColumns()
	s := &section{title: "\n### " + t.title + "\n", noun: t.noun}
	if len(t.rows) > 0 {
		s.head = "\n" + tableRow(t.columns...) + strings.Repeat("|---", len(t.columns)) + "|\n"
	}
	for _, row := range t.rows {
		texts := make([]string, len(row))
		for i, c := range row {
			texts[i] = c.text
		}
		s.items = append(s.items, tableRow(texts...))
	}
	for _, note := range t.notes {
		s.items = append(s.items, paragraph(note))
	}
	return s
}

func tableRow(cells ...string) string {
	var row strings.Builder
	for _, text := range cells {
		row.WriteString("| ")
		row.WriteString(markdownInline(text))
		row.WriteByte(' ')
	}
	row.WriteString("|\n")
	return row.String()
}

func causeSection(r *result.Result) *section {
	s := &section{title: "\n### Roots that need attention\n", noun: "message"}
	for _, c := range causes(r) {
		s.items = append(s.items, "\n#### "+markdownInline(c.title())+"\n\n"+markdownBlock("text", c.message))
	}
	return s
}

// planSection cuts long plans if they would not all fit in room, so that the start of each is shown.
func planSection(r *result.Result, room int) *section {
	const shortestPlan, markup, mostUnfolded = 2000, 400, 10
	plans := distinctPlans(r)
	s := &section{title: "\n### Plans\n", noun: "plan"}
	render := func(limit int) {
		s.items = nil
		for _, plan := range plans {
			root := plan.first
			root.Name = firstFew(plan.names)
			summary := "<code>" + html.EscapeString(headline(root)) + "</code>"
			s.items = append(s.items, detailsStart(summary)+"\n"+cutBlock(root.PlanText, limit)+detailsEnd)
		}
	}
	render(noLimit)
	if s.size() > room && len(plans) > 0 {
		render(max(shortestPlan, room/len(plans)-markup))
	}
	if len(plans) > mostUnfolded {
		return s.folded(count(len(plans), "plan"))
	}
	return s
}

// distinctPlans groups the roots whose plans read the same. One plan of each entry in the table of roots
// comes first, so that many that are alike cannot crowd out one that differs.
func distinctPlans(r *result.Result) []*group[result.Root] {
	var plans groups[[2]string, result.Root]
	for _, root := range worstRootsFirst(r) {
		if root.PlanText != "" {
			plans.add([2]string{entryKey(root), root.PlanText}, root, root.Name)
		}
	}
	var firsts, others []*group[result.Root]
	seen := map[string]bool{}
	for _, plan := range plans.list {
		if key := entryKey(plan.first); seen[key] {
			others = append(others, plan)
		} else {
			seen[key] = true
			firsts = append(firsts, plan)
		}
	}
	return slices.Concat(firsts, others)
}

// cutBlock is a plan as a [markdownBlock] of about limit bytes at most.
func cutBlock(text string, limit int) string {
	const fence = "```\n"
	block := markdownBlock("diff", asDiff(text))
	if len(block) <= limit {
		return block
	}
	wholeLines := block[:strings.LastIndexByte(block[:limit], '\n')+1]
	return wholeLines + fence + "\n_The plan is cut short here. The log has all of it._\n"
}

var (
	planSign     = regexp.MustCompile(`^( *)([-+~]|-/\+|\+/-) `)
	heredocStart = regexp.MustCompile(`^ *(?:[-+~] )?\S.*<<-?EOT\b`)
)

// asDiff moves the sign of each changed line to its start, which is where Markdown looks for it.
func asDiff(plan string) string {
	var out strings.Builder
	// In a heredoc, a sign is Terraform's only in this column. Further in, it is part of the text.
	heredocColumn := -1
	for line := range strings.Lines(plan) {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		sign := planSign.FindStringSubmatch(line)
		isSigned := sign != nil && (heredocColumn < 0 || indent == heredocColumn)
		if heredocColumn < 0 && heredocStart.MatchString(line) {
			if heredocColumn = indent + 2; sign != nil {
				heredocColumn += 2
			}
		} else if indent < heredocColumn && strings.HasPrefix(line[indent:], "EOT") {
			heredocColumn = -1
		}
		if isSigned {
			line = strings.Replace(sign[2], "~", "!", 1) + sign[1] + line[len(sign[0])-1:]
		}
		out.WriteString(line)
	}
	return out.String()
}
