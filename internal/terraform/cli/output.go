package cli

import (
	"fmt"
	"regexp"
	"slices"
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

var initError = regexp.MustCompile(`(?m)^Error: ([A-Za-z][A-Za-z -]*[A-Za-z]).*(?:\s+on (\S+ line \d+))?`)

// Headings returns the opening words of each error of an init, with its place. The rest of a heading can quote a
// backend's address or credentials.
func (o Output) Headings() (headings []string) {
	for _, match := range initError.FindAllStringSubmatch(o.Stderr, 5) {
		if match[2] != "" {
			match[1] += " (" + match[2] + ")"
		}
		headings = append(headings, match[1])
	}
	return slices.Compact(headings)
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
