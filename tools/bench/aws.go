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
	return requires("aws", "hashicorp/aws") + fmt.Sprintf("terraform {\n backend \"local\" { path = \"%s/root.tfstate\" }\n}\n", dir) + awsService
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
		l.sh(dir, "rm -f root.tfstate*\nterraform apply -auto-approve\nterraform apply -auto-approve", 0)
		l.aws.state = read(filepath.Join(dir, "root.tfstate"))
	}
}

// awsEstate is roots with the AWS provider, of which a tenth have one resource to add.
type awsEstate struct {
	l     *lab
	dir   string
	roots int
}

// awsEstate gives each root the further files too. Only an estate named "initialised" is so.
func (l *lab) awsEstate(name string, roots int, further map[string]string) awsEstate {
	l.useAWS()
	files := map[string]string{}
	for i := range roots {
		files[rootName(i)+"/main.tf"] = awsRoot("@DIR@/" + rootName(i))
		files[rootName(i)+"/terragrunt.hcl"] = ""
		for name, content := range further {
			files[rootName(i)+"/"+name] = content
		}
		if changes(i) {
			files[rootName(i)+"/added.tf"] = fmt.Sprintf(awsAddition, i)
		}
	}
	script := lockRoots
	if name == "initialised" {
		script = initRoots
	}
	e := awsEstate{l, l.keptFolder(fmt.Sprint("aws-", name, "-", roots), files, script), roots}
	fill(e.dir, awsRules())
	return e
}

func (e awsEstate) changed() int { return (e.roots + 9) / 10 }

func (e awsEstate) stateFile(i int) string {
	return filepath.Join(e.dir, rootName(i), "root.tfstate")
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
	return side{dir: e.dir, script: fourAtOnce + planWithTfassert + " --format json", before: e.reset, verify: func(output string) {
		confirm("statuses", statuses(output), want)
		reviewsOf(e.roots)(jsonReport(output))
	}}
}

// lockRoots gives every root the lock file of the first.
const lockRoots = `terraform -chdir=roots/r0000 init
for root in roots/*; do [ $root = roots/r0000 ] || cp roots/r0000/.terraform.lock.hcl $root; done`

const planWithXargs = "ls -d roots/* | xargs -P $JOBS -I{} terraform -chdir={} plan -no-color -out=tfplan"

const initAndPlanWithXargs = "ls -d roots/* | xargs -P $JOBS -n 1 sh -ec " +
	"'cd $0; terraform init; terraform plan -no-color -out=tfplan'"

// freshCheckout removes all that init has made, but for the lock files, which are committed.
func freshCheckout(dir string, alsoRemoved ...string) {
	for _, pattern := range append(alsoRemoved, ".terraform", "roots/*/.terraform", "roots/*/.terragrunt-cache") {
		for _, path := range must(filepath.Glob(filepath.Join(dir, pattern))) {
			must(0, os.RemoveAll(path))
		}
	}
}

// freshSides are ours and plain Terraform's.
func (e awsEstate) freshSides(goal float64, alsoRemoved ...string) []side {
	ours := e.ourSide()
	ours.before = func() { e.reset(); freshCheckout(e.dir, alsoRemoved...) }
	return []side{ours, {
		name: "`init` and `plan` under `xargs`, with no review", dir: e.dir, script: fourAtOnce + initAndPlanWithXargs, goal: goal,
		before: ours.before, verify: plansOf(e.roots, e.changed()),
	}}
}

// fourAtOnce starts the script of each side. It is our default on a small machine, where a plan mostly waits.
const fourAtOnce = "[ $JOBS -ge 4 ] || export JOBS=4 TG_PARALLELISM=4\n"

