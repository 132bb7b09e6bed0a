package builtin_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

var seed = flag.Uint64("seed", 1, "of the generated gates")

func TestMain(m *testing.M) { tftest.Main(m) }

const gatedRoot = tftest.RequiredProviders + `
variable "given" { default = "v" }
variable "passing" {
  ephemeral = true
  default   = "e"
}
resource "terraform_data" "new" { input = "known" }
ephemeral "random_password" "now" { length = 8 }
ephemeral "random_password" "later" { length = length(terraform_data.new.id) }
ephemeral "random_password" "after_later" { length = length(ephemeral.random_password.later.result) }
resource "terraform_data" "keyed" { for_each = toset(["a"]) }
data "assert" "later" { condition = terraform_data.new.id != "" }
data "assert" "now" { condition = true }
locals { both = { id = terraform_data.new.id, known = "k" } }
module "pass" {
  source = "./pass"
  in     = local.both
}
`

// generateGates returns gates that all hold, whenever they run. Each compares a string, which is S in the forms.
func generateGates(count int) (conditions []string) {
	plain := []string{
		`"c"`, "var.given", "var.passing", "local.both.known", "local.both.id", "module.pass.out.known", "module.pass.out.id", "terraform_data.new.input",
		"ephemeral.random_password.now.result", "ephemeral.random_password.later.result", "ephemeral.random_password.after_later.result",
		`file("text")`, "timestamp()", "plantimestamp()",
	}
	nested := []string{
		"upper(S)", `"${S}-${S}"`, "[S, S][0]", "try({ a = S, b = S }.a, S)", "try({ a = S, b = S }, null).a", "coalesce(S, S)", "tostring(length([S, S]))",
		`(var.given == "v" ? S : S)`, "(S != null ? S : S)", `(var.given == "v" || S == "" ? "y" : "n")`, "tostring(length(compact([S])))",
		"tostring(can(S))", "tostring(length(toset([S, S])))", `[for s in [S, S] : "x"][0]`, "base64sha256(S)",
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	var text func(depth int) string
	text = func(depth int) string {
		if depth == 0 {
			return plain[random.IntN(len(plain))]
		}
		return regexp.MustCompile(`\bS\b`).ReplaceAllStringFunc(nested[random.IntN(len(nested))], func(string) string { return text(random.IntN(depth)) })
	}
	for _, first := range plain {
		conditions = append(conditions, "length("+first+") > 0")
	}
	for len(conditions) < count {
		conditions = append(conditions, "length("+text(1+random.IntN(2))+") > 0")
	}
	return conditions
}

// deferred reviews the saved plan, and returns the addresses of the deferred_gate findings.
func deferred(t *testing.T, module *tftest.Module, facts review.Facts) map[string]bool {
	t.Helper()
	p, err := plan.ParseOne([]byte(module.Want(0, "show", "-json", "tfplan").Stdout))
	if err != nil {
		t.Fatal(err)
	}
	facts.Source = func() (*config.Tree, error) {
		return eval.LoadSaved(filepath.Join(module.Dir, "tfplan"), config.Root{Dir: module.Dir})
	}
	reviewed, err := review.Review(policy.Policy{}, p, facts)
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]bool{}
	for _, finding := range reviewed.Findings {
		block := addrs.WithoutKeys(finding.Address)
		found[block] = found[block] || finding.Rule == policy.DeferredGate
	}
	return found
}

func TestAccDeferredGatesAgreeWithTheEvents(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Ephemeral)
	conditions, gates := generateGates(120), ""
	// OpenTofu also waits for what a gate depends on in these ways.
	for _, rest := range []string{
		"for_each = terraform_data.keyed", `count = terraform_data.new.input == "known" ? 1 : 0`, `count = local.both.known == "k" ? 1 : 0`,
		"depends_on = [data.assert.later]", "depends_on = [data.assert.now]", "depends_on = [module.pass]",
		"lifecycle {\n precondition {\n condition = terraform_data.new.input != \"\"\n error_message = \"No.\"\n}\n}",
		"lifecycle {\n postcondition {\n condition = local.both.known != \"\"\n error_message = \"No.\"\n}\n}",
		"lifecycle {\n postcondition {\n condition = self.passed\n error_message = \"No.\"\n}\n}",
	} {
		conditions = append(conditions, "var.passing != \"\"\n"+rest)
	}
	for i, condition := range conditions {
		gates += fmt.Sprintf("ephemeral \"assert\" \"g%d\" {\n condition = %s\n}\n", i, condition)
	}
	module := tftest.NewModule(t, map[string]string{
		"main.tf": gatedRoot + gates, "text": "t", "pass/main.tf": "variable \"in\" {}\noutput \"out\" { value = var.in }",
	})
	module.UseProviders(tftest.Random)
	module.Want(0, "init")
	opened := map[string]bool{}
	for line := range strings.Lines(module.Want(0, "plan", "-json", "-out=tfplan").Stdout) {
		if event := (cli.Event{}); json.Unmarshal([]byte(line), &event) == nil && event.OpensEphemeral() {
			opened[event.Hook.Resource.Address] = true
		}
	}
	bySource := deferred(t, module, review.Facts{})
	byEvents := deferred(t, module, review.Facts{Observed: true, OpenedEphemerals: opened})
	ran, needless := 0, 0
	for i, condition := range conditions {
		address := fmt.Sprint("ephemeral.assert.g", i)
		ranInPlan := opened[address] || opened[address+"[0]"] || opened[address+`["a"]`]
		if byEvents[address] == ranInPlan || !ranInPlan && !bySource[address] {
			t.Errorf("%s: opened %v, deferred by the events %v, and by the source %v", condition, ranInPlan, byEvents[address], bySource[address])
		}
		if ranInPlan {
			ran++
		}
		if ranInPlan && bySource[address] {
			needless++
			t.Log("ran, but is reported:", condition)
		}
	}
	if ran < len(conditions)/5 || ran > len(conditions)*4/5 || needless > ran/10 {
		t.Errorf("of %d gates, %d ran, and %d of those are reported", len(conditions), ran, needless)
	}
}

func TestAccSourceThatWasNotReadHidesNoGate(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Ephemeral)
	deep := strings.Repeat("(", 1001) + "terraform_data.new.id" + strings.Repeat(")", 1001)
	module := tftest.NewModule(t, map[string]string{
		"main.tf": tftest.RequiredProviders + `resource "terraform_data" "new" {}`,
		"gate.tf": `ephemeral "assert" "g" { condition = ` + deep + ` != "" }`,
	})
	module.Want(0, "init")
	module.Want(0, "plan", "-out=tfplan")
	if found := deferred(t, module, review.Facts{}); !found[""] {
		t.Errorf("got %v", found)
	}
}
