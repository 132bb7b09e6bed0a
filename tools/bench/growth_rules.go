//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

// linkedInstances routes ids that are still unknown through locals and a module, so that only the source links them.
// Its placeholder is the number of instances. The one with the key "0" is left without a companion.
const linkedInstances = `
resource "terraform_data" "bucket" {
  for_each = toset([for pair in setproduct(range(%d / 10), range(10)) : tostring(pair[0] * 10 + pair[1])])
  input    = "bucket"
}
locals {
  ids = { for key, bucket in terraform_data.bucket : key => bucket.id if key != "0" }
}
module "blocks" {
  source = "./blocks"
  ids    = local.ids
}
`

func rulesGrowthWorkloads() []workload {
	return []workload{
		grow("review: resources in a relation", 2000, relationSide),
		grow("review of a saved plan: instances linked through the source", 200, linkedSide),
		grow("review of a saved plan: module calls, each with a provisioner", 50, moduleCallsSide),
		grow("review of a saved plan: resources under the AWS pack, without `show`", 200, packSide),
		grow("review: saved plans", 10, manySavedPlansSide),
		grow("review: findings in the baseline", 1000, baselineSide),
		grow("eval: resources", 2000, func(l *lab, n int) side {
			s := reviewSide(l, syntheticPlan{resources: n, faultEvery: 100}, threeRules, "text")
			s.script, s.exitCode = `tfassert eval plan.json --address aws_instance.r3 'length(resources("aws_subnet"))'`, 0
			s.verify = func(output string) { confirm("subnets", strings.TrimSpace(output), fmt.Sprint((n-1)/6)) }
			return s
		}),
		grow("test: tests", 100, func(l *lab, n int) side {
			const test = "test \"t%[1]d\" {\n resource \"aws_db_instance\" \"r%[1]d\" {\n actions = [\"delete\"]\n before = {}\n }\n expect = { keep = [\"aws_db_instance.r%[1]d\"] }\n}\n"
			dir := l.folder(map[string]string{
				"tfassert.hcl": "forbid \"keep\" {\n type = \"aws_db_instance\"\n actions = [\"delete\"]\n}\n", "keep.test.hcl": repeat(n, test),
			})
			return side{dir: dir, script: "tfassert test", verify: func(output string) {
				confirm("a count of the tests", regexp.MustCompile(fmt.Sprintf(`\b%d (test|passed)`, n)).MatchString(output), true)
			}}
		}),
	}
}

const savePlan = "terraform init\nterraform plan -out=tfplan"

// savedSide reviews the saved plans in dir, which must have that many findings.
func savedSide(dir, rules string, findings int) side {
	write(filepath.Join(dir, "tfassert.hcl"), rules)
	return side{dir: dir, script: "tfassert review tfplan* --format json", exitCode: 1, verify: func(output string) {
		confirm("findings", strings.Count(output, `Found."`), findings)
	}}
}

func linkedSide(l *lab, instances int) side {
	instances = max(instances, 10)
	dir := l.keptFolder(fmt.Sprint("linked-", instances), map[string]string{
		"main.tf":        fmt.Sprintf(linkedInstances, instances),
		"blocks/main.tf": "variable \"ids\" {}\nresource \"terraform_data\" \"block\" {\n for_each = var.ids\n triggers_replace = each.value\n}\n",
	}, savePlan)
	return savedSide(dir, `
assert "blocked" {
  address       = "terraform_data.bucket"
  condition     = length(used_by(resource, "terraform_data.triggers_replace")) == 1
  error_message = "Found."
}
`, 1)
}

func moduleCallsSide(l *lab, calls int) side {
	dir := l.keptFolder(fmt.Sprint("calls-", calls), map[string]string{
		"main.tf":      repeat(calls, "module \"m%d\" { source = \"./part\" }\n"),
		"part/main.tf": "resource \"terraform_data\" \"r\" {\n provisioner \"local-exec\" { command = \"true\" }\n}\n",
	}, savePlan)
	return savedSide(dir, `
assert "pinned" {
  mode          = "module"
  condition     = self.version != null
  error_message = "Found."
}
assert "only_at_destroy" {
  mode          = "provisioner"
  condition     = self.when == "destroy"
  error_message = "Found."
}
`, 2*calls)
}

func manySavedPlansSide(l *lab, plans int) side {
	dir := l.keptFolder(fmt.Sprint("saved-", plans), map[string]string{"main.tf": rootModule("@DIR@")},
		savePlan+fmt.Sprintf("\nfor i in $(seq 2 %d); do cp tfplan tfplan$i; done", plans))
	return savedSide(dir, "assert \"empty\" {\n type = \"local_file\"\n condition = self.content == \"\"\n error_message = \"Found.\"\n}\n", plans)
}

// baselineSide passes only because the baseline holds every finding.
func baselineSide(l *lab, findings int) side {
	p := syntheticPlan{resources: 2 * findings, faultEvery: 1}
	// A baseline holds no deletion.
	const rules = "baseline = \"known.baseline\"\n" + `waive "keep_databases" { reason = "Agreed." }` + threeRules
	s := reviewSide(l, p, rules, "text")
	l.sh(s.dir, "tfassert review plan.json --write-baseline", 0)
	entries := syntheticAddress.FindAllString(read(filepath.Join(s.dir, "known.baseline")), -1)
	confirm("entries in the baseline", len(entries), strings.Count(strings.Join(p.faults(), " "), "aws_instance."))
	s.exitCode, s.verify = 0, nil
	return s
}