func awsWorkloads() []workload {
	return []workload{
		{"20 AWS roots, fresh checkout: plan and review", 1, func(l *lab) []side {
			const longerJob = "20 AWS roots, fresh checkout: plan, review and apply"
			e := l.awsEstate("fresh", l.size(20, 2), nil)
			sides := e.freshSides(5)
			sides[0].sequel = &sequel{job: longerJob, script: fourAtOnce + applyWithTfassert, verify: e.verifyApplied}
			return append(sides, side{
				name: "Terragrunt and conftest", dir: e.dir, script: fourAtOnce + planWithTerragrunt, goal: 7, before: sides[0].before,
				verify: func(output string) { plansOf(e.roots, e.changed())(output); reviewsOf(e.roots)(output) },
				sequel: &sequel{job: longerJob, script: fourAtOnce + applyWithTerragrunt, goal: 5, verify: e.verifyApplied},
			})
		}},
		{"20 AWS roots, initialised: plan and review", 1, func(l *lab) []side {
			e := l.awsEstate("initialised", l.size(20, 2), nil)
			return []side{e.ourSide(), {
				name: "the plans alone, under `xargs`", dir: e.dir, script: fourAtOnce + planWithXargs, goal: 3, before: e.reset,
				verify: plansOf(e.roots, e.changed()),
			}}
		}},
	}
}

// fourAliases gives a root four more configurations of the provider, each with something to read.
func fourAliases() map[string]string {
	block := strings.Replace(moto.Provider, "{", "{\n alias = \"a%[1]d\"", 1) +
		"data \"aws_region\" \"a%[1]d\" { provider = aws.a%[1]d }\n"
	return map[string]string{"aliases.tf": repeat(4, block)}
}

func otherFreshWorkloads() []workload {
	return []workload{
		{"6 AWS roots with five provider blocks each, fresh checkout", 1, func(l *lab) []side {
			return l.awsEstate("aliases", l.size(6, 2), fourAliases()).freshSides(2)
		}},
		{"6 AWS roots without lock files, fresh checkout", 1, func(l *lab) []side {
			return l.awsEstate("unlocked", l.size(6, 2), nil).freshSides(2, "roots/*/.terraform.lock.hcl")
		}},
		{"20 Google roots, fresh checkout", 1, freshGoogleSides},
	}
}

func freshGrowthWorkloads() []workload {
	return []workload{{"plan and review: AWS roots in a fresh checkout", 1, twoSizes(20, func(l *lab, n int) side {
		return l.awsEstate("fresh", n, nil).freshSides(0)[0]
	})}}
}

// packSide reviews the first plan of many copies of the service with the built-in pack. Terraform's answer to show is
// kept in a file, so that the time is ours alone.
func packSide(l *lab, resources int) side {
	const resourcesInService = 8
	l.useAWS()
	provider, service, _ := strings.Cut(awsService, "}\nresource")
	copies := max(1, resources/resourcesInService)
	dir := l.keptFolder(fmt.Sprint("pack-", copies), map[string]string{
		"main.tf":         provider + "}\n" + repeat(copies, "module \"s%[1]d\" { source = \"./service\" }\n"),
		"service/main.tf": "resource" + service,
		"show.sh":         "#!/bin/sh\nif [ $1 = show ]; then exec cat plan.json; fi\nexec terraform \"$@\"\n",
	}, savePlan+"\nterraform show -json tfplan >plan.json\nchmod +x show.sh")
	fill(dir, awsRules())
	script := "TFASSERT_NO_RELAY=1 tfassert review tfplan --terraform ./show.sh --format json"
	return side{dir: dir, script: script, verify: func(output string) {
		confirm("findings", strings.Count(output, plantedWarning), copies)
	}}
}

func oneRootWorkloads() []workload {
	peer := func(ours side) side {
		ours.name, ours.goal = "`plan` and `show -json`, with no review", 1
		ours.script = "cd roots/r0000\nterraform plan -no-color -out=tfplan\nterraform show -json tfplan"
		ours.verify = func(output string) {
			confirm("plans with changes", strings.Count(output, "\nPlan: "), 1)
			confirm("plans as JSON", strings.Count(output, `"resource_changes"`), 1)
		}
		return ours
	}
	return []workload{
		{"one changed AWS root, fresh checkout: plan and review", 3, func(l *lab) []side {
			sides := l.awsEstate("fresh", 1, nil).freshSides(1.5)
			sides[1].name = "`init` and `plan`, with no review"
			return sides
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
