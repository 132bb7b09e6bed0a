package plan_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/planfile"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccConfigurationAndOptions(t *testing.T) {
	t.Parallel()
	m := tftest.NewModule(t, map[string]string{
		"main.tf": tftest.RequiredProviders + `
variable "open" { default = "x" }
variable "token" {
  default     = "y"
  sensitive   = true
  description = "Signs in."
}
provider "assert" {
  alias        = "lenient"
  max_severity = "warning"
}
module "m" {
  source    = "./m"
  count     = 1
  in        = var.open
  providers = { assert = assert.lenient }
}
resource "terraform_data" "a" {
  provisioner "local-exec" { command = "true" }
}`,
		"m/main.tf": tftest.RequiredProviders + `
variable "in" {}
data "assert" "gate" { condition = var.in != "" }
output "o" { value = 1 }`,
	})
	m.Want(0, "init")
	m.Want(0, "plan", "-out=tfplan")
	p := parse(t, m.Want(0, "show", "-json", "tfplan").Stdout)
	c := p.Configuration()
	call, gate, token := c.Module("module.m[0]"), c.Block("module.m[0].data.assert.gate"), c.Modules[0].Variables[1]
	provisioner := c.Block("terraform_data.a").Provisioners[0]
	got := fmt.Sprintln(p.Lacks(plan.Whole) == 0, call.Source, call.IsDynamic, call.Arguments["in"].References, call.Outputs[0].Address,
		gate.Provider.Address, gate.Provider.Source, gate.Provider.Arguments.Value().GetAttr("max_severity").AsString(),
		provisioner.Type, provisioner.Arguments["command"].Constant.AsString(), token.Address, token.Sensitive, token.Description)
	const want = "true ./m false [var.open] module.m.output.o provider.assert.lenient terraformproviderassert/assert warning local-exec true var.token true Signs in.\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	if want := cty.ObjectVal(attributes{"open": cty.StringVal("x"), "token": cty.StringVal("y").Mark(plan.Sensitive)}); !p.Variables().RawEquals(want) {
		t.Errorf("got %#v", p.Variables())
	}

	options := map[string]planfile.Options{
		"-refresh=false": {}, "-destroy": {Destroy: true}, "-refresh-only": {}, "-target=terraform_data.a": {Targeted: true},
	}
	if tftest.Terraform(t).OpenTofu {
		options["-exclude=terraform_data.a"] = planfile.Options{Targeted: true}
	}
	m.Want(0, "workspace", "new", "blue")
	for flag, want := range options {
		m.Want(0, "plan", "-out=tfplan", flag)
		want.Workspace = "blue"
		if got, err := planfile.Read(filepath.Join(m.Dir, "tfplan"), (*planfile.File).Options); err != nil || *got != want {
			t.Errorf("%s: got %+v and %v", flag, got, err)
		}
	}
}

func TestNestedBlocksKeepTheirShape(t *testing.T) {
	t.Parallel()
	p := parse(t, document(`"configuration": {"root_module": {"resources": [{"address": "t.a", "mode": "managed", "expressions": {
"call": {}, "list": [{"a": {"constant_value": 1}}], "single": {"references": {"references": ["var.x"]}}}}]}}`))
	arguments := p.Configuration().Block("t.a").Arguments
	want := cty.ObjectVal(attributes{
		"call":   cty.DynamicVal,
		"list":   cty.TupleVal([]cty.Value{cty.ObjectVal(attributes{"a": cty.NumberIntVal(1)})}),
		"single": cty.ObjectVal(attributes{"references": cty.DynamicVal}),
	})
	if !arguments.Value().RawEquals(want) || fmt.Sprint(arguments.AllReferences()) != "[var.x]" {
		t.Errorf("got %#v with %q", arguments.Value(), arguments.AllReferences())
	}
}

func TestAPlanSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	for members, want := range map[string]plan.Parts{
		`"configuration": {"root_module": {}}`:               0,
		`"configuration": {"root_module": {"resources": 1}}`: plan.PartConfiguration,
		`"variables": {"v": {"value": "maybe a secret"}}`:    plan.PartConfiguration,
	} {
		p := parse(t, document(members))
		if got := p.Lacks(plan.Whole); got != want || !p.Redact(p.Variables()).ContainsMarked() && p.Variables().LengthInt() > 0 {
			t.Errorf("%s lacks %q, and has the variables %#v", members, got, p.Variables())
		}
	}
	if got := (&plan.Plan{}).Lacks(plan.PartAddresses | plan.PartValues).String(); got != "resources, values" {
		t.Errorf("the zero plan lacks %q", got)
	}
}

func TestSummary(t *testing.T) {
	t.Parallel()
	p := parse(t, document(`"complete": false, "resource_changes": [
{"address": "t.kept", "mode": "managed", "type": "t", "change": {"actions": ["no-op"]}},
{"address": "t.moved", "previous_address": "t.was", "mode": "managed", "type": "t", "change": {"actions": ["no-op"]}},
{"address": "t.anew", "mode": "managed", "type": "t", "change": {"actions": ["create", "delete"]}}],
"resource_drift": [{"address": "t.kept", "mode": "managed", "type": "t", "change": {"actions": ["update"]}}],
"action_invocations": [{"address": "module.m[\"a.b\"].action.t.module[0]", "config_values": {"to": "x"}, "config_sensitive": {"to": true},
  "lifecycle_action_trigger": {"triggering_resource_address": "t.anew"}}]`))
	invocation := p.ActionInvocations[0]
	want := result.PlanChanges{
		Changes: result.Changes{Create: 1, Delete: 1, Move: 1, Invoke: 1},
		ChangedResources: []result.ResourceChange{
			{Address: "t.moved", Actions: []string{"move"}},
			{Address: "t.anew", Actions: []string{"create", "delete"}},
			{Address: invocation.Address, Actions: []string{"invoke"}},
		},
		DriftedResources: []result.ResourceChange{{Address: "t.kept", Actions: []string{"update"}}},
	}
	if diff := cmp.Diff(want, p.Summary(), cmpopts.EquateEmpty()); diff != "" || !p.Incomplete {
		t.Errorf("incomplete is %t\n%s", p.Incomplete, diff)
	}
	if invocation.Module != `module.m["a.b"]` || invocation.TriggeredBy != "t.anew" || !invocation.Value(plan.After).GetAttr("to").IsMarked() {
		t.Errorf("got %+v", invocation)
	}
}
