package config

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

var expressionCount = flag.Int("expressions", 10_000, "how many to generate")

// forms holds those of each kind of expression. A capital stands for a String, Number, Flag, List or Object, and A for any.
// The first few of a kind hold no other.
var forms = map[byte][]string{
	'S': {`"a"`, `"b"`, `""`, `"1"`, "x", "var.s", `"${S}-${N}"`, `"%{for v in L}${v}%{endfor}"`, `format("%s/%v%%", S, S)`, `format("%d", N)`, `join(",", L)`,
		"L[N]", "O[S]", "element(L, N)", "lookup(O, S, S)", "lookup(O, S)", "coalesce(S, S)", "coalesce(null, S)", "one(L)", "upper(S)", "tostring(A)", "(F ? S : S)", "try(S, S)", "try(A.a, S)"},
	'N': {"0", "1", "2", "10", "-1", "1.5", "length(L)", "length(O)", "length(S)", "(N + N)", "(N % N)", "(F ? N : N)", "try(index(L, S), N)"},
	'F': {"true", "false", "true", "false", "true", "false", "(A == A)", "(S != S)", "(A == null)", "(N < N)", "(F && F)", "(F || F)", "!F", "contains(L, S)", "can(A)", "can(L[N])"},
	'L': {"[]", `["b", "a", "b"]`, `toset(["b", "a"])`, `tolist(["a"])`, `["10", "9"]`, "var.l", "[S]", "[S, S]", "[S, null]", "concat(L, L)", "flatten([L, [L]])", "compact(L)", "distinct(L)",
		"sort(L)", "reverse(L)", "toset(L)", "tolist(L)", "keys(O)", "values(O)", "slice(L, N, N)", "chunklist(L, N)[0]", "setunion(L, L)", "setproduct(L, L)[1]", "coalescelist(L, L)",
		"[for k, v in L : k]", "[for x in L : S if F]", "[for k, x in O : S]", "([O, O][*].a)", "(S[*])", `formatlist("<%s>", L)`, `(F ? L : toset(["c"]))`, "(F ? L : [])", "(F ? L : var.l)", "try(L, L)", `split("-", S)`},
	'O': {"{}", `{ a = "b" }`, `{ b = "a", a = "1" }`, `tomap({ a = "" })`, "{}", "var.o", "{ a = S }", "{ (S) = S, b = S }", "merge(O, O)", "merge(O, null)", "zipmap(L, L)", "tomap(O)",
		"{ for x in L : x => S }", "{ for k, v in { for x in L : S => x... } : k => v[0] }", "(F ? O : O)", "try(O, O)"},
}

var hole = regexp.MustCompile(`\b[SNFLOA]\b`)

func randomExpression(random *rand.Rand, kind byte, depth int) string {
	if kind == 'A' {
		kind = "SNFLO"[random.IntN(5)]
	}
	choices := forms[kind]
	if depth == 0 {
		choices = choices[:6]
	}
	return hole.ReplaceAllStringFunc(choices[random.IntN(len(choices))], func(name string) string {
		return randomExpression(random, name[0], random.IntN(depth))
	})
}

// plainText leaves out what a value here has only roughly: the types of collections, and of the primitives in them.
func plainText(value cty.Value) string {
	encoded, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	return strings.ReplaceAll(string(encoded), `"`, "")
}

// Whatever we claim to know, with or without the variables, is what hcl makes of the expression with them.
func TestEvaluationAgreesWithHCL(t *testing.T) {
	t.Parallel()
	variables := cty.ObjectVal(map[string]cty.Value{
		"s": cty.StringVal("b"),
		"l": cty.ListVal([]cty.Value{cty.StringVal("b"), cty.StringVal("")}),
		"o": cty.MapVal(map[string]cty.Value{"a": cty.StringVal("a")}),
	})
	context := &hcl.EvalContext{Functions: library(), Variables: map[string]cty.Value{"var": variables, "x": cty.StringVal("c")}}
	random := rand.New(rand.NewPCG(1, 1))
	valid, known, failures := 0, 0, 0
	for range *expressionCount {
		text := randomExpression(random, 'A', 3)
		expr, diags := hclsyntax.ParseExpression([]byte(text), "test", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(text, diags)
		}
		want, diags := expr.Value(context)
		if diags.HasErrors() || !want.IsWhollyKnown() {
			want = cty.NilVal
		} else {
			valid++
		}
		hidden := object([]entry{{stringValue("s"), unknown}, {stringValue("l"), unknown}, {stringValue("o"), unknown}})
		for _, given := range []*value{plainValue(variables), hidden} {
			tree := &Tree{Module: &Module{}, root: &Root{}}
			result := tree.Evaluate().top.scope().bind("var", given).bind("x", stringValue("c")).evaluate(expr)
			got := result.toCty()
			if want == cty.NilVal || result.kind != errorKind && !got.IsWhollyKnown() {
				continue
			}
			if given != hidden {
				known++
			}
			if result.kind == errorKind || plainText(got) != plainText(want) {
				t.Errorf("%s, variables hidden %v\n got %#v\nwant %#v", text, given == hidden, got, want)
				if failures++; failures > 40 {
					t.FailNow()
				}
			}
		}
	}
	if known < valid*9/10 || valid < *expressionCount/2 {
		t.Errorf("%d expressions are valid, and %d of them known", valid, known)
	}
}
