package links

import (
	"errors"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

var jsonDecode = sync.OnceValue(func() function.Function { return functions.All("")["jsondecode"] })

// Document returns the JSON document in an argument, as [Finder.Argument] sees it, or null if it is null or empty. A path with dots gives a
// tuple with that of each nested block. Where the argument waits for apply but is the result of jsonencode, only the parts
// that wait are unknown. The result is marked [plan.Sensitive] if any of it may be secret. The error quotes no value.
func (f *Finder) Document(r *plan.Resource, argument string) (cty.Value, error) {
	name, _, isNested := strings.Cut(argument, ".")
	isSecret := r.Select(sideOf(r), map[string]bool{name: true}).ContainsMarked()
	var documents []cty.Value
	if value := argumentOn(sideOf(r), r, argument); value.unknowns > 0 {
		all, holdsSecret := f.askSource(func(e *config.Evaluation) cty.Value {
			if mayKeepItsValue(e, r, argument) {
				return cty.DynamicVal
			}
			return cty.TupleVal(e.Documents(r.Address, argument))
		})
		if !all.IsKnown() || all.LengthInt() == 0 || isNested && all.LengthInt() < value.unknowns {
			return cty.DynamicVal, nil
		}
		documents, isSecret = all.AsValueSlice(), isSecret || holdsSecret
	} else {
		for _, text := range value.texts {
			decoded, err := jsonDecode().Call([]cty.Value{cty.StringVal(text)})
			if err != nil || value.hasObject {
				return cty.NilVal, errors.New(argument + " does not hold a JSON document, or holds one that is too large")
			}
			// The plan may call the text secret elsewhere.
			isSecret = isSecret || !f.plan.Redact(cty.StringVal(text)).IsKnown()
			documents = append(documents, decoded)
		}
	}
	result := cty.TupleVal(documents)
	switch {
	case isNested:
	case len(documents) == 0:
		result = cty.NullVal(cty.DynamicPseudoType)
	case len(documents) == 1:
		result = documents[0]
	}
	if isSecret {
		result = result.Mark(plan.Sensitive)
	}
	return result, nil
}
