package ruletest

import (
	"errors"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// jsonOf is the cty mark of an unknown result of jsonencode, and holds the argument.
type jsonOf struct{ document cty.Value }

// fromARN is the cty mark of an ARN that is not known yet. It starts with "arn:", and so does a template that starts with it.
const fromARN origin = "arn"

// jsonEncode is Terraform's function, but remembers a partly unknown argument, as the source of a real plan does.
func jsonEncode() function.Function {
	standard := functions.All("")["jsonencode"]
	return function.New(&function.Spec{
		Params: []function.Parameter{anyValue},
		Type:   function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if args[0].IsWhollyKnown() {
				return standard.Call(args)
			}
			document, err := cty.Transform(args[0], func(_ cty.Path, value cty.Value) (cty.Value, error) {
				plain, _ := value.Unmark()
				if value.HasMark(fromARN) && !plain.IsKnown() && plain.Type() == cty.String && plain.Range().StringPrefix() == "" {
					return cty.UnknownVal(cty.String).Refine().NotNull().StringPrefixFull("arn:").NewValue(), nil
				}
				return plain, nil
			})
			_, marks := args[0].UnmarkDeep()
			return cty.UnknownVal(cty.String).WithMarks(marks).Mark(&jsonOf{document}), err
		},
	})
}

// Document implements [rules.Links].
func (l *links) Document(r *plan.Resource, argument string) (cty.Value, error) {
	i := l.byAddress[r.Address]
	if i == nil {
		return cty.DynamicVal, nil
	}
	var documents []cty.Value
	isSecret := false
	for _, marked := range valuesAt(i.after, argument) {
		value, marks := marked.UnmarkDeep()
		isSecret = isSecret || marks.Has(plan.Sensitive)
		if value.IsNull() || value.RawEquals(cty.StringVal("")) {
			continue
		}
		document, err := documentIn(value, marks)
		if err != nil {
			return cty.NilVal, errors.New(argument + " does not hold a JSON document")
		}
		documents = append(documents, document)
	}
	result := cty.TupleVal(documents)
	if isNested := strings.Contains(argument, "."); !isNested {
		result = append(documents, cty.NullVal(cty.DynamicPseudoType))[0]
	}
	if isSecret {
		result = result.Mark(plan.Sensitive)
	}
	return result, nil
}

func documentIn(text cty.Value, marks cty.ValueMarks) (cty.Value, error) {
	if text.IsKnown() {
		return functions.All("")["jsondecode"].Call([]cty.Value{text})
	}
	var found []cty.Value
	for mark := range marks {
		if result, isEncoded := mark.(*jsonOf); isEncoded {
			found = append(found, result.document)
		}
	}
	if len(found) != 1 {
		return cty.DynamicVal, nil
	}
	return found[0], nil
}
