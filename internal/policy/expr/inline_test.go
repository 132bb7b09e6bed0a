package expr_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
)

// randomSum writes an expression whose value is a number. Its loops reuse the names of its variables.
func randomSum(random *rand.Rand, depth int) string {
	name := func() string { return string(rune('a' + random.IntN(3))) }
	if depth == 0 {
		return name()
	}
	operand := func() string { return randomSum(random, random.IntN(depth)) }
	switch random.IntN(5) {
	case 0:
		return fmt.Sprintf("(%s + 3 * %s)", operand(), operand())
	case 1:
		return fmt.Sprintf("[for %s in [%s] : %s][0]", name(), operand(), operand())
	case 2:
		return fmt.Sprintf("{ for a, b in [0, %s] : a => %s }[1]", operand(), operand())
	case 3:
		return fmt.Sprintf("([{ a = %s }][*].a)[0]", operand())
	}
	return fmt.Sprintf("(%s > 20 ? %s : %s)", operand(), operand(), operand())
}

func TestAnInlinedCallHasTheValueOfARealOne(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	parse := func(text string) hclsyntax.Expression {
		parsed, diags := hclsyntax.ParseExpression([]byte(text), "rules.hcl", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		return parsed
	}
	value := func(e hclsyntax.Expression, variables map[string]cty.Value) cty.Value {
		result, diags := e.Value(&hcl.EvalContext{Variables: variables})
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		return result
	}
	caller := map[string]cty.Value{"a": cty.NumberIntVal(2), "b": cty.NumberIntVal(11), "c": cty.NumberIntVal(37)}
	for range 2000 {
		body := randomSum(random, 4)
		call, arguments, parameters := "", map[string]hclsyntax.Expression{}, map[string]cty.Value{}
		for _, name := range []string{"a", "b", "c"} {
			text := randomSum(random, random.IntN(3))
			call += " " + name + "=" + text
			arguments[name], parameters[name] = parse(text), value(parse(text), caller)
		}
		if got, want := value(expr.Substitute(parse(body), arguments), caller), value(parse(body), parameters); !got.RawEquals(want) {
			t.Fatalf("%s with%s: got %#v, want %#v", body, call, got, want)
		}
	}
}
