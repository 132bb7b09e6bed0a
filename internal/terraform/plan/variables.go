package plan

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Variables returns an object with the root module's variables as they were given, before their types applied. One that
// the plan declares but does not hold is unknown. Without the declarations, every value counts as sensitive.
func (p *Plan) Variables() cty.Value {
	values, declared := map[string]cty.Value{}, p.declaredVariables()
	for name := range declared {
		values[name] = cty.DynamicVal
	}
	for name, variable := range p.variables {
		if values[name] = decodeValue(variable.Value, nil, nil); declared[name].Sensitive || declared == nil {
			values[name] = values[name].Mark(Sensitive)
		}
	}
	return cty.ObjectVal(values)
}

// declaredVariables spares decoding the whole configuration.
func (p *Plan) declaredVariables() (declared map[string]declarationJSON) {
	if !p.sections["configuration"].member("root_module").member("variables").decode(&declared) {
		return nil
	}
	return declared
}

// CertainVariable returns a value of [Plan.Variables], which has no marks, if the variable holds just that
// however it is declared, and otherwise an unknown value. The JSON has neither types, nor nullable, nor ephemeral.
func (p *Plan) CertainVariable(name string, given cty.Value) cty.Value {
	fallback := cty.NullVal(cty.DynamicPseudoType)
	if declared := p.declaredVariables()[name].Default; declared != nil {
		fallback = decodeValue(declared, nil, nil)
	}
	switch {
	case !given.IsWhollyKnown() || given.IsNull() || given.RawEquals(fallback):
		// For an ephemeral variable a plan holds the default, whatever the run gave it.
	case given.Type().IsPrimitiveType() && given.Type() == fallback.Type():
		// The default has been converted to the variable's type.
		return given
	case isPlainText(given) || given.Type().IsTupleType() && isSetOfPlainTexts(given.AsValueSlice()):
		return given
	}
	return cty.DynamicVal
}

// isPlainText reports whether a value is a string that no type can turn into something else.
func isPlainText(value cty.Value) bool {
	_, notNumber := convert.Convert(value, cty.Number)
	_, notBool := convert.Convert(value, cty.Bool)
	return value.Type() == cty.String && notNumber != nil && notBool != nil
}

// isSetOfPlainTexts reports whether a set would keep the elements as they are.
func isSetOfPlainTexts(elements []cty.Value) bool {
	for i, element := range elements {
		if !isPlainText(element) || i > 0 && elements[i-1].AsString() >= element.AsString() {
			return false
		}
	}
	return true
}
