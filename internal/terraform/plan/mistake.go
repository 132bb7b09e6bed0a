package plan

import (
	"bytes"
	"errors"
	"fmt"
)

// ErrSavedPlan is returned for the file that "plan -out" writes, which only its maker can turn into JSON.
var ErrSavedPlan = errors.New("it is a saved plan, not JSON")

// errRemotePlan is returned for the file that "plan -out" writes with HCP Terraform. It is an [ErrSavedPlan].
var errRemotePlan = fmt.Errorf("%w, and only names a run in HCP Terraform", ErrSavedPlan)

// ErrErrored is returned for what Terraform saves of a plan that failed.
var ErrErrored = errors.New("the plan errored, so it is incomplete and cannot be applied\n" +
	"Fix the errors that Terraform reported, and plan again")

var errSurrounded = withRemedy(errors.New("it has other text around the JSON, such as the log lines of a wrapper " +
	"(hashicorp/setup-terraform adds them unless terraform_wrapper is false)"))

func withRemedy(problem error) error {
	return fmt.Errorf("%w\nMake the right file with:\n  terraform plan --out tfplan\n  terraform show --json tfplan > plan.json", problem)
}

func notAPlan(what string) error {
	return withRemedy(fmt.Errorf("it is not a plan in JSON, but %s", what))
}

// explainText says what an input is that does not start with a JSON object.
func explainText(data []byte) error {
	holds := func(text string) bool { return bytes.Contains(data, []byte(text)) }
	switch {
	case len(data) == 0:
		return withRemedy(errors.New("it is empty, perhaps because the command that wrote it failed"))
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return ErrSavedPlan
	case holds("\x00"):
		return notAPlan("binary data, or UTF-16 without a byte-order mark")
	case bytes.HasPrefix(skipSpace(data[1:]), []byte("{")) && data[0] == '[':
		return notAPlan("a JSON array (write several plans one after another, without brackets or commas)")
	case holds(`"format_version"`):
		return errSurrounded
	case holds("will perform the following actions"), holds("No changes."), holds("Changes to Outputs:"):
		return notAPlan("the plan as Terraform prints it for people")
	}
	return notAPlan("other text")
}

// explainDocument says what a JSON object is, unless it is a plan.
func explainDocument(parts sections) error {
	has := func(name string) bool { return parts[name].raw != nil }
	switch {
	case string(parts["errored"].raw) == "true":
		return ErrErrored
	case has("format_version") && bytes.HasPrefix(parts["planned_values"].raw, []byte("{")):
		return nil
	case has("encrypted_data") && has("encryption_version"): // OpenTofu's plan encryption
		return ErrSavedPlan
	case has("remote_plan_format"):
		return errRemotePlan
	case has("@level") && has("@message"):
		return notAPlan(`the stream of events that "terraform plan -json" prints`)
	case has("lineage") || has("serial") && has("version"):
		return notAPlan("a state file")
	case has("format_version") && (has("values") || len(parts) <= 2 && !has("provider_schemas")):
		return notAPlan(`state, which "terraform show -json" prints when it is given no plan file`)
	}
	return notAPlan("other JSON, without both format_version and planned_values")
}
