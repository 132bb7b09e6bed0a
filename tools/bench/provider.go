//go:build unix

package main

import (
	"fmt"
	"path/filepath"
)

const plan = "terraform plan -no-color"

func requires(name, source string) string {
	return fmt.Sprintf("terraform {\n required_providers {\n %s = { source = %q }\n }\n}\n", name, source)
}

var requiresAssert = requires("assert", "terraformproviderassert/assert")

func providerWorkloads() []workload {
	quick := job{program: "echo", args: `"{\"n\": \"%[1]d\"}"`}
	slow := job{program: "sh", args: `"-c", "sleep 0.2; echo '{\"n\": \"%[1]d\"}'"`}
	return append([]workload{
		{"plan, 1 command check", 31, quick.sides(1, quick.blocks, 1)},
		{"plan, 1,000 `check_command` blocks", 7, quick.sides(1000, quick.blocks, 1)},
		{"plan, 1,000 quick checks in `commands`", 7, quick.sides(1000, quick.commands, 2)},
		{"plan, 200 checks of 200 ms in `commands`", 5, slow.sides(200, slow.commands, 2.5)},
		{"plan, 1,000 conditions in `checks`", 15, conditionSides(1000, 1)},
		{"plan, 10,000 conditions in `checks`", 7, conditionSides(10_000, 2)},
	}, gateWorkloads()...)
}

// A job is a command that prints a JSON object of strings, as the external provider demands.
type job struct{ program, args string }

func (j job) command() string { return fmt.Sprintf("[%q, %s]", j.program, j.args) }

func (j job) blocks(count int) string {
	return requiresAssert + repeat(count, "data \"check_command\" \"c%[1]d\" {\n provider = assert\n command = "+j.command()+"\n}\n")
}

func (j job) commands(count int) string {
	return requiresAssert + "data \"check_command\" \"all\" {\n provider = assert\n commands = {\n" + repeat(count, " c%[1]d = "+j.command()+"\n") + "}\n}\n"
}

func (j job) sides(count int, ours func(int) string, goal float64) func(*lab) []side {
	return func(l *lab) []side {
		external := repeat(count, "data \"external\" \"c%[1]d\" {\n program = "+j.command()+"\n}\n")
		local := repeat(count, "data \"local_command\" \"c%[1]d\" {\n command = \""+j.program+"\"\n arguments = ["+j.args+"]\n}\n")
		sides := []side{
			planSide(l, "ours", ours(count), 0),
			planSide(l, "`external`", requires("external", "hashicorp/external")+external, goal),
			planSide(l, "`local_command`", requires("local", "hashicorp/local")+local, goal),
		}
		for _, s := range sides {
			// A stand-in for the program counts how often a plan runs it.
			write(filepath.Join(s.dir, "counter", j.program), "#!/bin/sh\necho >>calls\necho {}\n")
			l.sh(s.dir, `PATH="$PWD/counter:$PATH" `+plan, 0)
			confirm("commands run by "+s.name, len(read(filepath.Join(s.dir, "calls"))), count)
		}
		return sides
	}
}

func planSide(l *lab, name, config string, goal float64) side {
	dir := l.folder(map[string]string{"main.tf": config})
	l.sh(dir, "terraform init", 0)
	return side{name: name, dir: dir, script: plan, goal: goal}
}

const limitVariable = "variable \"limit\" { default = 1000000 }\n"

func checks(count int) string {
	return requiresAssert + limitVariable + "data \"assert\" \"all\" {\n checks = {\n" +
		repeat(count, " c%[1]d = { condition = var.limit > %[1]d, error_message = \"Past %[1]d.\" }\n") + "}\n}\n"
}

func conditionSides(count int, goal float64) func(*lab) []side {
	return func(l *lab) []side {
		preconditions := limitVariable + "resource \"terraform_data\" \"all\" {\n lifecycle {\n" +
			repeat(count, " precondition {\n condition = var.limit > %[1]d\n error_message = \"Past %[1]d.\"\n }\n") + "}\n}\n"
		sides := []side{planSide(l, "ours", checks(count), 0), planSide(l, "preconditions", preconditions, goal)}
		for _, s := range sides {
			confirmLastTwoFail(l, s, count)
		}
		return sides
	}
}
