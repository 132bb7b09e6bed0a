package report

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/reporttest"
)

func TestTheLastLineIsTheVerdict(t *testing.T) {
	t.Parallel()
	warning := result.Review{Findings: []result.Finding{{Status: result.Unknown, Severity: gate.Warning}}}
	failure := result.Review{Findings: []result.Finding{{Status: result.Fail, Severity: gate.Error}}}
	changed := []result.Root{{Name: "a", Status: result.Changed, Changes: result.Changes{Move: 1}}}
	strict := result.FailOn{Warning: true, Changes: true}
	var broken []result.Root
	for _, name := range []string{"a", "b", "c", "d"} {
		broken = append(broken, result.Root{Name: name, Status: result.Failed})
	}
	for want, r := range map[string]result.Result{
		"0 rules, 0 resources: no findings. Passed.":                                              {Command: "review"},
		"0 rules, 0 resources: 1 warning. Passed.":                                                {Command: "review", Review: warning},
		"0 rules, 0 resources: 1 warning. Do not apply this plan, because of --fail-on warning.":  {Command: "review", Review: warning, FailOn: strict},
		"2 plans, 0 rules, 0 resources: 1 failed. Do not apply these plans.":                      {Command: "review", Review: failure, FailOn: strict, Plans: []string{"a", "b"}},
		"1 root: 1 changed. Passed, with changes to apply.":                                       {Command: "plan", Roots: changed},
		"1 root: 1 changed. The run failed, because of --fail-on changes.":                        {Command: "plan", Roots: changed, FailOn: strict},
		"1 root: 1 unchanged. Passed, with nothing to apply.":                                     {Command: "plan", Roots: []result.Root{{Status: result.Unchanged}}},
		"1 root: 1 applied. Passed.":                                                              {Command: "apply", Roots: []result.Root{{Status: result.Applied}}},
		"1 root: 1 novel. The run failed.":                                                        {Command: "apply", Roots: []result.Root{{Status: "novel"}}},
		"4 roots: 4 failed (a, b, c and 1 more). The run failed.":                                 {Command: "deploy", Roots: broken},
		"1 root: 1 waiting. Passed so far. Once others are applied, 1 root needs another review.": {Command: "plan", Roots: []result.Root{{Status: result.Waiting}}},
		"0 roots. Findings: 1 failed. The run failed.":                                            {Command: "plan", Review: failure},
	} {
		if got := render(t, Text, &r); !strings.HasSuffix("\n"+got, "\n"+want+"\n") {
			t.Errorf("want the last line %q, got:\n%s", want, got)
		}
	}
}

