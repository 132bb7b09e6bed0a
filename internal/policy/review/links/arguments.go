package links

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Argument returns a top-level argument with its marks, as it is after apply or was before a deletion.
//
// Where the plan has a part of it as unknown, that part is what the configuration gives: null if it is not set, and
// else without the provider's types and defaults. It is marked if it may be secret.
func (f *Finder) Argument(r *plan.Resource, name string) cty.Value {
	value := markedAttribute(r, name)
	if value.IsWhollyKnown() {
		return value
	}
	return f.arguments.Get(usesKey{r, name}, func() cty.Value {
		if configured, undecided := f.Configured(r, name); undecided == "" && !configured && !value.IsKnown() {
			return cty.NullVal(cty.DynamicPseudoType)
		}
		written, holdsSecret := f.askSource(r, name, func(e *eval.Evaluation) cty.Value { return e.Argument(r.Address, name) })
		return eval.Complete(value, markIf(written, holdsSecret))
	})
}

// NestedArgument follows a path with dots from [Finder.Argument], through objects and through lists of one block.
// It is null where the path ends early.
func (f *Finder) NestedArgument(r *plan.Resource, path string) (cty.Value, error) {
	steps := strings.Split(path, ".")
	value, marks := f.Argument(r, steps[0]).Unmark()
	descend := func(part cty.Value) { value, marks = part.WithMarks(marks).Unmark() }
	for i, step := range steps[1:] {
		if value.IsKnown() && value.Type().IsTupleType() && value.LengthInt() > 1 {
			return cty.NilVal, &functions.FatalError{Summary: "Several blocks", Detail: fmt.Sprintf(
				"%s has more than one %s, so %q is not one value. Loop over argument(..., %[2]q).",
				r.Address, strings.Join(steps[:i+1], "."), path)}
		} else if value.IsKnown() && value.Type().IsTupleType() && value.LengthInt() == 1 {
			descend(value.Index(cty.Zero))
		}
		switch {
		case !value.IsKnown():
			value = cty.DynamicVal
		case value.Type().IsObjectType() && value.Type().HasAttribute(step):
			descend(value.GetAttr(step))
		default:
			value = cty.NullVal(cty.DynamicPseudoType)
		}
	}
	// The JSON of a plan can tell what is not set, although it cannot tell what is.
	if !value.IsKnown() && len(steps) > 1 {
		if configured, undecided := f.Configured(r, path); undecided == "" && !configured {
			value = cty.NullVal(cty.DynamicPseudoType)
		}
	}
	return value.WithMarks(marks), nil
}

// Ending returns the known end of an unknown string that is part of an answer.
func (f *Finder) Ending(unknown cty.Value) string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if source := f.source(); source != nil {
		return source.Ending(unknown)
	}
	return ""
}

// Statements returns the IAM statements of the policy in an argument, or of each policy that a path leads to.
// It is marked [plan.Sensitive] if any of them may be secret. The error quotes no value.
func (f *Finder) Statements(r *plan.Resource, argument string) (cty.Value, error) {
	return f.statements.Try(usesKey{r, argument}, func() (cty.Value, error) {
		name, _, _ := strings.Cut(argument, ".")
		isSecret := markedAttribute(r, name).ContainsMarked()
		if valueOf(r, argument).unknowns > 0 {
			if configured, undecided := f.Configured(r, argument); undecided == "" && !configured {
				return cty.EmptyTupleVal, nil
			}
			all, holdsSecret := f.askSource(r, argument, func(e *eval.Evaluation) cty.Value { return e.Statements(r.Address, argument) })
			return markIf(all, isSecret || holdsSecret), nil
		}
		documents, holdsSecret, err := f.plannedDocuments(r, argument)
		var all []cty.Value
		for _, document := range documents {
			statements := eval.StatementsIn(document)
			if !statements.IsKnown() {
				return cty.NilVal, errors.New(argument + " does not hold an IAM policy")
			}
			all = append(all, statements.AsValueSlice()...)
		}
		return markIf(cty.TupleVal(all), isSecret || holdsSecret), err
	})
}

// Document returns the JSON document in an argument, as [Finder.Argument] sees it, or null if it is null or empty.
// A path with dots gives a tuple with that of each nested block.
//
// Where the argument waits for apply but is the result of jsonencode or a template, only the parts that wait are
// unknown. The result is marked [plan.Sensitive] if any of it may be secret. The error quotes no value.
func (f *Finder) Document(r *plan.Resource, argument string) (_ cty.Value, err error) {
	name, _, isNested := strings.Cut(argument, ".")
	var documents []cty.Value
	var isSecret bool
	if unknowns := valueOf(r, argument).unknowns; unknowns > 0 {
		var all cty.Value
		all, isSecret = f.askSource(r, argument, func(e *eval.Evaluation) cty.Value {
			return cty.TupleVal(e.Documents(r.Address, argument))
		})
		if !all.IsKnown() || all.LengthInt() == 0 || isNested && all.LengthInt() < unknowns {
			return cty.DynamicVal, nil
		}
		documents = all.AsValueSlice()
	} else if documents, isSecret, err = f.plannedDocuments(r, argument); err != nil {
		return cty.NilVal, err
	}
	isSecret = isSecret || markedAttribute(r, name).ContainsMarked()
	switch {
	case isNested || len(documents) > 1:
		return markIf(cty.TupleVal(documents), isSecret), nil
	case len(documents) == 1:
		return markIf(documents[0], isSecret), nil
	}
	return markIf(cty.NullVal(cty.DynamicPseudoType), isSecret), nil
}

// plannedDocuments decodes the known texts of an argument. The plan may call one secret elsewhere.
func (f *Finder) plannedDocuments(r *plan.Resource, argument string) (documents []cty.Value, holdsSecret bool, _ error) {
	value := valueOf(r, argument)
	for _, text := range value.texts {
		decoded, err := jsonDecode().Call([]cty.Value{cty.StringVal(text)})
		if err != nil || value.hasObject {
			return nil, false, errors.New(argument + " does not hold a JSON document, or holds one that is too large")
		}
		holdsSecret = holdsSecret || !f.plan.Redact(cty.StringVal(text)).IsKnown()
		documents = append(documents, decoded)
	}
	return documents, holdsSecret, nil
}

var jsonDecode = sync.OnceValue(func() function.Function { return functions.OfTerraform("")["jsondecode"] })
