package functions_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) { tftest.Main(m) }

func expressions(t *testing.T, files ...string) (lines []string) {
	t.Helper()
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join("testdata", file))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(content)) {
			if !strings.HasPrefix(line, "#") {
				lines = append(lines, strings.TrimSpace(line))
			}
		}
	}
	return lines
}

// evaluate returns an expression's value in JSON, or what the console prints in its place.
func evaluate(t *testing.T, dir, source string) string {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte("jsonencode("+source+")"), "test", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	value, diags := expr.Value(&hcl.EvalContext{
		Functions: functions.All(dir),
		Variables: map[string]cty.Value{"local": cty.ObjectVal(map[string]cty.Value{
			"unknown": cty.UnknownVal(cty.String), "dynamic": cty.DynamicVal, "secret": cty.StringVal("hunter2").Mark("sensitive"),
		})},
	})
	switch {
	case diags.HasErrors():
		return diags.Error()
	case !value.IsKnown():
		return "(known after apply)"
	case value.IsMarked():
		return "(sensitive value)"
	}
	return value.AsString()
}

func TestAccFunctionsAgreeWithTheConsole(t *testing.T) {
	t.Parallel()
	files := []string{"common.txt"}
	if tftest.Terraform(t).Has(tftest.Feature{Terraform: "1.15", OpenTofu: "1.11"}) {
		files = append(files, "recent.txt")
	}
	if tftest.Terraform(t).OpenTofu {
		files = append(files, "opentofu.txt")
	}
	sources := expressions(t, files...)
	module := tftest.NewModule(t, map[string]string{"data/a.txt": "a\n", "data/sub/b.md": "", "data/c.tf.bak": "", "main.tf": `
resource "terraform_data" "new" { input = 1 }
locals {
  unknown = terraform_data.new.id
  dynamic = jsondecode(terraform_data.new.id)
  secret  = sensitive("hunter2")
}`})

	// The console prints only its last result, a tuple with an element on each line.
	console := module.Command("console")
	console.Stdin = strings.NewReader("[jsonencode(" + strings.Join(sources, "), jsonencode(") + ")]\n")
	out, err := console.CombinedOutput()
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(lines) != len(sources)+2 {
		t.Fatalf("the console gave %d lines for %d expressions: %v\n%s", len(lines), len(sources), err, out)
	}
	for i, source := range sources {
		want := strings.TrimSuffix(strings.TrimSpace(lines[i+1]), ",")
		if strings.HasPrefix(want, `"`) {
			if err := json.Unmarshal([]byte(want), &want); err != nil {
				t.Fatal(err)
			}
		}
		if got := evaluate(t, module.Dir, source); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

// notTerraforms are the functions that no console has.
var notTerraforms = []string{"cidrs_overlap", "isknown", "version_matches"}

func TestEveryFunctionIsComparedAndDocumented(t *testing.T) {
	t.Parallel()
	sources := strings.Join(expressions(t, "common.txt", "recent.txt", "opentofu.txt"), "\n")
	guide, err := os.ReadFile(filepath.Join(tftest.RepositoryRoot(), "docs", "reference", "rule-language.md"))
	if err != nil {
		t.Fatal(err)
	}
	for name := range functions.All(".") {
		if !regexp.MustCompile(`\b`+name+`\(`).MatchString(sources) && !slices.Contains(notTerraforms, name) {
			t.Errorf("no expression calls %s", name)
		}
		if !strings.Contains(string(guide), "`"+name+"`") {
			t.Errorf("the guide does not list %s", name)
		}
	}
}

func TestWhatNoConsoleCanTell(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		`[contains(["a"], null), contains(["a", null], null)]`:                              "[false,true]",
		`[coalescelist(null, ["a"]), coalescelist(["b"], null), can(coalescelist(null))]`:   `[["a"],["b"],false]`,
		`[isknown(null), isknown("a"), isknown(local.dynamic), isknown([[local.unknown]])]`: "[true,true,false,false]",
		`isknown(local.secret)`: "(sensitive value)",
		`[version_matches("1.9.1", ">= 1.9"), version_matches("1.5.7", "~> 1.9")]`:         "[true,false]",
		`version_matches(local.unknown, "1")`:                                              "(known after apply)",
		`[cidrs_overlap([]), cidrs_overlap(["10.0.0.0/8", local.unknown, "10.1.0.0/16"])]`: "[false,true]",
		`cidrs_overlap(["10.0.0.0/8", local.dynamic])`:                                     "(known after apply)",
		`[can(cidrs_overlap([null])), can(cidrs_overlap(["x", local.unknown]))]`:           "[false,false]",
		`[for tags in [{ a = 1, b = local.unknown }] : [try(tags, {}).a, can(tags)]]`:      "[[1,true]]",
		`[for tags in [{ a = 1, b = local.unknown }] : can([tonumber(tags.b)])]`:           "(known after apply)",
	} {
		if got := evaluate(t, ".", source); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestLimitsAreNotCaught(t *testing.T) {
	t.Parallel()
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	aliases := []string{"a0: &a0 [x, x]"}
	for i := 1; i < 40; i++ {
		aliases = append(aliases, fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]", i, i-1))
	}
	for _, source := range []string{
		`setproduct(range(1000), range(1000), range(1000))`, `indent(1e12, "a")`, `indent(1e4, format("%s", replace(format("%9999s", ""), " ", "\n")))`,
		`format("%99999999999s", "a")`, `format("%.99999999999f", 1)`, `formatlist("%999999s", range(1000))`,
		`join(format("%999999s", ""), range(1000))`, `replace(format("%9999s", ""), "/ /", format("%9999s", ""))`,
		`jsondecode("` + nested(101) + `")`, `yamldecode("` + nested(101) + `")`, `yamldecode("` + nested(20_000) + `")`, `yamldecode("` + strings.Join(aliases, `\n`) + `")`,
		`jsondecode("[1e99999999]")`, `tonumber("1e99999999")`, `parseint(format("%09999d", 1), 10)`, fmt.Sprintf("file(%q)", os.DevNull),
	} {
		if runtime.GOOS == "windows" && strings.HasPrefix(source, "file") {
			continue
		}
		expr, _ := hclsyntax.ParseExpression([]byte("try(can("+source+"), 1)"), "test", hcl.InitialPos)
		if _, diags := expr.Value(&hcl.EvalContext{Functions: functions.All(".")}); functions.Fatal(diags) == nil {
			t.Errorf("%.60s: got %v", source, diags)
		}
	}
	for _, source := range []string{`jsondecode("` + nested(100) + `")`, `yamldecode("` + nested(100) + `")`} {
		if got := evaluate(t, ".", source); got != nested(100) {
			t.Errorf("%.20s: got %s", source, got)
		}
	}
}

// A null in a plan has no type, and cty takes an argument without a type to be unknown unless told otherwise.
// A rule would then be undecided, and might only warn, about values that are all known.
func TestNullNeverGivesUnknown(t *testing.T) {
	t.Parallel()
	samples := []string{`null`, `"a"`, `1`, `["a"]`, `[null]`, `{ a = null }`, `[{ a = null }]`}
	for name, function := range functions.All(".") {
		calls := []string{""}
		for i := range len(function.Params()) + 2 {
			var longer []string
			for _, call := range calls {
				if source := fmt.Sprintf("%s(%s)", name, call); evaluate(t, ".", source) == "(known after apply)" {
					t.Errorf("%s is unknown", source)
				}
				for _, sample := range samples {
					longer = append(longer, call+sample+",")
				}
			}
			if calls = longer; i >= len(function.Params()) && function.VarParam() == nil {
				break
			}
		}
	}
}
