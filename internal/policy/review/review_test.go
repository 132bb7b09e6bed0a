package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// load takes source in which ";" stands for a line break.
func load(t *testing.T, source string) policy.Policy {
	t.Helper()
	return loadFor(t, "", source)
}

// loadFor returns the policy of the root with that name.
func loadFor(t *testing.T, root, source string) policy.Policy {
	t.Helper()
	governing, err := tryLoad(t, root, source)
	if err != nil {
		t.Fatal(err)
	}
	return governing
}

func tryLoad(t *testing.T, root, source string) (policy.Policy, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), project.FileName)
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(source, ";", "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	selection, err := roots.ForReview(roots.ReviewRequest{Dir: filepath.Dir(path), Name: root, Folders: []string{""}})
	if err != nil {
		return policy.Policy{}, err
	}
	return selection.Roots[0].Policy, nil
}

// resource is an entry of resource_changes. Its mode, type and module follow from its address.
type resource struct {
	address string
	actions string // separated by spaces
	// change and entry are further members, in JSON.
	change, entry string
	dependsOn     string
}

func planOf(t *testing.T, resources ...resource) *plan.Plan {
	t.Helper()
	return planWith(t, "", resources...)
}

// planWith takes further members of the plan, in JSON.
func planWith(t *testing.T, members string, resources ...resource) *plan.Plan {
	t.Helper()
	var changes, states []string
	for _, r := range resources {
		steps := strings.Split(addrs.WithoutKeys(r.address), ".")
		mode, local := addrs.Managed, steps[len(steps)-2:]
		if len(steps)%2 == 1 {
			mode, local = addrs.Data, steps[len(steps)-3:]
		}
		module := strings.TrimSuffix(r.address[:strings.LastIndex(r.address, strings.Join(local, "."))], ".")
		common := fmt.Sprintf(`"address": %q, "mode": %q, "type": %q`, r.address, mode, steps[len(steps)-2])
		change := `"actions": ["` + strings.ReplaceAll(r.actions, " ", `", "`) + `"], ` + r.change
		if !strings.Contains(r.entry, "provider_name") {
			r.entry = `"provider_name": "registry.opentofu.org/hashicorp/aws", ` + r.entry
		}
		changes = append(changes, fmt.Sprintf(`{%s, "name": %q, "module_address": %q, "change": {%s}, %s}`,
			common, steps[len(steps)-1], module, change, r.entry))
		if r.dependsOn != "" {
			states = append(states, fmt.Sprintf(`{%s, "depends_on": [%s]}`, common, r.dependsOn))
		}
	}
	p, err := plan.ParseOne([]byte(strings.ReplaceAll(fmt.Sprintf(
		`{"format_version": "1.2", "planned_values": {}, "resource_changes": [%s], "prior_state": {"values": {"root_module": {"resources": [%s]}}}, %s}`,
		strings.Join(changes, ","), strings.Join(states, ","), members), ", }", "}")))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func judge(t *testing.T, source string, resources ...resource) result.Review {
	t.Helper()
	return reviewWith(t, load(t, source), planOf(t, resources...), review.Facts{})
}

func reviewWith(t *testing.T, governing policy.Policy, p *plan.Plan, facts review.Facts) result.Review {
	t.Helper()
	got, err := review.Review(governing, p, facts)
	if err != nil {
		t.Error(err)
	}
	got.Settle()
	return got
}

func wantFindings(t *testing.T, got result.Review, spell func(result.Finding) string, want ...string) {
	t.Helper()
	var spelt []string
	for _, finding := range got.Findings {
		spelt = append(spelt, spell(finding))
	}
	if diff := cmp.Diff(want, spelt, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func address(f result.Finding) string { return f.Address }
func message(f result.Finding) string { return f.Message }
func outcome(f result.Finding) string {
	return fmt.Sprintf("%s %s %s %s", f.Rule, f.Status, f.Severity, f.Address)
}

func TestSeverities(t *testing.T) {
	t.Parallel()
	got := judge(t, `
assert "strict" { condition = self.ok }
assert "lenient" {;condition = self.ok;on_unknown = "warning";}
assert "soft" {;condition = self.ok;severity = "warning";}
assert "counted" {;condition = self.ok;severity = "none";}`,
		resource{address: "t.no", actions: "create", change: `"after": {"ok": false}`},
		resource{address: "t.later", actions: "create", change: `"after": {}, "after_unknown": {"ok": true}`},
		resource{address: "t.broken", actions: "create", change: `"after": {}`})
	wantFindings(t, got, outcome,
		"strict fail error t.no", "strict unknown error t.later", "strict fail error t.broken",
		"lenient fail error t.no", "lenient unknown warning t.later", "lenient fail error t.broken",
		"soft fail warning t.no", "soft unknown warning t.later", "soft fail warning t.broken")
	if want := (result.RuleMatches{Rule: "counted", Kind: "assert", Matches: 3}); got.Rules[3] != want {
		t.Errorf("got %+v", got.Rules[3])
	}
}

func TestWaivers(t *testing.T) {
	t.Parallel()
	const source = `forbid "f" {}
require "r" { type = "missing" }
forbid "typo" { type = "tt" }
waive "f" {;address = "t.counted";reason = "All instances.";}
waive "f" {;address = "t.dated";reason = "For now.";expires = "2027-06-30";}
waive "f" {;address = "t.prod";reason = "There.";roots = "prod/*";}
waive "r" {;reason = "Not yet.";roots = "test";}
waive "near_miss" {;address = "tt";reason = "It is a real type.";}`
	var resources []resource
	for _, name := range []string{"t.counted[1]", "t.counted_too", "t.dated", "t.prod"} {
		resources = append(resources, resource{address: name, actions: "create"})
	}
	p, june := planOf(t, resources...), time.Date(2027, 6, 30, 12, 0, 0, 0, time.UTC)
	reason := func(f result.Finding) string { return string(f.Status) + " " + f.Reason }

	wantFindings(t, reviewWith(t, loadFor(t, "prod/eu", source), p, review.Facts{Root: "prod/eu", Now: june}), reason,
		"waived All instances.", "fail ", "waived For now.", "waived There.", "fail ", "waived It is a real type.")
	later := reviewWith(t, loadFor(t, "test", source), p, review.Facts{Root: "test", Now: june.AddDate(0, 0, 1)})
	wantFindings(t, later, reason, "waived All instances.", "fail ", "fail ", "fail ", "waived Not yet.", "waived It is a real type.")
	if got := later.Findings[2].Message; !strings.HasSuffix(got, "tfassert.hcl:8 expired on 2027-06-30.") {
		t.Errorf("got %s", got)
	}
	if got := reviewWith(t, load(t, source), p, review.Facts{Now: june}).Findings[3]; got.Status != result.Fail || !strings.Contains(got.Message, "--root was not given") {
		t.Errorf("got %+v", got)
	}
}

func TestConcurrentReviewsOfALargePlanKeepItsOrder(t *testing.T) {
	t.Parallel()
	cfg := load(t, `assert "a" {;condition = sum(self.disks[*].size) % 3 != 0;error_message = "${self.name}";}`)
	var resources []resource
	var want []string
	for i := range 1000 {
		name := fmt.Sprintf("t.a[%d]", i)
		resources = append(resources, resource{address: name, actions: "create", change: fmt.Sprintf(`"after": {"name": "n", "disks": [{"size": %d}]}`, i)})
		if i%3 == 0 {
			want = append(want, name)
		}
	}
	p := planOf(t, resources...)
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() { wantFindings(t, reviewWith(t, cfg, p, review.Facts{}), address, want...) })
	}
	wg.Wait()
}
