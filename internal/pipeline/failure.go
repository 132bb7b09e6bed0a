package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// planFailed turns the error of a plan into the status waiting or failed.
func (j *job) planFailed(ctx context.Context, err error) error {
	failure, isFailure := errors.AsType[*workdir.Failure](err)
	if !isFailure {
		return err
	}
	if reason := j.awaits(failure.Errors); reason != "" && ctx.Err() == nil {
		return halted(result.Waiting, "%s Plan again after that, or use tfassert deploy.", reason)
	}
	return j.failed(ctx, failure, nil)
}

// failed words a command's failure for the results. It leaves out the details of the errors, which can quote
// any value, and which only a CI system's log masks. A provider can put a value in a heading too, so those
// are given only if the secrets are known. The plan is nil if it has not been read.
func (j *job) failed(ctx context.Context, failure *workdir.Failure, p *plan.Plan) error {
	secrets, known := j.secretsOf(ctx, p, len(failure.Errors) > 0)
	j.outcome.Lock = failure.Lock
	secrets.Publish(j.outcome.Lock)
	if !known {
		return failure
	}
	return halted(result.Failed, "%v%s", failure, headings(failure.Errors, secrets))
}

// secretsOf reads the job's plan for its secrets if it must. A plan that fails midway is saved too.
func (j *job) secretsOf(ctx context.Context, p *plan.Plan, wanted bool) (_ *plan.Secrets, known bool) {
	if !wanted {
		return nil, false
	}
	given := j.givenSecrets()
	if p != nil {
		return plan.JoinSecrets(given, p.Secrets()), true
	}
	if _, err := os.Stat(string(j.file)); errors.Is(err, os.ErrNotExist) {
		return given, true
	}
	shown, err := j.workdir.Show(ctx, j.file, false)
	if err != nil {
		return given, false
	}
	return plan.JoinSecrets(given, plan.SecretsIn(shown.JSON, j.originOf(j.file))), true
}

// givenSecrets returns the values of the root's sensitive and ephemeral variables.
func (j *job) givenSecrets() *plan.Secrets {
	if j.root.Tree == nil {
		return nil
	}
	return plan.NewSecrets(j.root.Tree.Evaluate().SecretVariables()...)
}

func headings(errs cli.Diagnostics, secrets *plan.Secrets) string {
	const most, longest = 5, 200
	var list strings.Builder
	for _, e := range errs[:min(len(errs), most)] {
		summary, where := e.Summary, strings.Trim(e.Address+", "+e.Location(), ", ")
		secrets.Publish(&summary)
		secrets.Publish(&where)
		summary, _, _ = strings.Cut(summary, "\n")
		list.WriteString("\nError: " + logtext.Shorten(summary, longest))
		if where != "" {
			fmt.Fprintf(&list, " (%s)", where)
		}
	}
	if len(errs) > most {
		fmt.Fprintf(&list, "\nand %d more", len(errs)-most)
	}
	return list.String()
}
