package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// checkArgument refuses an argument that the resource's type does not have. A plan lists every attribute, set or not.
func (r *review) checkArgument(resource *plan.Resource, argument string) *functions.FatalError {
	if r.facts.Links != nil {
		return nil
	}
	key := argumentKey{resource.Mode, resource.Type, argument}
	if _, isValid := r.validArguments.Load(key); isValid {
		return nil
	}
	first, rest, isNested := strings.Cut(argument, ".")
	names := attributeNames(resource)
	if len(names) > 0 && !slices.Contains(names, first) {
		return errNoArgument(resource.Type, first, names)
	}
	if isNested {
		blocks, _ := field(resource.Select(currentSide(resource), map[string]bool{first: true}), first).UnmarkDeep()
		if checked, err := checkNestedArgument(blocks, resource.Type+"."+first, rest); !checked {
			return err
		}
	}
	r.validArguments.Store(key, true)
	return nil
}

type argumentKey struct{ mode, resourceType, argument string }

// checkNestedArgument can tell only from a block that is there. The keys of a map are the user's, so any may be missing.
func checkNestedArgument(blocks cty.Value, path, argument string) (checked bool, _ *functions.FatalError) {
	if !blocks.IsKnown() || blocks.IsNull() || !blocks.Type().IsTupleType() || blocks.LengthInt() == 0 {
		return false, nil
	}
	block := blocks.Index(cty.Zero)
	first, rest, isNested := strings.Cut(argument, ".")
	switch {
	case !block.IsKnown() || block.IsNull() || !block.Type().IsObjectType():
		return false, nil
	case !block.Type().HasAttribute(first):
		return false, errNoArgument(path, first, sortedKeys(block.Type().AttributeTypes()))
	case isNested:
		return checkNestedArgument(block.GetAttr(first), path+"."+first, rest)
	}
	return true, nil
}

func errNoArgument(owner, name string, names []string) *functions.FatalError {
	return &functions.FatalError{
		Summary: "Unknown argument",
		Detail:  fmt.Sprintf("%s has no argument %q.%s", owner, name, suggest.Sentence(name, slices.Values(names))),
	}
}

// currentSide is the one that has an object.
func currentSide(resource *plan.Resource) plan.Side {
	if resource.Exists() {
		return plan.After
	}
	return plan.Before
}

func attributeNames(resource *plan.Resource) []string {
	return slices.Collect(resource.AttributeNames(currentSide(resource)))
}
