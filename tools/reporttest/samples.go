package reporttest

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// SampleReview has a finding of each kind.
func SampleReview() *result.Result {
	finding := func(rule string, status result.FindingStatus, address, message string, line int) result.Finding {
		return result.Finding{
			Rule: rule, Status: status, Severity: gate.Error, Address: address, Message: address + message,
			Plan: "plan.json", File: "tfassert.hcl", Line: line,
		}
	}
	waived := finding("keep_databases", result.Waived, "aws_db_instance.scratch", " would be deleted.", 7)
	waived.Reason = "Rebuilt every night."
	unknown := finding("owned", result.Unknown, `aws_instance.web["a"]`, ": tags.owner is known only after apply.", 12)
	unknown.Description = "Someone must answer for each bill."
	unknown.Values = []result.Value{{Expression: "self.tags.owner", Value: "known only after apply"}}
	unknown.ResourceFile, unknown.ResourceLine = "web.tf", 30
	old := finding("owned", result.Fail, "aws_instance.old", " needs an owner.", 12)
	old.Known = true
	return &result.Result{Command: "review", Plans: []string{"plan.json"}, PlanChanges: []result.PlanChanges{{
		Plan: "plan.json", Changes: result.Changes{Create: 2, Delete: 2},
		ChangedResources: []result.ResourceChange{
			Change("aws_db_instance.main", "delete", "create"), Change("aws_db_instance.scratch", "delete"), Change(`aws_instance.web["a"]`, "create"),
		},
	}}, Scope: result.Scope{RulesFiles: []string{"tfassert.hcl"}}, Review: result.Review{
		Fixed:     []result.FixedFinding{{Rule: "owned", Address: "aws_instance.mended", Status: result.Fail}},
		Resources: 42,
		Rules: []result.RuleMatches{
			{Rule: "audit_trail", Kind: "require", Matches: 1},
			{Rule: "keep_databases", Kind: "forbid", Matches: 2},
			{Rule: "owned", Kind: "assert", Matches: 12},
			{Rule: "no_open_ports", Kind: "forbid"},
		},
		Findings: []result.Finding{
			waived,
			{Rule: "check_block", Status: result.Fail, Severity: gate.Warning, Message: "check.health failed.\nThe site is down.", Plan: "plan.json"},
			unknown,
			finding("keep_databases", result.Fail, "aws_db_instance.main", " would be replaced, which deletes it.", 7),
			old,
		},
	}}
}

// Change returns what a plan does to one resource.
func Change(address string, actions ...string) result.ResourceChange {
	return result.ResourceChange{Address: address, Actions: actions}
}

// SampleRun is one shard of a plan run, with roots that passed and roots that did not.
func SampleRun() *result.Result {
	return &result.Result{
		Command: "plan",
		Shard:   &result.Shard{Index: 1, Count: 2},
		Scope: result.Scope{
			WorkingDir: "infra", RulesFiles: []string{"tfassert.hcl"}, Notes: []string{"data/Tfassert.hcl was not read."},
			ChangedSince: "origin/main", Untouched: 12,
		},
		Roots: []result.Root{
			{Name: "dns", Path: "dns", Status: result.Unchanged, Seconds: result.Seconds{Plan: 0.4}, MayChangeAfter: []string{"network"}},
			{
				Name: "network", Path: "network", Status: result.Changed, Changes: result.Changes{Create: 2, Outputs: 1},
				Seconds:  result.Seconds{Init: 1, Plan: 12.3, Review: 0.2},
				PlanText: "  # aws_vpc.main will be created\n  + resource \"aws_vpc\" \"main\" {}\n",
			},
			{
				Name: "data", Path: "data", Status: result.Blocked, Changes: result.Changes{Update: 3, Delete: 1},
				Seconds: result.Seconds{Plan: 3, Review: 0.1}, PlanText: "  # aws_db_instance.main will be destroyed\n",
				ChangedResources: []result.ResourceChange{
					Change("aws_db_instance.main", "delete"), Change("aws_s3_bucket.a", "update"), Change("aws_s3_bucket.b", "update"), Change("aws_s3_bucket.c", "update"),
				},
				DriftedResources: []result.ResourceChange{Change("aws_iam_role.reader", "update"), Change("aws_s3_bucket.a", "update")},
			},
			{Name: "app", Path: "app", Status: result.Skipped, SkippedBecause: "data", Message: "It comes after a root that was skipped."},
			{Name: "mail", Path: "mail", Status: result.Failed, Seconds: result.Seconds{Plan: 0.9}, Message: "Error: Invalid reference\n\n  on main.tf line 3"},
		},
		Review: result.Review{
			Resources: 9,
			Rules:     []result.RuleMatches{{Rule: "keep_databases", Kind: "forbid", Matches: 1}},
			Findings: []result.Finding{{
				Rule: "keep_databases", Status: result.Fail, Severity: gate.Error, Address: "aws_db_instance.main",
				Message: "aws_db_instance.main would be deleted.", Root: "data", File: "tfassert.hcl", Line: 7,
				ResourceFile: "data/main.tf", ResourceLine: 21,
			}},
		},
	}
}

