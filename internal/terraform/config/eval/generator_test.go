package eval_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/configtest"
)

// generatedRoot has what the generated expressions can refer to. A plan gives the input of "made" without its types,
// and nothing of any id or output.
const generatedRoot = `
variable "s" {
  type    = string
  default = 7
}
variable "n" {
  type    = number
  default = "2"
}
variable "none" {
  type    = string
  default = null
}
variable "list" {
  type    = list(string)
  default = ["b", "", 1]
}
variable "set" {
  type    = set(string)
  default = ["b", "a"]
}
variable "map" {
  type    = map(string)
  default = { a = true }
}
variable "empty" {
  type    = map(string)
  default = {}
}
resource "terraform_data" "new" { count = 3 }
resource "terraform_data" "made" {
  input = {
    text = "t", number = 5, none = tostring(null), list = tolist(["q", "p"]), set = toset(["q", "p"]), map = tomap({ a = "1" })
  }
}
`

// moduleTypes holds the type of the one variable of each module, which its output hands on.
var moduleTypes = map[string]string{
	"string": "string", "list": "list(string)", "set": "set(string)", "map": "map(string)", "anylist": "list(any)",
	"object": `object({ a = string, b = optional(string, "*"), c = optional(set(string), []) })`,
}

// forms holds those of each kind of expression. A capital stands for a String, Number, Flag, List or Object, P for any of
// the first three, and A for any. V is the variable of a loop. @TYPE(...) is handed through a module.
var forms = map[byte]struct{ plain, nested []string }{
	'S': {
		[]string{`"a"`, `"b"`, `""`, `"1"`, `"*"`, "V", "V", "var.s", "var.none", "new[0].id", "new[1].id", "made.input.text", "made.input.none", "made.output.text"},
		[]string{
			`"${S}-${N}"`, `"${S}/*"`, `"%{for x in L}${x}%{endfor}"`, `"%{if F}${P}%{endif}"`, `format("%s/%v%%", S, P)`, `format("%d", N)`, `format("%.1s", S)`,
			`join(",", L)`, "L[N]", "O[S]", "element(L, N)", "lookup(O, S, P)", `lookup(O, "a")`, "coalesce(P, S)", "coalesce(null, S)", "one(L)", "upper(S)",
			"tostring(P)", "(F ? S : P)", "(F ? P : S)", "(F ? S : null)", "try(S, S)", "try([A][0].a, S)", "try(L[0], S)", "jsonencode(A)", "new[N].id", "@string(P)", "@object({ a = P }).b",
		},
	},
	'N': {
		[]string{"0", "1", "2", "1", "22", "1.5", "var.n", "var.n", "made.input.number", "made.output.number"},
		[]string{"length(L)", "length(O)", "length(S)", "(N + N)", "(N % 2)", "(F ? N : N)", "try(index(L, S), N)", "try(tonumber(S), N)", "max(N, N)"},
	},
	'F': {
		[]string{"true", "false"},
		[]string{"(A == A)", "(P == P)", "(S != S)", "(L == L)", "(A == null)", "(N < N)", "(F && F)", "(F || F)", "!F", "contains(L, P)", "can(A)", "can(L[N])", "(lookup(O, S, false) == false)"},
	},
	'L': {
		[]string{
			"[]", `["b", "a", "b"]`, `toset(["b", "a"])`, `tolist(["a"])`, "[10, 9]", "var.list", "var.set", "(new[*].id)", "[new[2].id]",
			"made.input.list", "made.input.set", "made.output.set",
		},
		[]string{
			"[S]", "[P, P]", "[S, null]", "concat(L, L)", "flatten([L, [L]])", "compact(L)", "distinct(L)", "sort(L)", "reverse(L)", "toset(L)", "tolist(L)",
			"keys(O)", "values(O)", "slice(L, 0, 1)", "chunklist(L, 2)[0]", "setunion(L, L)", "setsubtract(L, L)", "[for pair in setproduct(L, L) : pair[1]]", "coalescelist(L, L)",
			"[for k, x in L : k]", "[for x in L : X if Y]", "[for k, x in O : X]", "([O, O][*].a)", "(S[*])", `formatlist("<%s>", L)`, "(F ? L : L)", "(F ? L : [])",
			"try(L, L)", `split("-", S)`, "try(jsondecode(A), L)", "@list(L)", "@set(L)", "@anylist(L)", "@object({ a = S, c = L }).c",
		},
	},
	'O': {
		[]string{"{}", `{ a = "b" }`, `{ b = "a", a = 1 }`, `tomap({ a = "" })`, "var.map", "var.empty", "made.input.map", "made.output.map"},
		[]string{
			"{ a = P }", "{ (S) = S, b = P }", "merge(O, O)", "merge(O, null)", `zipmap(["a", "b"], [P, S])`, "zipmap(L, L)", "tomap(O)", "{ for x in L : x => X }",
			"{ for k, v in { for x in L : X => x... } : k => v[0] }", "(F ? O : O)", "(F ? O : {})", "try(O, O)", "@map(O)",
		},
	},
}

