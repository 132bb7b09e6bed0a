//go:build unix

package relay

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/moto"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// planRequest counts the plans that go through the relay.
func planRequest(program cli.CLI, workdir cli.Workdir, file string, relayed *int, flags ...string) PlanRequest {
	return PlanRequest{
		CLI: program, Workdir: workdir, IsTargeted: cli.Flags(flags).AreTargeting(),
		Source: func() (*config.Tree, error) {
			return eval.Load(new(config.Loader), config.Root{Dir: workdir.Dir, DataDir: workdir.DataDir()})
		},
		Run: func(ctx context.Context, workdir cli.Workdir) (*cli.Transcript, error) {
			if workdir.Getenv("TF_REATTACH_PROVIDERS") != "" {
				*relayed++
			}
			return program.Plan(ctx, workdir, file, flags, func(cli.Event) {})
		},
	}
}

func programOf(t *testing.T) cli.CLI {
	t.Helper()
	return cli.CLI{Path: tftest.Terraform(t).Path, OpenTofu: tftest.Terraform(t).OpenTofu}
}

// comparison is a plan that was made with the relay, and found equal to one without.
type comparison struct {
	*cli.Transcript
	file, json string
	relayed    int
}

var timeOfPlan = regexp.MustCompile(`"timestamp":"[^"]*"`)

