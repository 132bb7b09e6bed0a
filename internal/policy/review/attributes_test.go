package review

import (
	"maps"
	"slices"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
)

func TestEachAttributeThatARuleMayNameHasAValue(t *testing.T) {
	t.Parallel()
	for _, owner := range append([]string{expr.Resource}, policy.Modes...) {
		got, want := slices.Sorted(maps.Keys(attributeValues[owner])), policy.AttributeNames(owner)
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", owner, got, want)
		}
	}
}
