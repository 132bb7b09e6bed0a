//go:build unix

package main

import (
	"fmt"
	"strings"
)

// These workloads look for time or memory that grows faster than the job.

func reviewGrowthWorkloads() []workload {
	usual := syntheticPlan{resources: 2000, faultEvery: 100}
	review := func(change func(p *syntheticPlan, n int) (rules string), format string) func(*lab, int) side {
		return func(l *lab, n int) side {
			p := usual
			rules := threeRules + change(&p, n)
			return reviewSide(l, p, rules, format)
		}
	}
	workloads := []workload{
		grow("review: resources", 2000, review(func(p *syntheticPlan, n int) string { p.resources = n; return "" }, "text")),
		grow("review: rules, over 2,000 resources", 50, review(func(_ *syntheticPlan, n int) string {
			return repeat(n, "assert \"size%[1]d\" {\n type = \"aws_*\"\n condition = self.size + %[1]d >= 0\n}\n")
		}, "text")),
		grow("review: waivers", 500, review(func(p *syntheticPlan, n int) string {
			p.resources, p.faultEvery = 3*n, 1
			return repeat(n, "waive \"owned\" {\n address = \"*.r%[1]d0\"\n reason = \"Soon.\"\n}\n")
		}, "json")),
		grow("review: depth of modules", 5, review(func(p *syntheticPlan, n int) string { p.depth = n; return "" }, "text")),
		grow("review: bytes in one attribute of 100 resources", 50_000, review(func(p *syntheticPlan, n int) string {
			p.resources, p.padding = 100, n
			return "assert \"script\" {\n type = \"aws_*\"\n condition = startswith(self.user_data, \"x\")\n}\n"
		}, "text")),
	}
	for _, format := range []string{"text", "json", "markdown", "junit", "sarif"} {
		workloads = append(workloads, grow("review: failures, as "+format, 1000, review(func(p *syntheticPlan, n int) string {
			p.resources, p.faultEvery = 2*n, 1
			return ""
		}, format)))
	}
	return workloads
}

func planGrowthWorkloads() []workload {
	quick := job{program: "echo", args: `"%[1]d"`}
	return []workload{
		grow("plan: `commands`", 1000, func(l *lab, n int) side { return planSide(l, "", quick.commands(n), 0) }),
		grow("plan: `checks`", 1000, func(l *lab, n int) side { return planSide(l, "", checks(n), 0) }),
		grow("plan: failing `checks`", 1000, func(l *lab, n int) side {
			s := planSide(l, "", checks(n), 0)
			s.script, s.exitCode = plan+" -var limit=0", 1
			s.verify = func(output string) { confirm("failures", strings.Count(output, "Past "), n) }
			return s
		}),
		grow("plan: KiB of JSON output, matched and masked", 1600, outputSide),
		grow("plan: calls of `that`", 1000, func(l *lab, n int) side {
			calls := repeat(n, "provider::assert::that(var.limit > %[1]d, \"Past %[1]d.\"),\n")
			return planSide(l, "", requiresAssert+limitVariable+"output \"all\" {\n value = alltrue([\n"+calls+"])\n}\n", 0)
		}),
		grow("plan: attributes given to `at_most_one_of`", 1000, func(l *lab, n int) side {
			call := "provider::assert::at_most_one_of({\n" + repeat(n, "a%d = null\n") + "})"
			return planSide(l, "", requiresAssert+"data \"assert\" \"one\" {\n condition = "+call+"\n}\n", 0)
		}),
	}
}

func outputSide(l *lab, kibibytes int) side {
	s := planSide(l, "", requiresAssert+`
data "check_command" "large" {
  provider              = assert
  command               = ["cat", "output.json"]
  sensitive_environment = { TOKEN = "token-0123" }
  expect_stdout         = "\"ready\":\\s*true"
  expect_json           = { ready = true }
}
`, 0)
	const item = `{"note":"a\tline, with token-0123 in it","count":1234567890123},`
	write(s.dir+"/output.json", `{"items":[`+strings.Repeat(item, kibibytes<<10/len(item))+`null],"ready":true}`)
	return s
}

func grow(name string, usual int, build func(*lab, int) side) workload {
	return workload{name, 3, twoSizes(usual, build)}
}

func twoSizes(usual int, build func(*lab, int) side) func(*lab) []side {
	return func(l *lab) []side {
		usual := l.size(usual, max(1, usual/100))
		sides := []side{build(l, usual), build(l, 10*usual)}
		sides[0].name, sides[1].name = fmt.Sprint(usual), fmt.Sprint(10*usual)
		return sides
	}
}
