package compare_test

import (
	"errors"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/compare"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) { tftest.Main(m) }

func parse(t *testing.T, text string) *plan.Plan {
	t.Helper()
	p, err := plan.ParseOne([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func planOf(t *testing.T, m *tftest.Module, config string) *plan.Plan {
	t.Helper()
	m.Write("main.tf", config)
	m.Want(0, "plan", "-out=tfplan")
	return parse(t, m.Want(0, "show", "-json", "tfplan").Stdout)
}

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
func stored(t *testing.T, f compare.Fingerprint) (loaded compare.Fingerprint) {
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
	f := stored(t, compare.Take(parse(t, reviewed), compare.Options{IgnoredVariables: []string{"session"}}))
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

	refresh := stored(t, compare.Take(parse(t, reviewed), compare.Options{RefreshOnly: true}))
	if got := refresh.Difference(parse(t, strings.Replace(reviewed, `"drift"`, `"more"`, 1))); !strings.Contains(got, "the drift of t.drifted") {
		t.Errorf("a refresh with other drift: %q", got)
	}
	if (compare.Fingerprint{}).Difference(parse(t, reviewed)) == "" || compare.Take(&plan.Plan{}, compare.Options{}).Difference(&plan.Plan{}) == "" {
		t.Error("plans that were not read are the same")
	}
}

// A quick digest that depends on a secret would let anyone try guesses against it.
func TestOnlyTheSlowDigestDependsOnASecret(t *testing.T) {
	t.Parallel()
	withCopy := strings.Replace(reviewed, `"out"`, `"a copy of hunter2"`, 1)
	encode := func(text string) string {
		encoded, _ := json.Marshal(compare.Take(parse(t, text), compare.Options{}).Subjects, json.Deterministic(true))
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
		p.Origin.Secrecy = func(string, string) secrets.Secrecy { return secrets.Public }
		return p
	}
	f := compare.Take(planWith(unknown, "a", "a"), compare.Options{})
	if got := f.Difference(planWith(unknown, "a", "b")); got != "" {
		t.Errorf("after a change in an output that it does not use, %s", got)
	}
	const want = "it differs from the reviewed plan in what data.terraform_remote_state.up has read"
	if got := f.Difference(planWith(unknown, "b", "a")); got != want {
		t.Errorf("through an unknown value: %q", got)
	}
	viaLocal := strings.Replace(unknown, "${data.", "${local.", 1) + "\nlocals { terraform_remote_state = { up = data.terraform_remote_state.up } }"
	if got := compare.Take(planWith(viaLocal, "a", "a"), compare.Options{}).Difference(planWith(viaLocal, "b", "a")); got != want {
		t.Errorf("through a local: %q", got)
	}
	if got := compare.Take(planWith(provisioner, "a", "a"), compare.Options{}).Difference(planWith(provisioner, "b", "a")); got != want {
		t.Errorf("through a provisioner: %q", got)
	}
}

// A released tfassert took these fingerprints. If they stop matching, every plan that it saved becomes outdated.
func TestReleasedFingerprintsStillMatch(t *testing.T) {
	t.Parallel()
	text, planErr := os.ReadFile("testdata/plan.json")
	encoded, err := os.ReadFile("testdata/released_fingerprints.json")
	var released []compare.Fingerprint
	if err := errors.Join(planErr, err, json.Unmarshal(encoded, &released)); err != nil || len(released) == 0 {
		t.Fatalf("got %d fingerprints and %v", len(released), err)
	}
	p := parse(t, string(text))
	for _, f := range released {
		if difference := f.Difference(p); difference != "" {
			t.Errorf("with %+v, %s", f.Options, difference)
		}
		if got := compare.Take(p, f.Options).Subjects; !maps.Equal(got, f.Subjects) {
			t.Errorf("with %+v, the subjects are %q", f.Options, got)
		}
	}
}