// generator writes expressions, and has hcl evaluate them in each of its worlds.
type generator struct {
	random *rand.Rand
	// worlds differ in all that a plan does not know.
	worlds []*hcl.EvalContext
	// planning is the world of a first plan, which has the types that its JSON lacks.
	planning *hcl.EvalContext
	modules  []string
}

var (
	hole       = regexp.MustCompile(`\b[SNFLOPAXYV]\b`)
	resource   = regexp.MustCompile(`\b(new\[|made\.)`)
	moduleForm = regexp.MustCompile(`^@(\w+)\((.*)\)(\.\w)?$`)
)

// expression takes a kind of the forms. X and Y are an S and an F inside a loop.
func (g *generator) expression(kind byte, depth int, isInLoop bool) string {
	switch kind {
	case 'A':
		kind = "SNFLO"[g.random.IntN(5)]
	case 'P':
		kind = "SNF"[g.random.IntN(3)]
	case 'X', 'Y':
		kind, isInLoop = map[byte]byte{'X': 'S', 'Y': 'F'}[kind], true
	case 'V':
		return map[bool]string{true: "x", false: `"c"`}[isInLoop]
	}
	choices := forms[kind].plain
	if depth > 0 {
		choices = forms[kind].nested
	}
	form := resource.ReplaceAllString(choices[g.random.IntN(len(choices))], "terraform_data.$1")
	fill := func(form string, isInLoop bool) string {
		return hole.ReplaceAllStringFunc(form, func(name string) string { return g.expression(name[0], g.random.IntN(max(depth, 1)), isInLoop) })
	}
	if call := moduleForm.FindStringSubmatch(form); call != nil {
		return g.module(call[1], fill(call[2], false)) + call[3]
	}
	return fill(form, isInLoop)
}

// module declares a call, unless Terraform would stop at its argument.
func (g *generator) module(source, argument string) string {
	name := fmt.Sprint("m", len(g.modules))
	ty, defaults, _ := typeexpr.TypeConstraintWithDefaults(parse(moduleTypes[source]))
	for _, world := range append(slices.Clip(g.worlds), g.planning) {
		value, isValid := evaluate(argument, world)
		if isValid && defaults != nil {
			value = defaults.Apply(value)
		}
		value, err := convert.Convert(value, ty)
		if !isValid || err != nil {
			return "[][0]"
		}
		world.Variables[name] = cty.ObjectVal(map[string]cty.Value{"out": value})
	}
	g.modules = append(g.modules, fmt.Sprintf("module %q {\n source = \"./%s\"\n in = %s\n}\n", name, source, argument))
	return "module." + name + ".out"
}

func parse(text string) hclsyntax.Expression {
	expr, diags := hclsyntax.ParseExpression([]byte(text), "generated", hcl.InitialPos)
	if diags.HasErrors() {
		panic(text + ": " + diags.Error())
	}
	return expr
}

func evaluate(text string, world *hcl.EvalContext) (_ cty.Value, isValid bool) {
	value, diags := parse(strings.ReplaceAll(text, "module.m", "m")).Value(world)
	return value, !diags.HasErrors()
}

