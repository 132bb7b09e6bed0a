package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

func (e *Evaluation) operate(op *hclsyntax.Operation, operands ...*value) *value {
	switch op {
	case hclsyntax.OpLogicalAnd, hclsyntax.OpLogicalOr:
		if decisive := op == hclsyntax.OpLogicalOr; slices.ContainsFunc(operands, func(v *value) bool { return v.is(decisive) }) {
			if operands[0].kind != primitiveKind || operands[1].kind != primitiveKind {
				// Only recent versions pass over an error in the other operand.
				e.risks++
			}
			return boolValue(decisive)
		}
		if operands[0].kind == unknownKind || operands[1].kind == unknownKind {
			return e.risky(derived(operands...))
		}
	case hclsyntax.OpEqual, hclsyntax.OpNotEqual:
		if same, known := equal(operands[0], operands[1]); known {
			return boolValue(same == (op == hclsyntax.OpEqual))
		}
		return e.undecided(operands...)
	}
	arguments := make([]cty.Value, len(operands))
	for i, operand := range operands {
		argument, ok := operand.as(op.Impl.Params()[i].Type)
		switch {
		case operand.kind == unknownKind || ok && functions.CheckSize(argument) != nil:
			return e.undecided(operands...)
		case !ok:
			return failure
		}
		arguments[i] = argument
	}
	result, err := op.Impl.Call(arguments)
	if err != nil {
		return failure
	}
	if functions.CheckSize(result) != nil {
		return e.undecided(operands...)
	}
	return fromCty(result, tupleKind, origin{inputs: operands})
}

func (v *value) is(flag bool) bool {
	converted, ok := v.as(cty.Bool)
	return ok && converted.True() == flag
}

// equal compares two values. Terraform compares their types too, which a value has only roughly,
// so two that differ in nothing else are not known to be equal.
func equal(a, b *value) (same, known bool) {
	switch {
	case a.kind == errorKind || b.kind == errorKind:
		return false, false
	case a.kind == unknownKind:
		return false, a.notNull && b.kind == nullKind
	case b.kind == unknownKind:
		return equal(b, a)
	case a.kind == nullKind || b.kind == nullKind:
		return a.kind == b.kind, true
	case a.kind == primitiveKind && b.kind == primitiveKind:
		first, isShort := a.text()
		second, isShortToo := b.text()
		same = first == second
		known = isShort && isShortToo && (!same || a.primitive.Type() == b.primitive.Type())
		return same && known, known
	case a.isSequence() && b.isSequence():
		return false, !a.unordered && !b.unordered && len(a.elements) != len(b.elements)
	case a.kind == objectKind && b.kind == objectKind:
		return false, a.members == nil && b.members == nil && len(a.elements) != len(b.elements)
	}
	return false, true
}
