package pipeline

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
)

// halt ends a job with a status other than the one that it was working towards. Its message is fit to publish.
type halt struct {
	status  result.RootStatus
	message string
}

func (h *halt) Error() string { return h.message }

func halted(status result.RootStatus, format string, args ...any) error {
	return &halt{status: status, message: fmt.Sprintf(format, args...)}
}

// haltFor returns the status and the message for any error that ended a job.
func haltFor(err error) *halt {
	if h, ok := errors.AsType[*halt](err); ok {
		return h
	}
	if reason, ok := errors.AsType[workdir.Outdated](err); ok {
		return &halt{result.Outdated, string(reason) + " Run tfassert plan again."}
	}
	if errors.Is(err, context.Canceled) {
		return &halt{result.Skipped, "The run was interrupted first."}
	}
	if strings.HasSuffix(err.Error(), "?") {
		return &halt{result.Failed, err.Error()}
	}
	return &halt{result.Failed, strings.TrimSuffix(err.Error(), ".") + "."}
}

// variableSecrets returns the values of a root's sensitive and ephemeral variables, which are known before any plan.
func variableSecrets(root *roots.Root) *secrets.Set {
	if root.Tree == nil {
		return nil
	}
	return secrets.Of(eval.New(root.Tree).SecretVariables()...)
}