// newWorld takes the three ids, and the output of "made".
func newWorld(root *config.Module, ids []string, output string) *hcl.EvalContext {
	world := &hcl.EvalContext{Functions: functions.OfTerraform("")}
	world.Functions["try"], world.Functions["can"] = tryfunc.TryFunc, tryfunc.CanFunc
	variables := map[string]cty.Value{}
	for name, variable := range root.Variables {
		variables[name], _ = convert.Convert(variable.Default, variable.Type)
	}
	var instances []cty.Value
	for _, id := range ids {
		instances = append(instances, cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal(id)}))
	}
	made := map[string]cty.Value{}
	made["input"], _ = root.Resources["terraform_data.made"].Expression("input").Value(world)
	if made["output"] = made["input"]; output != "" {
		made["output"], _ = evaluate(output, world)
	}
	world.Variables = map[string]cty.Value{
		"var":            cty.ObjectVal(variables),
		"terraform_data": cty.ObjectVal(map[string]cty.Value{"new": cty.TupleVal(instances), "made": cty.ObjectVal(made)}),
	}
	return world
}

// generated is an expression that hcl can evaluate in every world.
type generated struct {
	text string
	// values holds its value in each, after a trip through JSON.
	values []cty.Value
	// isDecidable is set if the value is the same in each, and hcl knows it while it plans.
	isDecidable bool
}

// generate returns a configuration in which the input of terraform_data.caseN is a JSON list of an unknown id and the
// expression N. The id keeps Terraform from deciding anything before apply.
func generate(t *testing.T, seed uint64, count int) (files map[string]string, cases []generated) {
	t.Helper()
	root := configtest.ReadModule(t, config.Terraform, configtest.Files{"main.tf": generatedRoot})
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), worlds: []*hcl.EvalContext{
		newWorld(root, []string{"id0~", "id1~", "id2~"}, ""),
		newWorld(root, []string{"0id2", "0id1", "0id0"}, `{ text = "a", number = 1, set = toset(["b"]), map = tomap({ a = "b", b = "c" }) }`),
		newWorld(root, []string{"ab", "1", "2"}, `{ text = tostring(null), number = "1", set = tolist(["z", "", "a"]), map = { a = 1 } }`),
	}}
	g.planning = newWorld(root, nil, "")
	unknownID := cty.ObjectVal(map[string]cty.Value{"id": cty.UnknownVal(cty.String)})
	input := g.planning.Variables["terraform_data"].GetAttr("made").GetAttr("input")
	g.planning.Variables["terraform_data"] = cty.ObjectVal(map[string]cty.Value{
		"new":  cty.TupleVal([]cty.Value{unknownID, unknownID, unknownID}),
		"made": cty.ObjectVal(map[string]cty.Value{"input": input, "output": cty.DynamicVal}),
	})
	var blocks strings.Builder
	for len(cases) < count {
		next := generated{text: g.expression('A', 1+g.random.IntN(3), false)}
		for _, world := range g.worlds {
			if value, isValid := evaluate("jsondecode(jsonencode(["+next.text+"]))[0]", world); isValid && value.IsWhollyKnown() {
				next.values = append(next.values, value)
			}
		}
		if len(next.values) == len(g.worlds) {
			planned, isValid := evaluate(next.text, g.planning)
			next.isDecidable = isValid && planned.IsWhollyKnown() && next.values[0].RawEquals(next.values[1]) && next.values[0].RawEquals(next.values[2])
			fmt.Fprintf(&blocks, "resource \"terraform_data\" \"case%d\" {\n input = jsonencode([terraform_data.made.id, %s])\n}\n", len(cases), next.text)
			cases = append(cases, next)
		}
	}
	files = map[string]string{"main.tf": generatedRoot, "cases.tf": blocks.String(), "modules.tf": strings.Join(g.modules, "")}
	for source, ty := range moduleTypes {
		files[source+"/main.tf"] = fmt.Sprintf("variable \"in\" { type = %s }\noutput \"out\" { value = var.in }", ty)
	}
	for i := range cases {
		for _, name := range regexp.MustCompile(`module\.m(\d+)`).FindAllStringSubmatch(cases[i].text, -1) {
			index, _ := strconv.Atoi(name[1])
			cases[i].text += "\n" + g.modules[index]
		}
	}
	return files, cases
}
