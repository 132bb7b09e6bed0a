package eval_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/configtest"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

var (
	seed            = flag.Uint64("seed", 1, "of the generated expressions")
	expressionCount = flag.Int("expressions", 3000, "how many to compare with hcl")
)

type planned struct {
	address    string
	attributes cty.Value
}

func (p planned) Address() string             { return p.address }
func (p planned) Attributes(string) cty.Value { return p.attributes }

// firstPlan is what the JSON of a first plan says of the generated root.
func firstPlan(tree *config.Tree) *eval.Evaluation {
	input, _ := evaluate(`{ text = "t", number = 5, none = null, list = ["q", "p"], set = ["p", "q"], map = { a = "1" } }`, nil)
	p := eval.Plan{Instances: []eval.Planned{
		planned{"terraform_data.made", cty.ObjectVal(map[string]cty.Value{"id": cty.DynamicVal, "input": input, "output": cty.DynamicVal})},
	}}
	for i := range 3 {
		p.Instances = append(p.Instances, planned{fmt.Sprintf("terraform_data.new[%d]", i), cty.ObjectVal(map[string]cty.Value{"id": cty.DynamicVal})})
	}
	variables := map[string]cty.Value{}
	for name, variable := range tree.Module.Variables {
		variables[name] = variable.Default
	}
	p.Variables = cty.ObjectVal(variables)
	return eval.WithPlan(tree, p)
}

// agrees reports whether each part that we claim to know is as in the truth.
func agrees(ours, truth cty.Value) bool {
	switch {
	case !ours.IsKnown():
		return !ours.Range().Includes(truth).RawEquals(cty.False) || ours.Type().IsCollectionType() || ours.Type().IsObjectType()
	case ours.IsNull() || truth.IsNull():
		return ours.IsNull() == truth.IsNull()
	case !ours.CanIterateElements() || !truth.CanIterateElements():
		return ours.Equals(truth).RawEquals(cty.True)
	case ours.LengthInt() != truth.LengthInt() || ours.Type().IsObjectType() != truth.Type().IsObjectType():
		return false
	}
	for key, part := range ours.Elements() {
		if counterpart, diags := hcl.Index(truth, key, nil); diags.HasErrors() || !agrees(part, counterpart) {
			return false
		}
	}
	return true
}

// compare fails for a value or a link that is known and wrong, and if too few are decided.
func compare(t *testing.T, e *eval.Evaluation, cases []generated, ids []string, truthOf func(i int) cty.Value) {
	t.Helper()
	decidable, decided, linked, failures := 0, 0, 0, 0
	for i, test := range cases {
		address, truth := fmt.Sprint("terraform_data.case", i), truthOf(i)
		ours := e.Documents(address, "input")[0]
		if ours.IsKnown() {
			ours = ours.Index(cty.NumberIntVal(1))
		}
		if !agrees(ours, truth) {
			failures++
			t.Errorf("%s\n got %#v\nwant %#v", test.text, ours, truth)
		}
		origins := e.Origins(address, "input")
		for j, id := range ids {
			target := fmt.Sprintf("terraform_data.new[%d]", j)
			isCertain := slices.ContainsFunc(origins.Certain, func(found eval.Origin) bool { return found.Instance.Address() == target })
			isPossible := slices.Contains(origins.Possible, target) || slices.Contains(origins.Possible, eval.Anywhere)
			if isThere := strings.Contains(configtest.Show(truth), id); isCertain && !isThere || isThere && !isCertain && !isPossible {
				failures++
				t.Errorf("%s\nis %#v, and the link to %s is certain: %v", test.text, truth, target, isCertain)
			}
		}
		if len(origins.Possible) == 0 {
			linked++
		}
		if failures > 20 {
			t.FailNow()
		}
		if test.isDecidable {
			if decidable++; ours.IsWhollyKnown() {
				decided++
			} else if testing.Verbose() {
				t.Log("undecided:", test.text)
			}
		}
	}
	t.Logf("%d expressions, %d decidable, %d decided, %d with decided links", len(cases), decidable, decided, linked)
	if decided < decidable*9/10 || decidable < len(cases)/2 {
		t.Errorf("of %d expressions, %d are decidable and %d decided", len(cases), decidable, decided)
	}
}

func TestEvaluationAgreesWithHCL(t *testing.T) {
	t.Parallel()
	files, cases := generate(t, *seed, *expressionCount)
	tree, _ := configtest.ReadTree(t, config.Root{}, files)
	compare(t, firstPlan(tree), cases, []string{"id0~", "id1~", "id2~"}, func(i int) cty.Value { return cases[i].values[0] })
}

// An unknown attribute may turn out null or empty, a known list may be a set, and a null may have any type.
func TestWhatMayFailAtApplyIsNotDecided(t *testing.T) {
	t.Parallel()
	lb := planned{"aws_lb.a", cty.ObjectVal(map[string]cty.Value{
		"id": cty.DynamicVal, "dns": cty.DynamicVal, "none": cty.NullVal(cty.DynamicPseudoType),
		"zones": cty.TupleVal([]cty.Value{cty.StringVal("z")}),
	})}
	for expression, isDecided := range map[string]bool{
		`"${aws_lb.a.id}/x"`:                 true,
		`coalesce(aws_lb.a.dns, "x")`:        true,
		`"${aws_lb.a.dns}/x"`:                false,
		`coalesce(aws_lb.a.dns)`:             false,
		`sort([aws_lb.a.dns])`:               false,
		`format("%s", aws_lb.a.dns)`:         false,
		`true || [][0]`:                      false,
		`(true ? ["x"] : aws_lb.a.zones)[0]`: false,
		`true ? ["x"] : aws_lb.a.zones`:      false,
		`aws_lb.a.none[*]`:                   false,
	} {
		tree, _ := configtest.ReadTree(t, config.Root{}, map[string]string{"main.tf": `resource "aws_lb" "a" {}
			resource "terraform_data" "user" { input = can(` + expression + `) }`})
		e := eval.WithPlan(tree, eval.Plan{Variables: cty.EmptyObjectVal, Instances: []eval.Planned{
			lb, planned{"terraform_data.user", cty.EmptyObjectVal},
		}})
		if got := e.Argument("terraform_data.user", "input"); got.IsKnown() != isDecided {
			t.Errorf("can(%s) is %#v", expression, got)
		}
	}
}

// The truth is what apply has made of each expression.
func TestAccEvaluationAgreesWithTheProduct(t *testing.T) {
	t.Parallel()
	files, cases := generate(t, *seed, 400)
	var outputs []string
	for i := range cases {
		outputs = append(outputs, fmt.Sprintf("jsondecode(terraform_data.case%d.input)[1]", i))
	}
	files["outputs.tf"] = `output "all" { value = [terraform_data.new[*].id, [` + strings.Join(outputs, ", ") + "]] }"
	module := tftest.NewModule(t, files)
	module.Want(0, "init")
	module.Want(0, "plan", "-out=tfplan")
	tree, err := eval.LoadSaved(filepath.Join(module.Dir, "tfplan"), config.Root{Dir: module.Dir})
	if err != nil {
		t.Fatal(err)
	}
	module.Want(0, "apply", "tfplan")
	all, err := stdlib.JSONDecode(cty.StringVal(module.Want(0, "output", "-json", "all").Stdout))
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, id := range all.AsValueSlice()[0].AsValueSlice() {
		ids = append(ids, id.AsString())
	}
	values := all.AsValueSlice()[1].AsValueSlice()
	compare(t, firstPlan(tree), cases, ids, func(i int) cty.Value { return values[i] })
}
