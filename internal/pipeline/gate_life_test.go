package pipeline_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// gatedModule has three gates, a dependent that can be replaced, and a role whose name comes from a data source.
type gatedModule struct {
	// has says which of the assertion, the probe and the smoke test exist.
	has [3]bool
	// variant changes the gates' arguments, and generation replaces the dependent.
	variant, generation int
	holds               bool
}

func (m gatedModule) files() files {
	optional := []string{"", `error_message = "No."`, `on_unknown = "warning"`, `severity = "error"`}[m.variant%4]
	count := func(gate int) int { return map[bool]int{true: 1}[m.has[gate]] }
	return files{
		"main.tf": tftest.RequiredProviders + fmt.Sprintf(`
resource "assert" "gate" {
  count  = %[1]d
  checks = { "v%[4]d" = { condition = %[6]t } }
  %[7]s
}
resource "check_command" "probe" {
  count    = %[2]d
  provider = assert
  command  = %[8]s
  timeout  = "1%[4]ds"
  %[7]s
}
resource "check_command" "smoke" {
  count    = %[3]d
  provider = assert
  when     = "apply"
  triggers = terraform_data.dependent.id
  command  = %[8]s
  timeout  = "1%[4]ds"
}
resource "terraform_data" "dependent" {
  triggers_replace = %[5]d
  depends_on       = [assert.gate, check_command.probe]
}
module "app" {
  source     = "./app"
  depends_on = [assert.gate, check_command.probe]
}`, count(0), count(1), count(2), m.variant, m.generation, m.holds, optional, tftest.ChildHCL("need=1:permit")),
		"app/main.tf": `
data "terraform_remote_state" "names" {
  backend = "local"
  config  = { path = "names.json" }
}
resource "terraform_data" "role" { triggers_replace = data.terraform_remote_state.names.outputs.role }`,
		"names.json": `{"version": 4, "terraform_version": "1.0.0", "serial": 1, "lineage": "x",
"outputs": {"role": {"type": "string", "value": "deployer"}}}`,
	}
}

var idInState = regexp.MustCompile(`(?s)"name": ?"(dependent|role)".*?"id": ?"([^"]+)"`)

func (p *project) dependentIDs() map[string]string {
	ids := map[string]string{}
	for _, match := range idInState.FindAllStringSubmatch(p.Read("terraform.tfstate"), -1) {
		ids[match[1]] = match[2]
	}
	return ids
}

func TestAccAGateCostsNoDependentUnreported(t *testing.T) {
	t.Parallel()
	random, module := rand.New(rand.NewPCG(21, 4)), gatedModule{holds: true}
	p := newProject(t, module.files())
	p.Want(0, "init")
	p.Want(0, "apply", "-auto-approve")
	applied, seen := module, map[string]int{}
	// isSettled is set while the state is that of the last plan.
	for step, isSettled := 0, true; step < 40; step++ {
		if gate := random.IntN(6); gate < 3 {
			module.has[gate] = !module.has[gate] || random.IntN(2) == 0
		}
		module.variant, module.generation = module.variant+random.IntN(3), module.generation+random.IntN(2)
		module.holds = random.IntN(8) > 0
		permitted, flaps := random.IntN(8) > 0, random.IntN(2) == 0
		for name, content := range module.files() {
			p.Write(name, content)
		}
		p.Write("permit", map[bool]string{true: "x"}[permitted])
		before := p.dependentIDs()
		describe := fmt.Sprintf("step %d, from %+v to %+v, flaps: %t", step, applied, module, flaps)

		if module.has[0] && !module.holds || module.has[1] && !permitted {
			p.Want(1, "plan")
			seen["fail"]++
			continue
		}
		if step%13 == 12 {
			p.Want(0, "destroy", "-auto-approve")
			applied, isSettled = gatedModule{}, false
			continue
		}
		p.Want(0, "plan", "-out=saved")
		var rules []string
		for _, finding := range p.run(0, "review", "saved", "--gates-only").result().Findings {
			rules = append(rules, finding.Rule)
		}
		keepsGates := isSettled && slices.Equal(applied.has[:2], module.has[:2])
		if keepsGates && rules != nil {
			t.Errorf("%s: got the findings %v, though no gate changes", describe, rules)
		}

		if flaps {
			p.Write("permit", "")
		}
		output, err := p.Command("apply", "saved").CombinedOutput()
		after := p.dependentIDs()
		for name, cost := range map[string]struct {
			isPaid bool
			rule   string
		}{
			"dependent": {after["dependent"] == "", policy.DeleteBeforeGate},
			"role":      {after["role"] != before["role"], policy.GateDefersData},
		} {
			if before[name] != "" && cost.isPaid {
				if seen[cost.rule]++; !slices.Contains(rules, cost.rule) {
					t.Errorf("%s: the %s was lost, and the findings were %v\n%s", describe, name, rules, output)
				}
			}
		}
		if strings.Contains(string(output), "bug") || err != nil && !strings.Contains(string(output), "check failed") {
			t.Fatalf("%s:\n%s", describe, output)
		}
		if keepsGates && flaps && module.has[1] && applied.generation != module.generation && applied.variant != module.variant {
			seen["a harmless flap"]++
		}
		applied, isSettled = module, err == nil || after["dependent"] != "" && keepsGates
	}
	for _, kind := range []string{"fail", "a harmless flap", policy.DeleteBeforeGate, policy.GateDefersData} {
		if seen[kind] == 0 {
			t.Errorf("no step had %s: %v", kind, seen)
		}
	}
}
