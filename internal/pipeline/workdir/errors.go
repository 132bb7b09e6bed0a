package workdir

import (
	"fmt"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// Outdated is the error for a saved plan that no longer says what would happen. It is a whole sentence.
type Outdated string

func (o Outdated) Error() string { return string(o) }

func outdated(format string, args ...any) error {
	return Outdated(fmt.Sprintf(format, args...))
}

// Failure is the error for a command of Terraform's that did not succeed. All its output is in the log.
type Failure struct {
	// Ending says which command ended how, such as "tofu plan was interrupted".
	Ending string
	// Advice is empty, or sentences of our own.
	Advice string
	// Errors are those of a plan or an apply, and can quote any value.
	Errors cli.Diagnostics
	// Headings are those of an init's errors, and quote no value.
	Headings []string
	// Lock is set if another run holds the state.
	Lock *result.Lock
}

func (f *Failure) Error() string {
	summary := strings.TrimSpace(f.Ending + ". Its output is in the log. " + f.Advice)
	return strings.Join(append([]string{summary}, f.Headings...), "\nError: ")
}
