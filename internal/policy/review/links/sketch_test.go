package links_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/links"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/ruletest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// The same blocks must have the same links, and the same known parts, in a test of rules and in a real plan.
func TestAccASketchAgreesWithTheRealPlan(t *testing.T) {
	t.Parallel()
	plain := []string{"a.id", "a.input", "b[0].id", "b[1].id", `c["k"].id`, `"x"`, "repeats.output"}
	nested := []string{
		`(a.input == "x" ? E : E)`, `(a.input == "y" ? E : null)`, `(a.id == "x" ? E : E)`, "[E, E][1]", "{ k = E }.k", "try(E, E)", "upper(E)",
		`"${E}/*"`, `"${E}-logs"`, "element(b[*].id, 3)", `coalesce("", E)`, `join(",", [E, E])`, "jsonencode({ k = E, n = 1 })", "one(toset([E]))",
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	var expression func(depth int) string
	expression = func(depth int) string {
		if depth == 0 {
			return plain[random.IntN(len(plain))]
		}
		forms := nested
		if depth < 2 {
			forms = slices.DeleteFunc(slices.Clone(nested), func(form string) bool { return strings.Contains(form, "null") })
		}
		return regexp.MustCompile("E").ReplaceAllStringFunc(forms[random.IntN(len(forms))], func(string) string { return expression(random.IntN(depth)) })
	}
	qualify := regexp.MustCompile(`\b(a\.|b\[|c\[|repeats\.)`)
	mainTF := `resource "terraform_data" "a" { input = "x" }
resource "terraform_data" "b" { count = 2 }
resource "terraform_data" "c" { for_each = toset(["k"]) }
resource "terraform_data" "repeats" { input = terraform_data.b[1].id }
`
	sketch := `resource "terraform_data" "a" { after = { input = "x" } }
resource "terraform_data" "b" { key = 0 }
resource "terraform_data" "b" { key = 1 }
resource "terraform_data" "c" { key = "k" }
resource "terraform_data" "repeats" { after = { input = terraform_data.b[1].id } }
`
	inputs := []string{`a.input == "x" ? "p" : "q"`}
	for range 150 {
		inputs = append(inputs, expression(1+random.IntN(2)))
	}
	var planned, sketchedCases strings.Builder
	for i, input := range inputs {
		input = qualify.ReplaceAllString(input, "terraform_data.$1")
		fmt.Fprintf(&planned, "resource \"terraform_data\" \"case%d\" { input = %s }\n", i, input)
		fmt.Fprintf(&sketchedCases, "resource \"terraform_data\" \"case%d\" { after = { input = %s } }\n", i, input)
	}
	module := tftest.NewModule(t, map[string]string{"main.tf": mainTF + planned.String(), "rules.test.hcl": "test \"all\" {\n" + sketch + sketchedCases.String() + "expect = {}\n}"})
	p := makePlan(t, module)
	file, err := ruletest.Read(filepath.Join(module.Dir, "rules.test.hcl"))
	if err != nil {
		t.Fatal(err)
	}
	test := file.Tests[0]
	answers := func(finder *links.Finder, r *plan.Resource) string {
		return fmt.Sprint(describe(finder.Uses(r, "input")), "; ", describeConfigured(finder.Configured(r, "input")), "; ",
			describeDocument(finder.Document(r, "input")))
	}
	sketched, linked := links.OfSketch(test.Sketch, test.Facts.Sketch), 0
	for _, r := range test.Sketch.Resources {
		if got, want := answers(sketched, r), answers(p.saved, p.byAddress[r.Address]); got != want {
			index, _ := strconv.Atoi(strings.TrimPrefix(r.Name, "case"))
			t.Errorf("%s = %s\nsketch: %s\n  real: %s", r.Address, inputs[index], got, want)
		}
		if used, undecided := sketched.Uses(r, "input"); len(used) > 0 && undecided == "" {
			linked++
		}
	}
	if linked < len(inputs)/2 {
		t.Errorf("only %d of %d arguments have decided links", linked, len(inputs))
	}
}
