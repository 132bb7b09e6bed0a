package secrets_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) { tftest.Main(m) }

// document returns a plan with further members.
func document(members string) string {
	return `{"format_version": "1.2", "planned_values": {}, ` + members + `}`
}

func parse(t testing.TB, text string) *plan.Plan {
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

// published writes each gap as a star.
func published(set *secrets.Set, text string) string {
	set.Publish(&text)
	return strings.ReplaceAll(text, secrets.Hidden, "*")
}

func secretsOf(texts ...string) *secrets.Set {
	var values []cty.Value
	for _, text := range texts {
		values = append(values, cty.StringVal(text))
	}
	return secrets.Of(values...)
}

func TestPublishHidesSecretsAndLeavesTheRest(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ secret, text, want string }{
		{"hunter2hunter2", "xhunter2hunter2hunter2y", "x*y"},
		{"hunter2hunter2", "hunter2\x1b[0mhunter2", "*"},
		{"prod", `prod, production, reprod, a-prod, "a\nprod"`, `*, production, reprod, a-*, "a\n*"`},
		{"1", `1 to add, pin = "1"`, `1 to add, pin = *`},
		{strings.Repeat("aé", 10_000), "<" + strings.Repeat("aé", 30_000) + ">", "<*>"},
		{"", `""`, `""`},
		{"first line\n}\n  second line\n", "<<-EOT\n  first line\n  }\n    second line\nEOT", "<<-EOT\n  *\n  }\n    *\nEOT"},
		{`{"user": "svc-deploy", "keys": [98765]}`, `user = "svc-deploy", keys = [98765]`, `user = "*", keys = [*]`},
		{"a${b}\"cdef", `"a$${b}\"cdef"`, `"*"`},
	} {
		if got := published(secretsOf(test.secret), test.text); got != test.want {
			t.Errorf("%.40q: got %.80q, want %q", test.secret, got, test.want)
		}
	}
	if got := published(nil, "text"); got != "text" {
		t.Errorf("without secrets: %q", got)
	}
}

