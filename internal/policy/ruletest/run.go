package ruletest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Case is a test with the rules that it runs, and after [Runner.Run] with its result.
type Case struct {
	*Test
	Policy policy.Policy
	// Problems is empty if the test passed.
	Problems []string
}

// Runner runs tests.
type Runner struct {
	// Terraform is the value of --terraform.
	Terraform string
	// ReadPlan reads a plan as tfassert review does.
	ReadPlan func(path string) (*plan.Plan, review.Facts, error)
}

// Run runs the cases side by side. One whose plan cannot be had has failed.
func (r Runner) Run(ctx context.Context, cases []*Case) error {
	planner := &planner{finder: cli.Finder{Named: r.Terraform}}
	planner.installer.Checksums = &planner.relay.Checksums
	if slices.ContainsFunc(cases, func(c *Case) bool { return c.Dir != "" }) {
		var err error
		if planner.installer.Cache, err = cli.DefaultCache(os.Environ()); err != nil {
			return err
		}
		if planner.scratch, err = os.MkdirTemp("", "tfassert-test"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(planner.scratch) }()
	}
	parallel.Each(len(cases), cli.DefaultJobs(), func(i int) {
		if err := r.run(ctx, planner, cases[i]); err != nil {
			cases[i].Problems = []string{"It cannot be run: " + err.Error()}
		}
	})
	if ctx.Err() != nil {
		return errors.New("the tests were interrupted")
	}
	return nil
}

func (r Runner) run(ctx context.Context, planner *planner, c *Case) (err error) {
	p, facts := c.Sketch, c.Facts
	switch {
	case c.PlanFile != "":
		p, facts, err = r.ReadPlan(c.PlanFile)
	case c.Dir != "":
		p, facts, err = planner.plan(ctx, c.Test)
	}
	if err != nil {
		return err
	}
	facts.Root = c.Root
	found, err := review.Review(c.Policy, p, facts)
	c.Problems = c.Compare(found.Findings)
	return err
}

// Report writes the failures, the counts, and those of the declared rules that no test makes fail. It reports whether
// all passed.
func Report(w io.Writer, cases []*Case, declared []*policy.Rule) (passed bool, err error) {
	var text strings.Builder
	failed := 0
	// Two files may use one name for different rules.
	tested := map[string]bool{}
	identity := func(rule *policy.Rule) string { return rule.Name + " " + hclfile.Place(rule.Source) }
	for _, c := range cases {
		if c.Problems != nil {
			failed++
			fmt.Fprintf(&text, "FAIL  %s  %s\n", logtext.OneLine(c.Name), hclfile.Place(c.Source))
			fmt.Fprintf(&text, "      %s\n\n", strings.ReplaceAll(strings.Join(c.Problems, "\n"), "\n", "\n      "))
			continue
		}
		for _, rule := range c.Policy.Rules {
			tested[identity(rule)] = tested[identity(rule)] || c.expectsFailureOf(rule.Name)
		}
	}
	var untested []string
	for _, rule := range declared {
		if !tested[identity(rule)] && rule.Severity != gate.None {
			untested = append(untested, rule.Name)
			tested[identity(rule)] = true
		}
	}
	if untested != nil {
		fmt.Fprintf(&text, "No test makes these rules fail: %s.\n", strings.Join(untested, ", "))
	}
	noun := "tests"
	if len(cases) == 1 {
		noun = "test"
	}
	fmt.Fprintf(&text, "%d %s: %d passed, %d failed.\n", len(cases), noun, len(cases)-failed, failed)
	_, err = io.WriteString(w, logtext.Harmless(text.String()))
	return failed == 0, err
}