// LargeRun has roots with long plans. The last root failed, and the first finding is the only error.
func LargeRun(roots, findings int) *result.Result {
	r := &result.Result{Command: "plan"}
	plan := strings.Repeat("      + attribute = \"value\"\n", 100)
	for i := range roots - 1 {
		r.Roots = append(r.Roots, result.Root{
			Name: fmt.Sprint("app/", i), Status: result.Changed, Changes: result.Changes{Create: 1},
			Seconds: result.Seconds{Plan: float64(i % 97)}, PlanText: fmt.Sprintln(i) + plan,
			ChangedResources: []result.ResourceChange{Change("aws_instance.web", "create")},
		})
	}
	r.Roots = append(r.Roots, result.Root{Name: "broken", Status: result.Failed, Message: "The backend refused."})
	for i := range findings - 1 {
		address := fmt.Sprintf(`module.m["%d"].aws_instance.web`, i)
		r.Findings = append(r.Findings, result.Finding{
			Rule: "owned", Status: result.Fail, Severity: gate.Warning, Address: address,
			Message: address + " needs an owner.", Root: "app/0", File: "tfassert.hcl", Line: 3,
		})
	}
	r.Findings = append(r.Findings, result.Finding{Rule: "last", Status: result.Fail, Severity: gate.Error, Message: "The only error."})
	return r
}

// AwkwardText joins pieces that mean something to a CI agent, a terminal, Markdown or XML.
func AwkwardText(random *rand.Rand) string {
	pieces := []string{
		"#", "##", "[", "]", "vso", "VsO", "##vso[task.complete]", "##[error]", ":", "::", "::error::", "%0A", "%", ";", ",",
		"section_end:1:a\r\x1b[0K", "\x1b[31m", "\x1b", "\n", "\r", "\r\n", " ", "    ", "\t", "\x00", "\x7f", "\v",
		"\u0085", "\u00a0", "\u00ad", "\u0640", "\u200b", "\u2028", "\u202e", "\u3000", "\ufe0f", "\ufeff",
		"`", "```", "~~~", "~", "|", `\`, "*", "_", "-", "=", "+", "1.", "!", "(", ")", "[a](b)", "<", ">", "&", "&amp;", `"`, "'", ".",
		"<b>", "</details>", "</code>", "<!--", "]]>", "www.example.com", "https://example.com", "a@example.com", "$", "/merge", "a", "é", "日本",
	}
	var text strings.Builder
	for range 1 + random.IntN(8) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

// AwkwardResult has awkward text in every field that comes from users or Terraform.
func AwkwardResult(random *rand.Rand) *result.Result {
	return ResultWith(random, func() string { return AwkwardText(random) })
}

// ResultWith calls text for every field that comes from users or Terraform.
func ResultWith(random *rand.Rand, text func() string) *result.Result {
	statuses := []result.RootStatus{
		result.Failed, result.Blocked, result.Outdated, result.Skipped,
		result.Waiting, result.Changed, result.Applied, result.Unchanged,
	}
	r := &result.Result{Command: "plan", FailOn: result.FailOn{Warning: random.IntN(2) == 0, Changes: random.IntN(2) == 0}}
	r.Plans = []string{text(), text()}
	r.Rules = []result.RuleMatches{{Rule: text(), Kind: "forbid", Matches: 1}, {Rule: text()}}
	r.Scope = result.Scope{WorkingDir: text(), RulesFiles: []string{text()}, Notes: []string{text()}, ChangedSince: text(), Untouched: 1}
	r.Fixed = []result.FixedFinding{{Root: text(), Rule: text(), Address: text()}}
	for range 2 {
		r.Findings = append(r.Findings, result.Finding{
			Status:   []result.FindingStatus{result.Fail, result.Unknown, result.Waived}[random.IntN(3)],
			Severity: []gate.Severity{gate.Error, gate.Warning}[random.IntN(2)],
			Rule:     text(), Address: text(), Message: text(), Reason: text(), Plan: text(), Root: text(), File: text(), Line: 1,
			Description: text(), Values: []result.Value{{Expression: text(), Value: text()}}, ResourceFile: text(), ResourceLine: 2,
		})
		r.Roots = append(r.Roots, result.Root{
			Status: statuses[random.IntN(len(statuses))], Changes: result.Changes{Update: random.IntN(2)},
			Name: text(), Path: text(), Message: text(), PlanText: text(), MayChangeAfter: []string{text()},
			ChangedResources: []result.ResourceChange{Change(text(), "delete")}, DriftedResources: []result.ResourceChange{Change(text(), "update")},
			Lock: &result.Lock{ID: text(), Holder: text(), Operation: text(), Created: text(), UnlockCommand: text()},
		})
	}
	return r
}