// compare fails the test if the plans or the diagnostics differ. Terraform lists some parts of either in any order.
func compare(t *testing.T, relay *Relay, m *tftest.Module, flags ...string) comparison {
	t.Helper()
	program, workdir := programOf(t), cli.Workdir{Dir: m.Dir, Env: m.Env}
	var sides [2]comparison
	var outcomes [2]map[string]any
	for i, workdir := range []cli.Workdir{workdir.With(cli.NoRelayVariable + "=1"), workdir} {
		side := &sides[i]
		side.file = filepath.Join(t.TempDir(), "tfplan")
		var err error
		side.Transcript, err = relay.Plan(t.Context(), planRequest(program, workdir, side.file, &side.relayed, flags...))
		must(t, err)
		var said []any
		for _, d := range side.Diagnostics {
			said = append(said, d.Text())
		}
		outcomes[i] = map[string]any{"exit": side.Exit.Code, "diagnostics": said, "stderr": side.Stderr}
		if side.Succeeded() {
			shown, err := relay.Show(t.Context(), ShowRequest{CLI: program, Workdir: workdir, PlanFile: side.file})
			must(t, err)
			var plan any
			side.json = timeOfPlan.ReplaceAllString(string(shown.JSON), `"timestamp":""`)
			must(t, json.Unmarshal([]byte(side.json), &plan))
			outcomes[i]["plan"] = plan
		}
	}
	for _, outcome := range outcomes {
		if plan, isPlanned := outcome["plan"].(map[string]any); isPlanned {
			for _, name := range []string{"relevant_attributes", "checks"} {
				list, _ := plan[name].([]any)
				slices.SortFunc(list, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			}
		}
		slices.SortFunc(outcome["diagnostics"].([]any), func(a, b any) int { return strings.Compare(a.(string), b.(string)) })
	}
	if diff := cmp.Diff(outcomes[0], outcomes[1], cmpopts.EquateEmpty()); diff != "" || sides[0].relayed != 0 {
		t.Fatalf("with %v, the relayed plan is not the plain one:\n%s", flags, diff)
	}
	return sides[1]
}

func (c comparison) want(t *testing.T, succeeds bool, relayed int) comparison {
	t.Helper()
	if c.Succeeded() != succeeds || c.relayed != relayed {
		t.Fatalf("%d plans were relayed, and the last succeeded: %t\n%+v", c.relayed, c.Succeeded(), c.Transcript)
	}
	return c
}

// pieces returns blocks that a root can have or lack in any combination. Each # becomes a revision.
func pieces(program tftest.CLI) []string {
	all := []string{`
provider "assert" {
  alias        = "lenient"
  max_severity = "warning"
}
data "assert" "lowered" {
  provider  = assert.lenient
  condition = false
}`,
		`resource "assert" "gate" { condition = # >= 0 }`,
		`data "local_file" "relative" { filename = "name.txt" }`,
		`resource "local_file" "written" {
  filename = "out/#.txt"
  content  = "#"
}`,
		`data "check_command" "place" {
  provider = assert
  command  = ` + tftest.ChildHCL("cwd", "env=ROOT_NAME") + `
}`,
		`resource "random_pet" "name" { length = 1 + # }`,
		`module "child" { source = "./child" }`,
		`resource "random_uuid" "imported" {}
import {
  to = random_uuid.imported
  id = "aabbccdd-eeff-0011-2233-445566778899"
}`,
		`resource "random_id" "r#" { byte_length = 2 }
moved {
  from = random_id.r_before
  to   = random_id.r#
}`,
	}
	if program.Has(tftest.Functions) {
		all = append(all, `output "called" { value = provider::assert::between(0, 5, #) }`)
	}
	if program.Has(tftest.Ephemeral) {
		all = append(all, `ephemeral "random_password" "p" { length = 8 + # }
ephemeral "assert" "long" { condition = length(ephemeral.random_password.p.result) > 7 }`)
	}
	return all
}

// Two roots with other folders, environments and versions of a provider share one relay. Plain Terraform applies each
// relayed plan, so the later ones have types that are only in the state.
func TestAccARelayedPlanIsThePlainOne(t *testing.T) {
	t.Parallel()
	random, relay, all := rand.New(rand.NewPCG(22, 1)), new(Relay), pieces(tftest.Terraform(t))
	for i, version := range []string{"3.8.1", "3.9.0"} {
		m := tftest.NewModule(t, map[string]string{
			"name.txt": version, "child/main.tf": `resource "random_integer" "n" {` + "\nmin = 1\nmax = 9\n}",
			"versions.tf": strings.Replace(tftest.RequiredProviders, "assert =", `local = { source = "hashicorp/local" }
random = { source = "hashicorp/random", version = "`+version+`" }
assert =`, 1),
			"main.tf": `module "child" { source = "./child" }`,
		})
		m.UseProviders(tftest.Provider{Name: "random", Version: "3.8.1"}, tftest.Random, tftest.Local)
		m.Env = append(m.Env, "ROOT_NAME=root"+version)
		m.Want(0, "init")
		for round := range 4 {
			var chosen []string
			for _, piece := range all {
				if round == i || random.IntN(2) == 0 {
					piece = strings.ReplaceAll(piece, "_before", fmt.Sprint(round+9))
					chosen = append(chosen, strings.ReplaceAll(piece, "#", fmt.Sprint(round+10)))
				}
			}
			m.Write("main.tf", strings.Join(chosen, "\n"))
			m.Want(0, "get")
			// Terraform refuses a target that leaves out a move.
			targets := []string{"-target=random_pet.name", fmt.Sprint("-target=random_id.r", round+9), fmt.Sprint("-target=random_id.r", round+10)}
			if other := [][]string{{"-destroy"}, {"-refresh=false"}, targets}; round > 0 {
				compare(t, relay, m, other[random.IntN(len(other))]...).want(t, true, 1)
			}
			made := compare(t, relay, m).want(t, true, 1)
			if round == i {
				has(t, made.json, "root"+version, `"content":"`+version)
			}
			m.Want(0, "apply", made.file)
		}
		m.Write("main.tf", all[0]+"\n"+`data "assert" "strict" { condition = false }`)
		if errs := compare(t, relay, m).want(t, false, 1).Diagnostics.Errors(); len(errs) != 1 || errs[0].Address != "data.assert.strict" {
			t.Errorf("got %+v", errs)
		}
	}
}

// Only a provider this large has its schemas cut.
func TestAccARelayedPlanIsThePlainOneWithAWS(t *testing.T) {
	t.Parallel()
	trigger, action := "", ""
	if tftest.Terraform(t).Has(tftest.Actions) {
		trigger = "lifecycle {\n action_trigger {\n events = [after_create]\n actions = [action.aws_sns_publish.news]\n }\n}"
		action = "action \"aws_sns_publish\" \"news\" {\n config {\n topic_arn = \"arn:aws:sns:us-east-1:123456789012:news\"\n message = \"made\"\n }\n}"
	}
	other := strings.NewReplacer("{", "{\n alias = \"other\"", "us-east-1", "eu-west-1").Replace(moto.Provider)
	m := tftest.NewModule(t, map[string]string{
		"providers.tf": moto.Provider + other,
		"terraform.tfstate": fmt.Sprintf(`{"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "x", "resources": [{
"mode": "managed", "type": "aws_s3_bucket", "name": "gone", "provider": "provider[\"registry.%s/hashicorp/aws\"]",
"instances": [{"schema_version": 0, "attributes": {"id": "gone", "bucket": "gone"}}]}]}`,
			map[bool]string{false: "terraform.io", true: "opentofu.org"}[tftest.Terraform(t).OpenTofu]),
		"main.tf": fmt.Sprintf(`
data "aws_region" "first" {}
data "aws_region" "other" { provider = aws.other }
output "regions" { value = "${data.aws_region.first.description}, ${data.aws_region.other.description}" }
resource "aws_ssm_parameter" "password" {
  name  = "password"
  type  = "SecureString"
  value = "hunter2"
  %s
}
%s`, trigger, action),
	})
	if status, body, err := m.UseAWS().S3(http.MethodPut, "gone", ""); status != http.StatusOK {
		t.Fatalf("the bucket was not made: %v %s", err, body)
	}
	m.Want(0, "init")
	relay := new(Relay)
	// The first plan meets the type that only the state has, and gives way to one with all schemas.
	made := compare(t, relay, m).want(t, true, 2)
	has(t, made.json, "US East (N. Virginia), Europe (Ireland)", `"actions":["delete"]`)
	if action != "" {
		has(t, made.json, `"action_invocations"`)
	}

	must(t, os.Remove(filepath.Join(m.Dir, "terraform.tfstate")))
	compare(t, relay, m).want(t, true, 1)
	m.Write("main.tf", `resource "aws_sqs_queu" "typo" {}`)
	has(t, compare(t, relay, m).want(t, false, 1).Diagnostics[0].Detail, "Did you mean")
}
