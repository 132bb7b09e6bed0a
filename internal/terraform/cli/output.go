package cli

import (
	"fmt"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
)

// Output is what a command printed, and how it ended.
type Output struct {
	Stdout, Stderr string
	Exit           process.Exit
}

// Failed looks for an error too, because a wrapper can hide the exit code. That suits init alone,
// which has no -json on every version, and relays the output of no provisioner.
func (o Output) Failed() bool {
	return o.Exit.Code != 0 || strings.Contains(o.Stderr, "\nError: ")
}

// Ending says how a command that did not succeed came to its end.
func Ending(exit process.Exit) string {
	switch {
	case exit.Signal != "":
		return "was ended by " + exit.Signal
	case exit.Code == 1:
		return "failed"
	default:
		return fmt.Sprintf("failed with exit code %d", exit.Code)
	}
}
