package review_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
)

const ours = `"provider_name": "mirror.example.com/terraformproviderassert/assert"`

func deferredGate(address, after string) resource {
	return resource{address: address, actions: "read", change: `"after": ` + after, entry: ours}
}

func TestDeferredGates(t *testing.T) {
	t.Parallel()
	got := judge(t, ``,
		resource{address: "data.assert.theirs", actions: "read", change: `"after": {}`, entry: `"provider_name": "registry.terraform.io/hashicorp/assert"`},
		deferredGate("data.assert.false", `{"condition": false, "error_message": "hunter2"}, "after_sensitive": {"error_message": true, "condition": true}`),
		deferredGate("data.assert.soft", `{"condition": false, "severity": "warning"}`),
		deferredGate("data.assert.silent", `{"condition": false, "severity": "none"}`),
		deferredGate("data.assert.unsure", `{"condition": true}, "after_unknown": {"severity": true}`),
		deferredGate("data.assert.all", `{"severity": "warning"}, "after_unknown": {"checks": true}`),
		deferredGate("data.assert.mixed", `{"checks": {"a": {"condition": "false", "severity": "warning"}}}, "after_unknown": {"checks": {"b": true}}`),
		deferredGate("data.assert.hidden", `{"checks": {"hunter2": {"condition": false, "error_message": "hunter2"}}}, "after_sensitive": {"checks": true}`),
		deferredGate("data.assert.whole", `{"checks": {"hunter2": {"condition": false}}, "error_message": "hunter2"}, "after_sensitive": true`),
	)
	wantFindings(t, got, outcome,
		"deferred_gate fail error data.assert.false",
		"deferred_gate fail warning data.assert.soft",
		"deferred_gate unknown error data.assert.unsure",
		"deferred_gate unknown warning data.assert.all",
		"deferred_gate fail warning data.assert.mixed", "deferred_gate unknown error data.assert.mixed",
		"deferred_gate fail error data.assert.hidden",
		"deferred_gate fail error data.assert.whole",
		"secret_in_gate fail error data.assert.false",
		"secret_in_gate fail error data.assert.hidden",
		"secret_in_gate fail error data.assert.whole")
	for _, finding := range got.Findings {
		if strings.Contains(finding.Message, "hunter2") {
			t.Error(finding.Message)
		}
	}
}

func TestDeleteBeforeGate(t *testing.T) {
	t.Parallel()
	const inModule = `"module.m.data.assert.g"`
	got := judge(t, ``,
		deferredGate(`module.m["a"].data.assert.g[0]`, `{}`),
		deferredGate(`data.assert.soft`, `{"severity": "warning"}`),
		resource{address: `module.m["a"].t.same`, actions: "delete create", dependsOn: `"data.assert.soft", ` + inModule},
		resource{address: `module.m["ab"].t.other`, actions: "delete create", dependsOn: inModule},
		resource{address: `module.mm["b"].t.outside`, actions: "delete", dependsOn: inModule},
		resource{address: `t.kept`, actions: "forget", dependsOn: inModule},
		resource{address: `t.soft`, actions: "delete", dependsOn: `"data.assert.soft"`},
		resource{address: `t.early`, actions: "delete", dependsOn: `"data.assert.read", "module.ephemeral.assert.x", "ephemeral.random_password.p"`},
		resource{address: `t.again`, actions: "delete", dependsOn: `"module.m.ephemeral.check_command.c"`},
	)
	got.Findings = got.Findings[2:]
	wantFindings(t, got, outcome,
		`delete_before_gate fail error module.m["a"].t.same`,
		`delete_before_gate fail error module.mm["b"].t.outside`,
		`delete_before_gate fail warning t.soft`,
		`delete_before_gate fail warning t.again`)
}

func TestOnlyADestroyGetsPastALoweredGate(t *testing.T) {
	t.Parallel()
	gate := resource{address: "data.assert.g", actions: "no-op", change: `"after": {"passed": false, "failed": []}`, entry: ours}
	const removed = `"action_reason": "delete_because_no_resource_config"`
	for _, c := range []struct {
		actions, entry string
		destroy        review.Fact
		stops          bool
	}{
		{actions: "delete"},
		{actions: "delete", entry: removed, destroy: review.FactOf(true)},
		{actions: "delete", entry: removed, stops: true},
		{actions: "delete", entry: `"deposed": "00aa"`, stops: true},
		{actions: "delete", destroy: review.FactOf(false), stops: true},
		{actions: "no-op", stops: true},
		{actions: "delete create", stops: true},
		{actions: "forget", stops: true},
	} {
		p := planOf(t, gate, resource{address: "t.a", actions: c.actions, entry: c.entry})
		if got := reviewWith(t, policy.Policy{}, p, review.Facts{Destroy: c.destroy}).Findings; (got != nil) != c.stops {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestALoweredGateIsReportedOnce(t *testing.T) {
	t.Parallel()
	p := planOf(t, resource{address: "data.assert.g", actions: "no-op", change: `"after": {"passed": false}`, entry: ours})
	facts := review.Facts{Observed: true, LoweredGates: []string{"data.assert.g", "ephemeral.assert.e", "ephemeral.assert.e", policy.ThatFunction}}
	wantFindings(t, reviewWith(t, load(t, `waive "failed_gate" {;address = "provider::assert::that";reason = "Known.";}`), p, facts), outcome,
		"failed_gate fail error data.assert.g", "failed_gate fail error ephemeral.assert.e", "failed_gate waived error provider::assert::that")
}

func TestResourceGates(t *testing.T) {
	t.Parallel()
	gate := func(address, after, unknown string) resource {
		return resource{address: address, actions: "create", change: `"after": ` + after + `, "after_unknown": ` + unknown, entry: ours}
	}
	wantFindings(t, judge(t, ``,
		gate("assert.passes", `{"passed": true}`, `{"error_message": true}`),
		gate("assert.waits", `{"on_unknown": "warning"}`, `{"passed": true, "condition": true}`),
		gate("assert_http.judged", `{"severity": "warning"}`, `{"passed": true, "failed": true, "error_message": true}`),
		gate("assert.lowered", `{"passed": false}`, `{}`),
		resource{address: "assert.removed", actions: "delete", change: `"before": {"passed": false}, "after": null`, entry: ours},
	), outcome, "deferred_gate unknown error assert.waits", "failed_gate fail error assert.lowered",
		"gate_warning unknown warning assert_http.judged")
}

func TestInvocationsAndPartialPlans(t *testing.T) {
	t.Parallel()
	p := planWith(t, `"complete": false, "action_invocations": [{"address": "action.t.a", "type": "t", "name": "a", "config_values": {"force": true}}]`)
	wantFindings(t, reviewWith(t, load(t, `forbid "f" {;mode = "action";type = "t";where = self.force;}`), p, review.Facts{}), outcome,
		"f fail error action.t.a", "invoked_action fail warning action.t.a", "partial_plan fail warning ")
	wantFindings(t, reviewWith(t, policy.Policy{}, planOf(t), review.Facts{Targeted: review.FactOf(true)}), outcome, "partial_plan fail warning ")
}
