package plan_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

const reviewed = `{"format_version":"1.2","timestamp":"then","planned_values":{},"checks":[],
"variables":{"size":{"value":"small"},"token":{"value":"token-1"},"session":{"value":"session-1"}},
"resource_drift":[{"address":"t.drifted","mode":"managed","type":"t","change":{"actions":["update"],"after":{"v":"drift"}}}],
"resource_changes":[
{"address":"t.new","mode":"managed","type":"t","change":{"actions":["create"],"after":{"n":9007199254740993}}},
{"address":"t.secret","mode":"managed","type":"t","change":{"actions":["update"],"after":{"p":"hunter2"},"after_sensitive":{"p":true}}},
{"address":"t.old","mode":"managed","type":"t","change":{"actions":["delete"],"before":{"id":"old-1","members":3}}},
{"address":"t.kept","mode":"managed","type":"t","change":{"actions":["no-op"],"after":{"v":"kept"}}}],
"output_changes":{"o":{"actions":["create"],"after":"out"},"same":{"actions":["no-op"],"after":"same-1"}},
"action_invocations":[{"address":"action.t.a","config_values":{"to":"staging"}}],
"configuration":{"root_module":{"variables":{"token":{"sensitive":true}},"outputs":{"o":{"description":"code","expression":{"references":["t.a","t.b"]}}}}}}`

// stored passes a fingerprint through JSON, as the manifest does.
func stored(t *testing.T, f plan.Fingerprint) (loaded plan.Fingerprint) {
	t.Helper()
	encoded, err := json.Marshal(f)
	if err == nil {
		err = json.Unmarshal(encoded, &loaded)
	}
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestPlansAreComparedByExclusion(t *testing.T) {
	t.Parallel()
	f := stored(t, parse(t, reviewed).Fingerprint(plan.CompareOptions{IgnoredVariables: []string{"session"}}))
	for _, test := range []struct{ old, replacement, want string }{
		{`"then"`, `"now"`, ""},
		{`token-1`, `token-2`, ""},
		{`session-1`, `session-2`, ""},
		{`"drift"`, `"more"`, ""},
		{`"members":3`, `"members":2`, ""},
		{`"kept"}`, `"moved on"}`, ""},
		{`same-1`, `same-2`, ""},
		{`"checks":[]`, `"checks":[{"status":"pass"}]`, ""},
		{`"t.a","t.b"`, `"t.b","t.a"`, ""},
		{`"t.a","t.b"`, `"t.a","t.c"`, "its configuration"},
		{`small`, `large`, "the variable size"},
		{`993`, `992`, "the change to t.new"},
		{`hunter2`, `hunter3`, "the change to t.secret"},
		{`old-1`, `old-2`, "the change to t.old"},
		{`"no-op"],"after":{`, `"update"],"after":{`, "the change to t.kept"},
		{`"out"`, `"other"`, "the output o"},
		{`staging`, `production`, "the invocation of action.t.a"},
		{`"code"`, `"edited"`, "its configuration"},
		{`"checks"`, `"later":1,"checks"`, "its later"},
		{`"t.new",`, `"t.new","later":1,`, "the change to t.new"},
		{`["delete"],`, `["delete"],"later":1,`, "the change to t.old"},
		{`"t.kept",`, `"t.kept","later":1,`, "the resources that it leaves alone"},
		{`"same":{`, `"same":{"later":1,`, "the output same"},
	} {
		if !strings.Contains(reviewed, test.old) {
			t.Fatalf("the plan lacks %s", test.old)
		}
		got := f.Difference(parse(t, strings.Replace(reviewed, test.old, test.replacement, 1)))
		if got = strings.TrimPrefix(got, "it differs from the reviewed plan in "); got != test.want {
			t.Errorf("with %s: got %q, want %q", test.replacement, got, test.want)
		}
	}

	refresh := stored(t, parse(t, reviewed).Fingerprint(plan.CompareOptions{RefreshOnly: true}))
	if got := refresh.Difference(parse(t, strings.Replace(reviewed, `"drift"`, `"more"`, 1))); !strings.Contains(got, "the drift of t.drifted") {
		t.Errorf("a refresh with other drift: %q", got)
	}
	if (plan.Fingerprint{}).Difference(parse(t, reviewed)) == "" || (&plan.Plan{}).Fingerprint(plan.CompareOptions{}).Difference(&plan.Plan{}) == "" {
		t.Error("plans that were not read are the same")
	}
}

// A quick digest that depends on a secret would let anyone try guesses against it.
func TestOnlyTheSlowDigestDependsOnASecret(t *testing.T) {
	t.Parallel()
	withCopy := strings.Replace(reviewed, `"out"`, `"a copy of hunter2"`, 1)
	encode := func(text string) string {
		encoded, _ := json.Marshal(parse(t, text).Fingerprint(plan.CompareOptions{}).Subjects)
		return string(encoded)
	}
	if a, b := encode(withCopy), encode(strings.NewReplacer("hunter2", "hunter3", "token-1", "token-2").Replace(withCopy)); a != b {
		t.Errorf("%s\n%s", a, b)
	}
}

func TestAccInputsThatAPlanHidesAreCompared(t *testing.T) {
	t.Parallel()
	const (
		remote = `
data "terraform_remote_state" "up" {
  backend = "local"
  config  = { path = "up.tfstate" }
}
resource "terraform_data" "first" {}
`
		unknown     = remote + `resource "terraform_data" "b" { input = "${terraform_data.first.id}-${data.terraform_remote_state.up.outputs.used}" }`
		provisioner = remote + "resource \"terraform_data\" \"b\" {\n provisioner \"local-exec\" { command = \"echo ${data.terraform_remote_state.up.outputs.used}\" }\n}"
	)
	m := tftest.NewModule(t, nil)
	planWith := func(config, used, unused string) *plan.Plan {
		m.Write("up.tfstate", `{"version": 4, "terraform_version": "1.0.0", "serial": 1, "lineage": "x", "outputs": {
"used": {"type": "string", "value": "`+used+`"}, "unused": {"type": "string", "value": "`+unused+`"}}}`)
		p := planOf(t, m, config)
		p.Origin.Secrecy = func(string, string) plan.Secrecy { return plan.Public }
		return p
	}
	f := planWith(unknown, "a", "a").Fingerprint(plan.CompareOptions{})
	if got := f.Difference(planWith(unknown, "a", "b")); got != "" {
		t.Errorf("after a change in an output that it does not use, %s", got)
	}
	const want = "it differs from the reviewed plan in what data.terraform_remote_state.up has read"
	if got := f.Difference(planWith(unknown, "b", "a")); got != want {
		t.Errorf("through an unknown value: %q", got)
	}
	viaLocal := strings.Replace(unknown, "${data.", "${local.", 1) + "\nlocals { terraform_remote_state = { up = data.terraform_remote_state.up } }"
	if got := planWith(viaLocal, "a", "a").Fingerprint(plan.CompareOptions{}).Difference(planWith(viaLocal, "b", "a")); got != want {
		t.Errorf("through a local: %q", got)
	}
	if got := planWith(provisioner, "a", "a").Fingerprint(plan.CompareOptions{}).Difference(planWith(provisioner, "b", "a")); got != want {
		t.Errorf("through a provisioner: %q", got)
	}
}