func TestPublishFindsEverySpelling(t *testing.T) {
	t.Parallel()
	inJSON := func(text string) string {
		encoded, _ := json.Marshal(text)
		return string(encoded)
	}
	spellings := []func(string) string{
		func(text string) string { return text }, strconv.Quote, inJSON, url.QueryEscape, url.PathEscape,
		func(text string) string { return strconv.Quote(inJSON(text)) },
		func(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n    ") },
	}
	random := rand.New(rand.NewPCG(7, 7))
	for range 300 {
		var words []string
		for range 1 + random.IntN(4) {
			words = append(words, fmt.Sprintf("MARK%d", random.IntN(1e6)), []string{"", " ", "\n", "\r\n", `"`, `\`, "<&>", "é", "\t", "/+=", "\x01"}[random.IntN(11)])
		}
		secret := strings.Join(words, "")
		set := secrets.Join(nil, secretsOf("MARK"+secret, "other"), secretsOf(secret))
		for i, spell := range spellings {
			if got := published(set, "before "+spell(secret)+" after"); strings.Contains(got, "MARK") || !strings.HasPrefix(got, "before ") {
				t.Fatalf("%q in spelling %d: %q", secret, i, got)
			}
		}
		encoded := base64.StdEncoding.EncodeToString([]byte("user:"[random.IntN(5):] + secret + "!"))
		if got := published(set, encoded); len(secret) >= 8 && len(got) > 15 {
			t.Fatalf("%q in Base64: %q", secret, got)
		}
	}
}

func TestPublishCoversAWholeResultButItsIdentifiers(t *testing.T) {
	t.Parallel()
	with := func(text string) *result.Result {
		return &result.Result{
			Roots: []result.Root{{Name: "failed", Status: result.Failed, Message: text, PlanText: text, Lock: &result.Lock{Holder: text}}},
			Review: result.Review{Findings: []result.Finding{
				{Rule: "failed", Root: "failed", Address: `t.a["failed"]`, Message: text, Values: []result.Value{{Value: text}}},
			}},
		}
	}
	got := with("failed")
	secretsOf("failed").Publish(got)
	if diff := cmp.Diff(with(secrets.Hidden), got); diff != "" {
		t.Error(diff)
	}
}

func TestASecretThatIsAlsoANameLeavesAddressesWhole(t *testing.T) {
	t.Parallel()
	p := parse(t, document(`"resource_changes": [{"address": "module.production[0].t.production[\"a production\"]", "mode": "managed", "type": "t", "name": "production",
"change": {"actions": ["create"], "after": {"v": "production"}, "after_sensitive": {"v": true}}}]`))
	got := published(p.Secrets(), `module.production[0].t.production["a production"]. resource "t" "production" is at db.production.example["production"]`)
	if want := `module.production[0].t.production["a production"]. resource "t" "production" is at db.*.example["*"]`; got != want {
		t.Errorf("got %q", got)
	}
}

func TestPublishKnowsTheSecretsOfEveryPartOfAPlan(t *testing.T) {
	t.Parallel()
	p := parse(t, document(`"variables": {"unmarked": {"value": "passed-on"}, "open": {"value": "visible"}},
"prior_state": {"values": {"outputs": {"o": {"sensitive": true, "value": {"key-of-a-map": "in-state", "password": 1}}}}},
"resource_drift": [{"address": "t.a", "mode": "managed", "type": "t", "change": {"actions": ["update"], "before": {"p": "drifted"}, "before_sensitive": {"p": true}}}],
"action_invocations": [{"address": "action.t.a", "config_values": {"p": "invoked"}, "config_sensitive": {"p": true}}],
"configuration": {"root_module": {"module_calls": {"m": {"expressions": {"v": {"references": ["var.unmarked"]}}, "module": {
  "variables": {"v": {"sensitive": true, "default": "by-default"}}, "outputs": {"o": {"sensitive": true, "expression": {"constant_value": "returned"}}}}}}}}`))
	got := published(p.Secrets(), "passed-on key-of-a-map in-state drifted invoked by-default returned, visible password")
	if want := "* * * * * * *, visible password"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestRedactFindsASecretInsideAValue(t *testing.T) {
	t.Parallel()
	p := parse(t, document(`"output_changes": {"o": {"actions": ["create"], "after": ["s3cr3t-token", 73195], "after_sensitive": true}}`))
	for _, value := range []cty.Value{
		cty.StringVal("https://s3cr3t-token@host"), cty.NumberIntVal(73195),
		cty.MapVal(map[string]cty.Value{"s3cr3t-token": cty.True}), cty.ListVal([]cty.Value{cty.StringVal("s3cr3t-token")}),
	} {
		if p.Redact(value).IsWhollyKnown() {
			t.Errorf("%#v is shown", value)
		}
	}
}

func TestAccPublishHidesWhatTerraformPrints(t *testing.T) {
	t.Parallel()
	const config = `
variable "round" {}
variable "token" {
  sensitive = true
  default   = "MARKvariable"
}
locals {
  secrets = {
    quoted = "MARK1 \"MARK2\" \\ $${MARK3} <MARK4> é${var.round}"
    lines  = "MARK5\n\n  MARK6${var.round}\n"
    json   = jsonencode({ MARK = ["MARK7${var.round}", 7] })
    map    = { MARK = var.round == "1", n = 7 }
  }
}
resource "terraform_data" "direct" {
  for_each = local.secrets
  input    = { open = "visible", secret = sensitive(each.value) }
}
resource "terraform_data" "copy" {
  triggers_replace = [for k in ["quoted", "lines"] : nonsensitive(sensitive(local.secrets[k]))]
  input            = [nonsensitive(var.token), "MARKmodule${""}"]
}
module "m" {
  source   = "./m"
  password = "MARKmodule"
}
output "o" {
  value     = "MARKoutput${var.round}"
  sensitive = true
}`
	m := tftest.NewModule(t, map[string]string{"main.tf": config, "m/main.tf": `variable "password" { sensitive = true }`})
	m.Want(0, "init")
	m.Want(0, "apply", "-auto-approve", "-var=round=1")
	for _, mode := range []string{"-destroy=false", "-destroy"} {
		text := m.Want(0, "plan", "-out=tfplan", "-var=round=2", mode).Has("MARK1", "MARK5", "MARK7", "MARKvariable").Stdout
		got := parse(t, m.Want(0, "show", "-json", "tfplan").Stdout).Secrets().PublishPlan(text)
		if strings.Contains(got, "MARK") || !strings.Contains(got, `# terraform_data.direct["map"] will be`) || !strings.Contains(got, "Plan: ") {
			t.Errorf("%s:\n%s", mode, got)
		}
	}
}

func TestAccTheEarlierValueOfAnotherRootsSecretIsHiddenToo(t *testing.T) {
	t.Parallel()
	const remote = `
data "terraform_remote_state" "up" {
  backend = "local"
  config  = { path = "up.tfstate" }
}
`
	const reader = `resource "terraform_data" "a" { triggers_replace = [data.terraform_remote_state.up.outputs.token] }`
	m := tftest.NewModule(t, map[string]string{"main.tf": remote + reader})
	setToken := func(token string) {
		m.Write("up.tfstate", `{"version": 4, "terraform_version": "1.0.0", "serial": 1, "lineage": "x",
"outputs": {"token": {"type": "string", "value": "`+token+`"}, "open": {"type": "string", "value": "visible"}}}`)
	}
	setToken("old-token")
	m.Want(0, "apply", "-auto-approve")
	setToken("new-token")
	// Where the resource is deleted only the saved plan tells, and where it is replaced the JSON does.
	for config, path := range map[string]string{remote: filepath.Join(m.Dir, "tfplan"), remote + reader: ""} {
		p := planOf(t, m, config)
		p.Origin = secrets.Origin{File: path, Secrecy: func(_, output string) secrets.Secrecy {
			return map[string]secrets.Secrecy{"token": secrets.Secret, "open": secrets.Public}[output]
		}}
		if got := published(p.Secrets(), "old-token new-token visible"); got != "* * visible" {
			t.Errorf("%s\ngot %q", config, got)
		}
	}
}

func TestAccTheFormerValueOfAPublicOutputIsHidden(t *testing.T) {
	t.Parallel()
	m := tftest.NewModule(t, map[string]string{"main.tf": `
data "terraform_remote_state" "up" {
  backend = "local"
  config  = { path = "up.tfstate" }
}
resource "terraform_data" "a" { input = data.terraform_remote_state.up.outputs }`})
	setOutputs := func(values ...string) {
		outputs := map[string]any{}
		for i, value := range values {
			outputs[fmt.Sprint("o", i)] = map[string]string{"type": "string", "value": value}
		}
		encoded, _ := json.Marshal(outputs)
		m.Write("up.tfstate", `{"version": 4, "terraform_version": "1.0.0", "serial": 1, "lineage": "x", "outputs": `+
			string(encoded)+`}`)
	}
	setOutputs("old-token", "unchanged", "10.0.0.1", "kept-line\nold-line", "release-1", `{"a":"kept-part","b":"old-part"}`)
	m.Want(0, "apply", "-auto-approve")
	setOutputs("retired", "unchanged", "10.0.0.2", "kept-line\nnew-line", "release-1.1", `{"a":"kept-part"}`)
	for _, mode := range []string{"-destroy=false", "-destroy"} {
		m.Want(0, "plan", "-out=tfplan", mode)
		p := parse(t, m.Want(0, "show", "-json", "tfplan").Stdout)
		p.Origin = secrets.Origin{
			File: filepath.Join(m.Dir, "tfplan"), Secrecy: func(_, _ string) secrets.Secrecy { return secrets.Public },
		}
		const shown = "retired unchanged 10.0.0.1 kept-line new-line release-1.1 kept-part"
		if got := published(p.Secrets(), "old-token old-line old-part "+shown); got != "* * * "+shown {
			t.Errorf("%s: got %q", mode, got)
		}
	}
}

func TestAStateWithUnknownMarksShowsOnlyIdentifiers(t *testing.T) {
	t.Parallel()
	const ids = "vpc-0123456789abcdef0 arn:aws:iam::123456789012:role/app eu-west-1 10.0.0.0/16 projects/p/global/networks/n"
	outputs, _ := json.Marshal(map[string]any{"ids": strings.Fields(ids), "token": "sk-0123456789abcdef0", "db": map[string]any{"pin": 73195}})
	p := parse(t, document(`"prior_state": {"values": {"root_module": {"resources": [{"address": "data.terraform_remote_state.up",
"mode": "data", "type": "terraform_remote_state", "name": "up", "values": {"outputs": `+string(outputs)+`}}]}}}`))
	if got := published(p.Secrets(), ids+" sk-0123456789abcdef0 73195"); got != ids+" * *" {
		t.Errorf("got %q", got)
	}
}

func TestWhatTakesTurnsWithASecretIsOne(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ before, after, text, want string }{
		{`"old-value"`, `"the-secret"`, "old-value", "*"},
		{`"the-secret"`, `"new-value"`, "new-value", "*"},
		{`"pg://u:old-value@host"`, `"pg://u:the-secret@host"`, "pg://u:old-value@host old-value", "pg://u:*@host *"},
		{`"run the-secret once"`, `"run the-secret twice"`, "run the-secret once", "run * once"},
		{`["kept-value", "old-value"]`, `["the-secret", "kept-value"]`, "kept-value old-value", "kept-value *"},
		{`{"a": "old-value"}`, `"the-secret"`, "old-value", "*"},
		{`{"a": "old-value", "b": "the-secret"}`, `{"a": "new-value", "b": "the-secret"}`, "old-value", "old-value"},
	} {
		p := parse(t, document(`"output_changes": {"o": {"actions": ["create"], "after": "the-secret", "after_sensitive": true}},
"resource_changes": [{"address": "t.a", "mode": "managed", "type": "t", "change": {"actions": ["update"], "before": {"v": `+test.before+`}, "after": {"v": `+test.after+`}}}]`))
		if got := published(p.Secrets(), test.text); got != test.want {
			t.Errorf("%s to %s: got %q, want %q", test.before, test.after, got, test.want)
		}
	}
}

func TestAnErroredPlanStillHasSecrets(t *testing.T) {
	t.Parallel()
	shown := document(`"errored": true, "output_changes": {"o": {"after": "hunter2", "after_sensitive": true}}`)
	if got := published(plan.ParseUnchecked([]byte(shown)).Secrets(), "got hunter2"); got != "got *" {
		t.Errorf("got %q", got)
	}
	for _, other := range []string{"", "x", "[1]", "{", `"a"`} {
		if plan.ParseUnchecked([]byte(other)) != nil {
			t.Errorf("%q is a plan", other)
		}
	}
}
