package roots

import (
	"fmt"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
)

// Filter holds the patterns of --only and --except.
type Filter struct {
	Only, Except hclfile.Patterns
}

func (f Filter) selects(name string) bool {
	isExcepted := slices.ContainsFunc(f.Except, func(pattern hclfile.Pattern) bool { return pattern.Match(name) })
	return f.Only.Select(name) && !isExcepted
}

// check rejects a pattern that matches none of the names. With a typo, --except would let its roots through.
func (f Filter) check(names []string) error {
	for i, pattern := range slices.Concat(f.Only, f.Except) {
		if slices.ContainsFunc(names, pattern.Match) {
			continue
		}
		flag, example := "--only", "envs/prod"
		if i >= len(f.Only) {
			flag = "--except"
		}
		if len(names) > 0 {
			example = names[0]
		}
		return fmt.Errorf("%s %s matches no root\nRoots have names such as %s, and * is the only wildcard",
			flag, pattern, example)
	}
	return nil
}
