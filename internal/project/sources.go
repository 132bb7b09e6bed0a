package project

import (
	"errors"
	"fmt"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
)

// Sources is what the command line adds to the project's own files.
type Sources struct {
	// Paths are the files and folders of --rules.
	Paths         []string `json:"paths"`
	Require       []string `json:"require"`
	ForbidDestroy []string `json:"forbid_destroy"`
	// Isolated leaves out the project's own files.
	Isolated bool `json:"isolated,omitempty"`
}

// flagRules returns the rules of --require and --forbid-destroy.
func (s Sources) flagRules() ([]*policy.Rule, error) {
	required, requireErr := rulesOfFlag("--require", s.Require, policy.RequireType)
	forbidden, forbidErr := rulesOfFlag("--forbid-destroy", s.ForbidDestroy, policy.ForbidDestroy)
	return append(required, forbidden...), errors.Join(requireErr, forbidErr)
}

func rulesOfFlag(flag string, values []string, newRule func(string) (*policy.Rule, error)) ([]*policy.Rule, error) {
	var made []*policy.Rule
	seen := map[string]bool{}
	for _, value := range values {
		for resourceType := range strings.SplitSeq(value, ",") {
			rule, err := newRule(resourceType)
			if err != nil {
				return nil, fmt.Errorf("%s: %q %w", flag, resourceType, err)
			}
			if !seen[resourceType] {
				seen[resourceType] = true
				made = append(made, rule)
			}
		}
	}
	return made, nil
}
