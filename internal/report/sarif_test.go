package report

import (
	"encoding/json"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/reporttest"
)

// officialSchema is the standard's own, which go-sarif holds in a constant. That library's Validate would judge what
// it encodes from its own types, and not what we wrote.
func officialSchema(t *testing.T) *gojsonschema.Schema {
	t.Helper()
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	if err != nil {
		t.Fatal(err)
	}
	code := reporttest.ReadFile(t, filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	text := code[strings.Index(code, "{") : strings.LastIndex(code, "}")+1]
	reporttest.WantAll(t, text, sarifSchema)
	schema, err := gojsonschema.NewSchema(gojsonschema.NewStringLoader(text))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestSARIFMatchesItsSchema(t *testing.T) {
	t.Parallel()
	schema := officialSchema(t)
	problems := func(document string) []gojsonschema.ResultError {
		outcome, err := schema.Validate(gojsonschema.NewStringLoader(document))
		if err != nil {
			t.Fatal(err)
		}
		return outcome.Errors()
	}
	results := []*result.Result{reporttest.SampleReview(), reporttest.SampleRun(), {Command: "plan"}, reporttest.LargeRun(3, 3)}
	random := reporttest.Seeded()
	for range reporttest.Rounds(50) {
		results = append(results, reporttest.AwkwardResult(random))
	}
	for _, r := range results {
		if document := render(t, SARIF, r); len(problems(document)) > 0 {
			t.Fatalf("%v in:\n%s", problems(document), document)
		}
	}
	if len(problems(strings.ReplaceAll(render(t, SARIF, reporttest.SampleRun()), `"level": "error"`, `"level": "fatal"`))) == 0 {
		t.Error("the schema accepts a level that does not exist")
	}
}

func parseSARIF(t *testing.T, r *result.Result) *sarif.Run {
	t.Helper()
	var log sarif.Report
	if err := json.Unmarshal([]byte(render(t, SARIF, r)), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestEverySARIFResultHasAFile(t *testing.T) {
	t.Parallel()
	for want, f := range map[string]result.Finding{
		"infra/my db/100%.tf": {ResourceFile: "my db/100%.tf", File: "tfassert.hcl"},
		"tfassert.hcl":        {File: "../tfassert.hcl"},
		"infra/data":          {Root: "data"},
		"infra/tfplan":        {Plan: "tfplan"},
		"infra":               {},
	} {
		r := reporttest.SampleRun()
		r.Findings = []result.Finding{f}
		uri, err := url.Parse(*parseSARIF(t, r).Results[0].Locations[0].PhysicalLocation.ArtifactLocation.URI)
		if err != nil || uri.Path != want {
			t.Errorf("got %v, %v, want %s", uri, err, want)
		}
	}
}

func TestSARIFShowsAnErrorExactlyWhenTheResultFails(t *testing.T) {
	t.Parallel()
	random := reporttest.Seeded()
	for range reporttest.Rounds(300) {
		r := reporttest.AwkwardResult(random)
		r.FailOn.Changes = false
		for i := range r.Roots {
			if r.Roots[i].Status == result.Blocked {
				r.Roots[i].Status = result.Changed // A real one has a finding as well.
			}
		}
		run := parseSARIF(t, r)
		passed := *run.Invocations[0].ExecutionSuccessful
		for _, found := range run.Results {
			passed = passed && found.Level != "error"
		}
		if passed != r.Passed() {
			t.Fatalf("passed is %v:\n%s", r.Passed(), render(t, SARIF, r))
		}
	}
}

func TestSARIFMessagesHoldNoLinkOrPlaceholder(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{`a.b["c"] is {0}`: `a.b["c"] is {{0}}`, `\[a](b)`: `\\\[a\](b)`} {
		if got := sarifText(text).Text; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSARIFIsWhatGitHubTakes(t *testing.T) {
	t.Parallel()
	r := reporttest.LargeRun(1, maxResults+10)
	r.Findings[0].Known, r.Findings[1].Status = true, result.Waived
	run := parseSARIF(t, r)
	if len(run.Results) != maxResults || run.Results[0].Level != "error" {
		t.Errorf("got %d results, the first of level %s", len(run.Results), run.Results[0].Level)
	}
	reporttest.WantAll(t, render(t, SARIF, r), "Left out for lack of room: 8 findings.")
	if run.Results[0].PartialFingerprints["primaryLocationLineHash"] == run.Results[1].PartialFingerprints["primaryLocationLineHash"] {
		t.Error("two findings would share an alert")
	}
	for _, rule := range run.Tool.Driver.Rules {
		if *rule.Help.Text == "" || *rule.FullDescription.Text == "" {
			t.Errorf("the rule %s lacks a text", *rule.ID)
		}
	}
}
