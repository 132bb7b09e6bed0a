package report

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/reporttest"
)

type parsedJUnit struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Cases    []struct {
		Class   string `xml:"classname,attr"`
		Name    string `xml:"name,attr"`
		Failure *struct {
			Message string `xml:"message,attr"`
			Text    string `xml:",chardata"`
		} `xml:"failure"`
	} `xml:"testsuite>testcase"`
}

func parseJUnit(t *testing.T, r *result.Result) parsedJUnit {
	t.Helper()
	var parsed parsedJUnit
	if err := xml.Unmarshal([]byte(render(t, JUnit, r)), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestJUnitKeepsEveryValueThatXMLCanHold(t *testing.T) {
	t.Parallel()
	random := reporttest.Seeded()
	representable := strings.NewReplacer("\x00", "\uFFFD", "\v", "\uFFFD", "\x1b", "\uFFFD").Replace
	for range reporttest.Rounds(2000) {
		f := result.Finding{
			Status: result.Fail, Severity: gate.Error,
			Rule: reporttest.AwkwardText(random), Address: reporttest.AwkwardText(random), Message: reporttest.AwkwardText(random),
		}
		got := parseJUnit(t, &result.Result{Command: "review", Review: result.Review{Findings: []result.Finding{f}}}).Cases[0]
		if got.Class != representable(f.Rule) || got.Name != representable(f.Address) ||
			got.Failure.Message != representable(f.Message) || got.Failure.Text != representable(f.Message) {
			t.Fatalf("%#v came back as %q, %q, %q", f, got.Class, got.Name, *got.Failure)
		}
	}
}

func TestJUnitFailsExactlyWhenTheResultDoes(t *testing.T) {
	t.Parallel()
	random := reporttest.Seeded()
	for range reporttest.Rounds(500) {
		r := reporttest.AwkwardResult(random)
		parsed, failures := parseJUnit(t, r), 0
		for _, c := range parsed.Cases {
			if c.Failure != nil {
				failures++
			}
		}
		// A failure has a cause as well as the verdict.
		if r.Passed() && failures > 0 || !r.Passed() && failures < 2 || parsed.Failures != failures || parsed.Tests != len(parsed.Cases) {
			t.Fatalf("passed is %v:\n%s", r.Passed(), render(t, JUnit, r))
		}
	}
}

func TestJUnitNamesDiffer(t *testing.T) {
	t.Parallel()
	r := reporttest.SampleReview()
	r.Findings = append(r.Findings, r.Findings[3])
	reporttest.WantAll(t, render(t, JUnit, r), `name="aws_db_instance.main"`, `name="aws_db_instance.main (2)"`)
}
