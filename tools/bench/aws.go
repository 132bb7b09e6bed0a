//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/moto"
)

// mockAWS is a running moto, and the state of what [awsService] has made in it.
type mockAWS struct {
	server *moto.Server
	state  string
}

func awsRoot(dir string) string {
	return requires("aws", "hashicorp/aws") + fmt.Sprintf("terraform {\n backend \"local\" { path = \"%s/terraform.tfstate\" }\n}\n", dir) + awsService
}

// useAWS starts moto, and applies one root. All other roots get a copy of its state, which spares an apply for each.
func (l *lab) useAWS() {
	if l.aws == nil {
		l.addProvider("aws", "6.46.0")
		l.aws = &mockAWS{server: must(moto.Start(filepath.Join(setUp("scripts/tool.sh", "moto="+moto.Version), "moto_server")))}
		l.env = append(l.env, l.aws.server.Env()...)
	}
	if l.aws.state == "" {
		dir := l.keptFolder("aws-applied", map[string]string{"main.tf": awsRoot("@DIR@")}, "terraform init")
		// moto drops the tags of a new bucket, so it takes a second apply to leave nothing to do.
		l.sh(dir, "rm -f terraform.tfstate*\nterraform apply -auto-approve\nterraform apply -auto-approve", 0)
		l.aws.state = read(filepath.Join(dir, "terraform.tfstate"))
	}
}

// awsEstate is roots with the AWS provider, of which a tenth have one resource to add.
type awsEstate struct {
	l     *lab
	dir   string
	roots int
}

func (l *lab) awsEstate(roots int) awsEstate {
	l.useAWS()
	files := map[string]string{}
	for i := range roots {
		files[rootName(i)+"/main.tf"] = awsRoot("@DIR@/" + rootName(i))
		files[rootName(i)+"/terragrunt.hcl"] = ""
		if changes(i) {
			files[rootName(i)+"/added.tf"] = fmt.Sprintf(awsAddition, i)
		}
	}
	e := awsEstate{l, l.keptFolder(fmt.Sprint("aws-", roots), files, initRoots+"\nterragrunt run --all --working-dir roots -- init"), roots}
	fill(e.dir, awsRules())
	return e
}

func (e awsEstate) changed() int { return (e.roots + 9) / 10 }

func (e awsEstate) stateFile(i int) string {
	return filepath.Join(e.dir, rootName(i), "terraform.tfstate")
}

// reset undoes a run. The added resource overwrites itself in moto.
func (e awsEstate) reset() {
	for i := range e.roots {
		write(e.stateFile(i), e.l.aws.state)
	}
	for _, output := range []string{"json", "plans", "tfassert-out"} {
		must(0, os.RemoveAll(filepath.Join(e.dir, output)))
	}
}

func (e awsEstate) verifyApplied(string) {
	for i := range e.roots {
		confirm("the addition in "+rootName(i), strings.Contains(read(e.stateFile(i)), `"name": "added"`), changes(i))
	}
}

func (e awsEstate) ourSide() side {
	want := strings.TrimSuffix(fmt.Sprintf("%d changed, %d unchanged", e.changed(), e.roots-e.changed()), ", 0 unchanged")
	return side{dir: e.dir, script: planWithTfassert + " --format json", before: e.reset, verify: func(output string) {
		confirm("statuses", statuses(output), want)
		reviewsOf(e.roots)(jsonReport(output))
	}}
}

const planWithXargs = "ls -d roots/* | xargs -P $JOBS -I{} terraform -chdir={} plan -no-color -out=tfplan"

func awsWorkloads() []workload {
	return []workload{{"20 AWS roots: plan and review", 3, func(l *lab) []side {
		const longerJob = "20 AWS roots: plan, review and apply"
		e := l.awsEstate(l.size(20, 2))
		ours, plans := e.ourSide(), plansOf(e.roots, e.changed())
		ours.sequel = &sequel{job: longerJob, script: applyWithTfassert, verify: e.verifyApplied}
		return []side{
			ours,
			{name: "the plans alone, under `xargs`", dir: e.dir, script: planWithXargs, goal: 0.91, before: e.reset, verify: plans},
			{
				name: "Terragrunt and conftest", dir: e.dir, script: planWithTerragrunt, goal: 1.6, before: e.reset,
				verify: func(output string) { plans(output); reviewsOf(e.roots)(output) },
				sequel: &sequel{job: longerJob, script: applyWithTerragrunt, goal: 2.2, verify: e.verifyApplied},
			},
		}
	}}}
}

func oneRootWorkloads() []workload {
	peer := func(ours side) side {
		ours.name, ours.goal = "`plan` and `show -json`, with no review", 0.83
		ours.script = "cd roots/r0000\nterraform plan -no-color -out=tfplan\nterraform show -json tfplan"
		ours.verify = func(output string) {
			confirm("plans with changes", strings.Count(output, "\nPlan: "), 1)
			confirm("plans as JSON", strings.Count(output, `"resource_changes"`), 1)
		}
		return ours
	}
	return []workload{
		{"one changed AWS root: plan and review", 3, func(l *lab) []side {
			ours := l.awsEstate(1).ourSide()
			return []side{ours, peer(ours)}
		}},
		{"one changed root, small provider: plan and review", 15, func(l *lab) []side {
			ours := estateSide(l, 1, map[string]string{"tfassert.hcl": forbidRule}, side{script: planWithTfassert + " --format json"})
			ours.verify = func(output string) { confirm("statuses", statuses(output), "1 changed") }
			return []side{ours, peer(ours)}
		}},
	}
}

// jsonReport returns what follows the progress in our output.
func jsonReport(output string) string {
	return output[strings.LastIndex("\n"+output, "\n{\n"):]
}

// statuses counts the roots in our JSON report, as in "2 changed, 18 unchanged".
func statuses(output string) string {
	var result struct{ Roots []struct{ Status string } }
	must(0, json.Unmarshal([]byte(jsonReport(output)), &result))
	counts := map[string]int{}
	for _, root := range result.Roots {
		counts[root.Status]++
	}
	var parts []string
	for _, status := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[status], " ", status))
	}
	return strings.Join(parts, ", ")
}

// plansOf checks Terraform's own text for that many plans, of which some add one resource.
func plansOf(roots, changed int) func(string) {
	return func(output string) {
		confirm("plans with one addition", strings.Count(output, "1 to add, 0 to change, 0 to destroy"), changed)
		confirm("plans without changes", strings.Count(output, "No changes."), roots-changed)
	}
}

// reviewsOf checks for the warning that each root earns by the value of an attribute.
func reviewsOf(roots int) func(string) {
	return func(output string) { confirm("reviewed plans", strings.Count(output, plantedWarning), roots) }
}