func TestColorChangesNothingElse(t *testing.T) {
	t.Parallel()
	for _, r := range []*result.Result{reporttest.SampleReview(), reporttest.SampleRun()} {
		colored := renderText(r, Options{Colors: true})
		reporttest.WantAll(t, colored, "\x1b[1;31mFAIL\x1b[0m")
		if got, want := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(colored, ""), render(t, Text, r); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func TestOneLongMessageDoesNotPadTheOthers(t *testing.T) {
	t.Parallel()
	r := reporttest.LargeRun(1, 1000)
	before := len(render(t, Text, r))
	r.Findings[0].Message += strings.Repeat("x", 100_000)
	if growth := len(render(t, Text, r)) - before; growth > 100_000 {
		t.Errorf("the report grew by %d bytes", growth)
	}
}

func TestOneCauseIsToldOnce(t *testing.T) {
	t.Parallel()
	r := reporttest.LargeRun(1000, 1)
	for i := range r.Roots {
		r.Roots[i].Status, r.Roots[i].Message = result.Skipped, "A preflight did not pass."
	}
	got := render(t, Text, r)
	reporttest.WantAll(t, got, "SKIPPED  app/0, app/1, app/10 and 997 more  A preflight did not pass.\n")
	if n := strings.Count(got, "A preflight"); n != 1 {
		t.Errorf("the cause is told %d times", n)
	}
}

func TestAThousandRootsFitOnTwoScreens(t *testing.T) {
	t.Parallel()
	r := &result.Result{Command: "plan"}
	for i := range 250 {
		blocked := fmt.Sprint("data/", i)
		r.Roots = append(r.Roots,
			result.Root{Name: fmt.Sprint("dns/", i), Status: result.Unchanged, Seconds: result.Seconds{Plan: 1}},
			result.Root{Name: fmt.Sprint("app/", i), Status: result.Skipped, SkippedBecause: blocked, Message: "After " + blocked},
			result.Root{
				Name: blocked, Status: result.Blocked, Changes: result.Changes{Delete: 1},
				ChangedResources: []result.ResourceChange{reporttest.Change("aws_db_instance.main", "delete")},
			},
			result.Root{
				Name: fmt.Sprint("web/", i), Status: result.Changed, Changes: result.Changes{Update: 1},
				ChangedResources: []result.ResourceChange{reporttest.Change("aws_instance.web", "update")},
			})
		r.Findings = append(r.Findings, result.Finding{Rule: "keep", Status: result.Fail, Severity: gate.Error, Root: blocked, Message: "No."})
	}
	got := render(t, Text, r)
	reporttest.WantAll(t, got, "Changes in 500 of 1000 roots: 250 update, 250 delete.", "aws_db_instance.main", "dns/0, dns/1, dns/10 and 247 more")
	if strings.Count(got, "\n") > 60 {
		t.Errorf("the report is long:\n%s", got)
	}

	random := reporttest.Seeded()
	random.Shuffle(len(r.Roots), reflect.Swapper(r.Roots))
	random.Shuffle(len(r.Findings), reflect.Swapper(r.Findings))
	if diff := cmp.Diff(got, render(t, Text, r)); diff != "" {
		t.Errorf("the order of the roots shows:\n%s", diff)
	}
}

func TestEveryDeletionComesBeforeTheFindings(t *testing.T) {
	t.Parallel()
	r := reporttest.LargeRun(300, 1)
	for i := range r.Roots {
		r.Roots[i].ChangedResources = []result.ResourceChange{reporttest.Change(fmt.Sprint("a.gone", i), "delete"), reporttest.Change(fmt.Sprint("a.anew", i), "create", "delete")}
	}
	r.Roots[0].Status = result.Applied
	opening, _, _ := strings.Cut(render(t, Text, r), "The only error.")
	opening = words(opening) + " "
	reporttest.WantAll(t, opening, "DELETED app/0 a.gone0 ", "REPLACED app/0 a.anew0 ")
	for i := 1; i < 299; i++ {
		reporttest.WantAll(t, opening, fmt.Sprintf("DELETE app/%d a.gone%[1]d ", i), fmt.Sprintf("REPLACE app/%d a.anew%[1]d ", i))
	}
}

func TestOnlyRootsWithTheSameChangesShareAnEntry(t *testing.T) {
	t.Parallel()
	r := reporttest.LargeRun(4, 1)
	r.Roots[1].ChangedResources = []result.ResourceChange{reporttest.Change("aws_vpc.main", "create")}
	reporttest.WantAll(t, words(render(t, Text, r)), "app/0, app/2 changed 1 create app/1 changed 1 create")
}

func TestEveryFormatTellsWhatMatters(t *testing.T) {
	t.Parallel()
	r := reporttest.SampleRun()
	r.Roots[4].Lock = &result.Lock{ID: "4711-abcd", Holder: "runner-7", UnlockCommand: "terraform force-unlock 4711-abcd"}
	for _, format := range Formats() {
		reporttest.WantAll(t, strings.ToLower(render(t, Format(format), r)),
			"runner-7", "terraform force-unlock 4711-abcd", "drift", "aws_iam_role.reader", "tfassert.hcl", "was not read", "origin/main")
	}
}

func TestAReportSaysWhatItDidNotCover(t *testing.T) {
	t.Parallel()
	for want, r := range map[string]result.Result{
		"No rules file was read, so no rules applied but the built-in ones.\n": {},
		"\nNo rules applied but the built-in ones.\n":                          {Scope: result.Scope{RulesFiles: []string{"tfassert.hcl"}}, Roots: []result.Root{{Status: result.Unchanged}}},
		"No rules file was read.\n":                                            {Review: result.Review{Rules: []result.RuleMatches{{Rule: "from_a_flag"}}}},
		"No root is touched by the changes since main.\n":                      {Scope: result.Scope{ChangedSince: "main", Untouched: 3}},
		"since main leave 3 other roots untouched.\n":                          {Scope: result.Scope{ChangedSince: "main", Untouched: 3}, Shard: &result.Shard{Index: 2, Count: 2}},
	} {
		r.Command = "plan"
		reporttest.WantAll(t, render(t, Text, &r), want, "Passed, with nothing to apply.")
	}
}

func TestKnownFindingsTakeOneLine(t *testing.T) {
	t.Parallel()
	r := reporttest.LargeRun(1, 301)
	for i := range 300 {
		r.Findings[i].Known = true
	}
	for _, format := range []Format{Text, Markdown, JUnit} {
		got := render(t, format, r)
		reporttest.WantAll(t, got, "300 known findings are in the baseline.", "The only error.")
		if strings.Contains(got, "needs an owner") {
			t.Errorf("a known finding is listed in %s", format)
		}
	}
}

func TestABoundedListSaysWhatItLeftOut(t *testing.T) {
	t.Parallel()
	r := reporttest.LargeRun(100, 1)
	for i := range r.Roots[:99] {
		own := []result.ResourceChange{reporttest.Change(fmt.Sprint("aws_instance.web", i), "update")}
		r.Roots[i].ChangedResources, r.Roots[i].DriftedResources = own, own
	}
	r.Roots = append(r.Roots, result.Root{Name: "dns", Status: result.Unchanged})
	reporttest.WantAll(t, words(render(t, Text, r)), "names 79 more drifted resources.", "broken failed", "dns unchanged The JSON report has 50 more roots: ")
}

func TestAHeldLockNamesItsHolderAndTheWayOut(t *testing.T) {
	t.Parallel()
	lock := &result.Lock{ID: "4711", Holder: "ci@runner-7", Operation: "OperationTypeApply", Created: "2027-01-02 09:55:31.987481704 +0000 UTC"}
	r := &result.Result{Command: "plan", Roots: []result.Root{{Name: "dns", Status: result.Failed, Lock: lock}}}
	reporttest.WantAll(t, words(render(t, Text, r)), "locked by ci@runner-7 (apply) since 2027-01-02 09:55:31 +0000 UTC. The lock's ID is 4711. Wait for that run")
}

func TestAReportSaysNothingUntrueOfRulesThatNeverRan(t *testing.T) {
	t.Parallel()
	r := &result.Result{Command: "plan", Scope: result.Scope{RulesFiles: []string{"tfassert.hcl"}}, Roots: []result.Root{{Status: result.Failed}}}
	if got := render(t, Text, r); strings.Contains(got, "No rules") {
		t.Errorf("got:\n%s", got)
	}
}

func TestOnlyAVerboseReportHasTimingsMatchesAndFiles(t *testing.T) {
	t.Parallel()
	r := reporttest.SampleRun()
	r.Packs = []string{"builtin:aws"}
	for _, format := range []Format{Text, Markdown, Comment} {
		var verbose strings.Builder
		if err := Write(&verbose, r, Options{Format: format, Verbose: true}); err != nil {
			t.Fatal(err)
		}
		for _, part := range []string{"Slowest", "Matches", "Read the rules file", "builtin:aws"} {
			if strings.Contains(render(t, format, r), part) || !strings.Contains(verbose.String(), part) {
				t.Errorf("%s: want %q only with Verbose", format, part)
			}
		}
	}
}

func TestFindingsFitATerminalAndLoseNoWord(t *testing.T) {
	t.Parallel()
	random := reporttest.Seeded()
	for range reporttest.Rounds(50) {
		r := reporttest.LargeRun(2, 3)
		for i := range r.Findings {
			r.Findings[i].Message = strings.Repeat("module.network.", random.IntN(4)) + `a.b["x y"]` + strings.Repeat(" is ::error::wrong", random.IntN(30))
		}
		var narrow, wide strings.Builder
		writeFindings(&narrow, r, Options{Columns: 80})
		writeFindings(&wide, r, Options{})
		reporttest.WantAll(t, narrow.String(), `a.b["x y"]`)
		for line := range strings.Lines(narrow.String()) {
			// Disarming a command adds one column.
			if len(line) > 82 || strings.HasPrefix(strings.TrimSpace(line), "::") {
				t.Fatalf("got the line %q", line)
			}
		}
		if strings.Join(strings.Fields(narrow.String()), "") != strings.Join(strings.Fields(wide.String()), "") {
			t.Fatalf("got:\n%s\nwant the words of:\n%s", &narrow, &wide)
		}
	}
}

func TestDriftWithNothingPlannedTakesOneLine(t *testing.T) {
	t.Parallel()
	drifted := result.ResourceChange{Address: "a.b", Actions: []string{"update"}, Attributes: []string{"size", "tags"}}
	r := &result.Result{Command: "plan", Roots: []result.Root{{Name: "x", Status: result.Unchanged, DriftedResources: []result.ResourceChange{drifted}}}}
	got := render(t, Text, r)
	reporttest.WantAll(t, got, "DRIFT  x  a.b was changed outside Terraform: size, tags.\n")
	if strings.Count(strings.ToLower(got), "drift") != 1 {
		t.Errorf("got:\n%s", got)
	}
}
