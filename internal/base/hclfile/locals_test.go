package hclfile_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
)

func TestLocals(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		`a = "${local.b}${local["c"]}";};locals {;c = local.b;b = other`: "xx",
		`a = local.outer`:                  "inherited",
		`a = local.outer;outer = "hidden"`: "hidden",
		`a = local.b;b = local.a`:          "Cycle of local values",
		`a = "";outer = local.outer`:       "Cycle of local values",
		`a = "";};locals {;a = ""`:         "Duplicate local value",
		`a = local.outre`:                  "Unknown local value",
		`a = local`:                        "Invalid reference",
		`a = local.b;b = 1 + true`:         "Invalid operand",
	} {
		file, _ := hclfile.Parse([]byte(strings.ReplaceAll("locals {;"+body+";}", ";", "\n")), "test.hcl")
		content, _ := file.Body.Content(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "locals"}}})
		ctx := &hcl.EvalContext{Variables: map[string]cty.Value{"other": cty.StringVal("x")}}
		inherited := hclfile.Locals{"outer": cty.StringVal("inherited")}
		locals, diags := hclfile.EvaluateLocals(content.Blocks, inherited, hclfile.In(ctx))
		if len(diags) == 1 && diags[0].Summary == want || diags == nil && locals["a"].RawEquals(cty.StringVal(want)) {
			continue
		}
		t.Errorf("%s: got %#v and %v", body, locals["a"], diags)
	}
}
