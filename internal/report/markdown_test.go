package report

import (
	"fmt"
	"html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/reporttest"
)

var (
	htmlTag     = regexp.MustCompile(`<[^>]*>`)
	tableCell   = regexp.MustCompile(`(?s)<td>(.*?)</td>`)
	codeElement = regexp.MustCompile(`(?s)<code[^>]*>(.*?)</code>`)
)

// toHTML lets raw HTML through, so that any that we failed to escape shows as a tag.
func toHTML(t *testing.T, markdown string) string {
	t.Helper()
	var out strings.Builder
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	if err := parser.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func words(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

func TestMarkdownCellsStayText(t *testing.T) {
	t.Parallel()
	random := reporttest.Seeded()
	for range reporttest.Rounds(5000) {
		text := reporttest.AwkwardText(random)
		page := toHTML(t, "| a | b |\n|---|---|\n"+tableRow(text, "end"))
		cells := tableCell.FindAllStringSubmatch(page, -1)
		if len(cells) != 2 || cells[1][1] != "end" {
			t.Fatalf("%q broke the table:\n%s", text, page)
		}
		shown := strings.NewReplacer("<code>", "", "</code>", "", "<br>", " ").Replace(cells[0][1])
		if htmlTag.MatchString(shown) || words(html.UnescapeString(shown)) != words(logtext.Harmless(text)) {
			t.Fatalf("%q shows as %q", text, cells[0][1])
		}
		if prose := html.UnescapeString(codeElement.ReplaceAllString(cells[0][1], "")); strings.ContainsAny(prose, "@#$") {
			t.Fatalf("%q could become a mention, a reference or a formula: %q", text, cells[0][1])
		}
	}
}

func TestMarkdownBlocksStayText(t *testing.T) {
	t.Parallel()
	random := reporttest.Seeded()
	for range reporttest.Rounds(5000) {
		text := reporttest.AwkwardText(random)
		page := toHTML(t, markdownBlock("text", text)+"end")
		code := codeElement.FindStringSubmatch(page)
		if len(htmlTag.FindAllString(page, -1)) != 6 || !strings.HasSuffix(page, "<p>end</p>\n") ||
			words(html.UnescapeString(code[1])) != words(logtext.Harmless(text)) {
			t.Fatalf("%q shows as %q", text, page)
		}
	}
}

func TestNoTextChangesTheShapeOfAMarkdownReport(t *testing.T) {
	t.Parallel()
	shape := func(r *result.Result) []string {
		return slices.DeleteFunc(htmlTag.FindAllString(toHTML(t, render(t, Markdown, r)), -1), func(tag string) bool {
			return tag == "<code>" || tag == "</code>" || tag == "<br>"
		})
	}
	random := reporttest.Seeded()
	for range reporttest.Rounds(500) {
		// The same choices with plain words in place of the text give the shape to expect.
		seed := random.Uint64()
		plain := reporttest.ResultWith(rand.New(rand.NewPCG(seed, 0)), func() string { return fmt.Sprint("word", random.Uint64()) })
		awkward := reporttest.ResultWith(rand.New(rand.NewPCG(seed, 0)), func() string { return reporttest.AwkwardText(random) + fmt.Sprint(" ", random.Uint64()) })
		if !slices.Equal(shape(awkward), shape(plain)) {
			t.Fatalf("got %v\nwant %v\nfrom:\n%s", shape(awkward), shape(plain), render(t, Markdown, awkward))
		}
	}
}

func TestALimitedMarkdownReportKeepsFailuresAndTheVerdict(t *testing.T) {
	t.Parallel()
	r := reporttest.LargeRun(1000, 20_000)
	for _, limit := range []int{5000, 65_000, 1 << 20} {
		got := MarkdownWithin(r, limit)
		if len(got) > limit || len(got) < limit/2 {
			t.Errorf("got %d bytes for a limit of %d", len(got), limit)
		}
		reporttest.WantAll(t, got, "The backend refused.", "The only error.", "Left out for lack of room", "**The run failed.**\n")
		if strings.Count(got, "<details>") != strings.Count(got, "</details>") {
			t.Error("a plan was cut in two")
		}
	}
}

func TestACommentAlwaysFits(t *testing.T) {
	t.Parallel()
	random := reporttest.Seeded()
	for range reporttest.Rounds(40) {
		r := reporttest.LargeRun(2+random.IntN(200), 1+random.IntN(2000))
		for i := range random.IntN(3000) {
			r.Roots[0].ChangedResources = append(r.Roots[0].ChangedResources, reporttest.Change(fmt.Sprint("aws_instance.é", i), "delete"))
		}
		r.Roots[0].PlanText = strings.Repeat(reporttest.AwkwardText(random), random.IntN(30_000))
		r.Notes = slices.Repeat([]string{reporttest.AwkwardText(random)}, random.IntN(5000))
		got := render(t, Comment, r)
		if len(got) > maxCommentBytes || !strings.HasPrefix(got, commentMarker) || !utf8.ValidString(got) {
			t.Fatalf("got %d bytes:\n%.200s", len(got), got)
		}
		reporttest.WantAll(t, got, "The backend refused.", "The only error.", "**The run failed.**\n")
	}
}

func TestACommentShowsTheStartOfALongPlanAndThePlanThatDiffers(t *testing.T) {
	t.Parallel()
	r := reporttest.LargeRun(2, 1)
	r.Roots[0].PlanText = strings.Repeat("  + attribute = 1\n", 10_000)
	reporttest.WantAll(t, render(t, Comment, r), strings.Repeat("+   attribute = 1\n", 3000)+"```\n\n_The plan is cut short here.")

	r = reporttest.LargeRun(1000, 1)
	r.Roots[998].ChangedResources, r.Roots[998].PlanText = []result.ResourceChange{reporttest.Change("aws_vpc.main", "create")}, "The odd one."
	reporttest.WantAll(t, render(t, Comment, r), "The odd one.")
}

func TestNoLineOfACommentIsAQuickAction(t *testing.T) {
	t.Parallel()
	random := reporttest.Seeded()
	for range reporttest.Rounds(300) {
		if got := render(t, Comment, reporttest.AwkwardResult(random)); strings.Contains(got, "\n/") {
			t.Fatal(got)
		}
	}
}

func TestAPlanIsColouredButItsTextsKeepTheirDashes(t *testing.T) {
	t.Parallel()
	plan := `-/+ resource "a" "b" {
      ~ yaml = <<-EOT
            - kept
          - - old
          + - new
        EOT
      - gone = 1 -> null
    }
`
	want := `-/+ resource "a" "b" {
!       yaml = <<-EOT
            - kept
-           - old
+           - new
        EOT
-       gone = 1 -> null
    }
`
	reporttest.WantAll(t, cutBlock(plan, noLimit), "```diff\n"+want+"```\n")
}
