package command

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func reviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review PLAN...",
		Short: "Check plans against rules",
		Long: `Check plans against rules, and against the built-in rules for gates.

PLAN is a saved plan, the output of "terraform show --json", or - for that output on stdin.
It exits 0 if every plan passed, 1 if one did not, and 3 if it could not tell.`,
		Example: `  terraform plan --out tfplan
  tfassert review tfplan
  tfassert review tfplan --require aws_cloudtrail --forbid-destroy aws_db_instance`,
	}
	sources, terraformPath := addRuleFlags(cmd), addTerraformFlag(cmd)
	reporting, failOn := addReportFlags(cmd), addFailOnFlag(cmd, "warning")
	gatesOnly := cmd.Flags().Bool("gates-only", false, "allow a review that has only the built-in rules")
	root := cmd.Flags().String("root", "", "`name` of the plans' root, for rules and waivers that have roots")
	addBaselineFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("no plan was given\nMake one and review it with:\n" +
				"  terraform plan --out tfplan\n  tfassert review tfplan")
		}
		inputs, err := expandInputs(args)
		if err != nil {
			return err
		}
		request := roots.ReviewRequest{Sources: *sources, Name: *root, Folders: foldersOf(inputs)}
		selection, err := roots.ForReview(request)
		if err != nil {
			return err
		}
		planRoots := selection.Roots
		hasNoRules := func(root *roots.Root) bool { return len(root.Policy.Rules) == 0 }
		if !*gatesOnly && slices.ContainsFunc(planRoots, hasNoRules) {
			return errNoRules(selection.Scope)
		}
		reader := newPlanReader(cmd.Context(), cmd.InOrStdin(), *terraformPath)
		reviewed, err := withBaselines(cmd, planRoots, func() (*result.Result, error) {
			return reviewAll(reader, inputs, planRoots)
		})
		if err != nil {
			return err
		}
		reviewed.FailOn = *failOn
		reviewed.Scope = selection.Scope
		reviewed.Add(review.NotSelected(selection.Unselected))
		reviewed.Settle()
		// A finding names its plan. It also names a root only if the user did.
		if *root == "" {
			for i := range reviewed.Findings {
				reviewed.Findings[i].Root = ""
			}
		}
		return finish(cmd, *reporting, "", reviewed, nil)
	}
	return cmd
}

// errNoRules rejects a review that would pass for lack of rules.
func errNoRules(scope result.Scope) error {
	lines := append([]string{"there is no rule to check"}, scope.Notes...)
	advice := "Write rules in " + project.FileName + ", or give --rules, --require or --forbid-destroy. " +
		"To check only the gates, give --gates-only"
	return errors.New(strings.Join(append(lines, advice), "\n"))
}

// maxPlansInMemory bounds the inputs that are read at once, each of which may be large.
const maxPlansInMemory = 4

// reviewAll reviews each input against the rules of its root. It returns the errors of all, not only the first.
func reviewAll(reader *planReader, inputs []string, planRoots []*roots.Root) (*result.Result, error) {
	now := time.Now()
	parts, errs := make([]result.Result, len(inputs)), make([]error, len(inputs))
	parallel.Each(len(inputs), min(runtime.GOMAXPROCS(0), maxPlansInMemory), func(i int) {
		plans, err := reader.read(inputs[i], planRoots[i])
		errs[i] = err
		for _, p := range plans {
			p.facts.Now = now
			found, err := review.Review(planRoots[i].Policy, p.plan, p.facts)
			if err != nil {
				errs[i] = errors.Join(errs[i], fmt.Errorf("cannot review %s: %w", p.facts.Plan, err))
			}
			changes := p.plan.Summary()
			changes.Plan = p.facts.Plan
			parts[i].Plans = append(parts[i].Plans, p.facts.Plan)
			parts[i].PlanChanges = append(parts[i].PlanChanges, changes)
			parts[i].Add(found)
		}
	})

	all := &result.Result{Command: "review"}
	for _, part := range parts {
		all.Plans = append(all.Plans, part.Plans...)
		all.PlanChanges = append(all.PlanChanges, part.PlanChanges...)
		all.Add(part.Review)
	}
	return all, errors.Join(errs...)
}
