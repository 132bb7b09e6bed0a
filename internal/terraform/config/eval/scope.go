package eval

import (
	"math"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

// scope is where an expression stands: in a module instance, and perhaps in an instance of a block or in loops.
//
// It evaluates the operands of an expression, and hands them to hcl. It then gives hcl's result an origin, or withholds
// the result if Terraform may have another at apply.
type scope struct {
	module    *module
	work      *work
	innermost *binding
}

// binding is count, each, self, or the variable of a loop or a template.
type binding struct {
	// name is a string, or the [*hclsyntax.AnonSymbolExpr] of a splat.
	name  any
	value cty.Value
	outer *binding
	// level is 1 for the outermost.
	level int
}

func (s scope) level() int {
	if s.innermost == nil {
		return 0
	}
	return s.innermost.level
}

func (s scope) bind(name any, value cty.Value) scope {
	s.innermost = &binding{name: name, value: value, outer: s.innermost, level: s.level() + 1}
	return s
}

func (s scope) bound(name any) (cty.Value, bool) {
	for b := s.innermost; b != nil; b = b.outer {
		if b.name == name {
			s.work.outermost = min(s.work.outermost, b.level)
			return b.value, true
		}
	}
	return cty.NilVal, false
}

// argument evaluates a whole argument. One that fails, or is nil, may be anything.
func (s scope) argument(expr hclsyntax.Expression) cty.Value {
	return s.work.apart(func() outcome { return s.evaluate(expr) })
}

func (s scope) evaluate(expr hclsyntax.Expression) outcome {
	return s.evaluateBefore(expr, nil)
}

func (s scope) evaluateAll(exprs []hclsyntax.Expression) []outcome {
	outcomes := make([]outcome, len(exprs))
	for i, expr := range exprs {
		outcomes[i] = s.evaluate(expr)
	}
	return outcomes
}

// evaluateBefore takes the steps that will be taken from the result, so that a reference reads no more than they need.
func (s scope) evaluateBefore(expr hclsyntax.Expression, next hcl.Traversal) outcome {
	if !s.work.spend(1) {
		return s.work.unsure(unknownFromAny)
	}
	s.work.depth++
	defer func() { s.work.depth-- }()

	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return s.checked(outcome{value: expr.Val})
	case *hclsyntax.ParenthesesExpr:
		return s.evaluateBefore(expr.Expression, next)
	case *hclsyntax.TemplateWrapExpr:
		return s.evaluate(expr.Wrapped)
	case *hclsyntax.ScopeTraversalExpr:
		return s.reference(expr.Traversal, next)
	case *hclsyntax.AnonSymbolExpr:
		element, _ := s.bound(expr)
		return outcome{value: element}
	case *hclsyntax.RelativeTraversalExpr:
		return s.traverse(s.evaluateBefore(expr.Source, expr.Traversal), expr.Traversal)
	case *hclsyntax.IndexExpr:
		collection := s.evaluateBefore(expr.Collection, append(hcl.Traversal{config.AnyIndex}, next...))
		return s.index(collection, s.evaluate(expr.Key))
	case *hclsyntax.ObjectConsKeyExpr:
		if hcl.ExprAsKeyword(expr.Wrapped) != "" && !expr.ForceNonLiteral {
			return ask(expr)
		}
		return s.evaluate(expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		if expr.IsStringLiteral() {
			return ask(expr)
		}
	}
	return s.share(expr)
}

// sharedResult is that of an expression which is the same for every instance of a block.
type sharedResult struct {
	outcome outcome
	doubts  doubts
}

// share evaluates an expression once for all instances and rounds, if it reads nothing that differs between them.
// That keeps element(aws_subnet.a[*].id, count.index) linear.
func (s scope) share(expr hclsyntax.Expression) outcome {
	if s.level() == 0 {
		return s.checked(s.compute(expr))
	}
	result, found := s.module.shared[expr]
	if !found {
		outermost := s.work.outermost
		s.work.outermost = math.MaxInt
		result.outcome, result.doubts = s.work.measure(func() outcome { return s.checked(s.compute(expr)) })
		if s.work.outermost > s.level() && !s.work.exceeded {
			put(&s.module.shared, expr, result)
		}
		s.work.outermost = min(s.work.outermost, outermost)
	}
	s.work.doubts = s.work.doubts.plus(result.doubts)
	return result.outcome
}

// checked refuses a value that is too large, as a few locals that each repeat the last twice would make.
func (s scope) checked(result outcome) outcome {
	found := traitsOf(result.value)
	if !s.work.allow(valueLimit.Check(found.size)) {
		return s.work.unsure(unknownFromAny)
	}
	return outcome{remember(result.value, found), result.diags}
}

func (s scope) compute(expr hclsyntax.Expression) outcome {
	switch expr := expr.(type) {
	case *hclsyntax.TemplateExpr:
		return s.template(s.evaluateAll(expr.Parts))
	case *hclsyntax.TemplateJoinExpr:
		return callFunction(s, "join", outcome{value: cty.StringVal("")}, s.evaluate(expr.Tuple)).asText()
	case *hclsyntax.TupleConsExpr:
		tuple := &hclsyntax.TupleConsExpr{}
		for _, element := range s.evaluateAll(expr.Exprs) {
			tuple.Exprs = append(tuple.Exprs, element.asOperand())
		}
		return ask(tuple)
	case *hclsyntax.ObjectConsExpr:
		return s.object(expr)
	case *hclsyntax.ConditionalExpr:
		return s.conditional(expr)
	case *hclsyntax.UnaryOpExpr:
		value := s.evaluate(expr.Val)
		return s.computed(ask(&hclsyntax.UnaryOpExpr{Op: expr.Op, Val: value.asPlainOperand()}), value.value)
	case *hclsyntax.BinaryOpExpr:
		return s.binary(*expr.Op, s.evaluate(expr.LHS), s.evaluate(expr.RHS))
	case *hclsyntax.ForExpr:
		return (&loop{scope: s, syntax: expr}).run()
	case *hclsyntax.SplatExpr:
		return s.splat(expr)
	case *hclsyntax.FunctionCallExpr:
		return evaluateCall(s, expr)
	}
	// It is nil, or of a kind that a later hcl has added.
	return s.work.unsure(unknownFromAny)
}

// computed gives its origin to the result of an operation that looks inside its operands.
func (s scope) computed(result outcome, operands ...cty.Value) outcome {
	all := traitsOf(operands...)
	if result.failed() || !all.hasOrigins && result.value.IsWhollyKnown() {
		return result
	}
	if all.hasUnknown {
		s.work.doubts.mayFail++
	}
	return outcome{value: attach(result.value, derivedFrom(operands...))}
}

func (s scope) reference(traversal, next hcl.Traversal) outcome {
	if value, isBound := s.bound(traversal.RootName()); isBound {
		return s.traverse(outcome{value: value}, traversal[1:])
	}
	value, rest := s.module.resolve(traversal, next)
	return s.traverse(outcome{value: value}, rest)
}

func (s scope) traverse(from outcome, steps hcl.Traversal) outcome {
	for _, step := range steps {
		from = s.step(from, step)
	}
	return from
}

func (s scope) step(from outcome, step hcl.Traverser) outcome {
	if from.failed() {
		return failure
	}
	plain, source := unwrap(from.value)
	next, diags := step.TraversalStep(plain)
	switch {
	case diags.HasErrors() && plain.Type().IsSetType() && source.precision == listOrSet:
		return s.work.unsure(unknownFrom(from.value))
	case diags.HasErrors():
		return failure
	case source.read != nil && !plain.IsKnown():
		return s.work.unsure(next.Mark(&origin{read: source.read.then(step), readiness: source.readiness}))
	case !plain.IsKnown():
		return s.work.unsure(anyElement(from.value))
	case source.precision == listOrSet:
		s.work.doubts.roughTypes++
	}
	return outcome{value: next}
}

func (s scope) index(collection, key outcome) outcome {
	if collection.failed() || key.failed() {
		return failure
	}
	if !key.value.IsKnown() {
		return s.work.unsure(chosenBy(anyElement(collection.value), key.value))
	}
	return s.step(collection, hcl.TraverseIndex{Key: withoutAnyOrigin(key.value)})
}

// anyElement returns the element that an unknown key chooses.
func anyElement(collection cty.Value) cty.Value {
	plain, from := unwrap(collection)
	switch {
	case from.read != nil && !plain.IsKnown():
		return cty.DynamicVal.Mark(&origin{read: from.read.then(config.AnyIndex), readiness: from.readiness})
	case lengthOf(collection) > 0 && lengthOf(collection) <= maxForms:
		return chosenBy(either(elementsOf(collection)...), collection)
	}
	return unknownFrom(collection)
}

func (s scope) template(parts []outcome) outcome {
	template, values := &hclsyntax.TemplateExpr{}, valuesOf(parts)
	if !s.work.spend(traitsOf(values...).size) {
		return s.work.unsure(unknownFromAny)
	}
	for _, part := range parts {
		template.Parts = append(template.Parts, part.asPlainOperand())
		mayBeCollection := part.value.Type() == cty.DynamicPseudoType && !originOf(part.value).isID
		if mayBeCollection || mayBeNull(part.value) {
			s.work.doubts.mayFail++
		}
	}
	text := ask(template)
	if text.failed() {
		return text
	}
	return outcome{value: joined(text.value, values)}
}

func (s scope) object(expr *hclsyntax.ObjectConsExpr) outcome {
	object := &hclsyntax.ObjectConsExpr{}
	var entries []entry
	for _, item := range expr.Items {
		key, value := s.evaluate(item.KeyExpr), s.evaluate(item.ValueExpr)
		entries = append(entries, entry{key.value, value.value})
		object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key.asPlainOperand(), ValueExpr: value.asOperand()})
	}
	return s.withKeys(ask(object), entries)
}

// withKeys gives an object that hcl has made the origins of its keys.
func (s scope) withKeys(object outcome, entries []entry) outcome {
	var keys, values []cty.Value
	var marked map[string]cty.Value
	for _, entry := range entries {
		keys, values = append(keys, entry.key), append(values, entry.value)
		if text, isText := textOf(entry.key); isText && entry.key.IsMarked() {
			put(&marked, text, entry.key)
		}
	}
	switch {
	case object.failed():
	case !object.value.IsKnown():
		// Every key will be there, but two may turn out equal, and one value replace another.
		unknown := amend(unknownHolding(keys...), func(o *origin) { o.inputs = values })
		return s.work.unsure(chosenBy(unknown, values...))
	case marked != nil:
		object.value = object.value.Mark(&origin{keys: marked})
	}
	return object
}

func (s scope) binary(op hclsyntax.Operation, left, right outcome) outcome {
	all := traitsOf(left.value, right.value)
	isLogical := op.ShortCircuit != nil
	isEquality := op.Impl == hclsyntax.OpEqual.Impl || op.Impl == hclsyntax.OpNotEqual.Impl
	isArithmetic := !isEquality && !isLogical
	switch {
	case !s.work.spend(all.size), isArithmetic && (isHuge(left.value) || isHuge(right.value)):
		return s.work.unsure(unknownFromAny)
	case isLogical && s.module.evaluation.lacksShortCircuit():
		op.ShortCircuit = nil
	case isLogical && (left.failed() || right.failed()):
		// Only recent versions pass over an error in the operand that does not decide.
		s.work.doubts.mayFail++
	}
	result := ask(&hclsyntax.BinaryOpExpr{Op: &op, LHS: comparand(left, right), RHS: comparand(right, left)})
	if !isEquality || result.failed() {
		return s.computed(result, left.value, right.value)
	}
	if all.isRough && mayDifferOnlyInType(left.value, right.value) || !result.value.IsKnown() {
		// A comparison cannot fail.
		return outcome{value: cty.UnknownVal(cty.Bool).RefineNotNull().Mark(derivedFrom(left.value, right.value))}
	}
	return result
}

// isHuge finds a string that stands for a number with too many digits to compute with.
func isHuge(value cty.Value) bool {
	number, err := convert.Convert(withoutOrigin(value), cty.Number)
	return err == nil && functions.CheckSize(number) != nil
}

// comparand lets cty know that an unknown value is not null, where that is all that is asked.
func comparand(operand, other outcome) hclsyntax.Expression {
	if !operand.value.IsKnown() && other.value.IsNull() && !mayBeNull(operand.value) {
		return &hclsyntax.LiteralValueExpr{Val: cty.UnknownVal(cty.String).RefineNotNull()}
	}
	return outcome{withoutAnyOrigin(operand.value), operand.diags}.asOperand()
}

// mayDifferOnlyInType reports whether it takes their types to tell two values apart. A list equals no tuple or set.
func mayDifferOnlyInType(a, b cty.Value) bool {
	isSimple := func(value cty.Value) bool { return value.IsNull() || value.Type().IsPrimitiveType() }
	hasLength := func(value cty.Value) bool { return isCollection(value) && !isUnordered(value) }
	if isSimple(a) || isSimple(b) {
		return false
	}
	return !hasLength(a) || !hasLength(b) || lengthOf(a) == lengthOf(b)
}

func (s scope) conditional(expr *hclsyntax.ConditionalExpr) outcome {
	condition := s.evaluate(expr.Condition)
	whenTrue, takenDoubts := s.work.measure(func() outcome { return s.evaluate(expr.TrueResult) })
	whenFalse, otherDoubts := s.work.measure(func() outcome { return s.evaluate(expr.FalseResult) })
	var results []cty.Value
	for _, result := range []outcome{whenTrue, whenFalse} {
		if !result.failed() {
			results = append(results, result.value)
		}
	}
	all := traitsOf(results...)
	choose := func(whenTrue, whenFalse outcome) outcome {
		return ask(&hclsyntax.ConditionalExpr{
			Condition: condition.asPlainOperand(), TrueResult: whenTrue.asPlainOperand(), FalseResult: whenFalse.asPlainOperand(),
		})
	}
	isTrue := choose(outcome{value: cty.True}, outcome{value: cty.False})
	taken, other := whenTrue, whenFalse
	if isTrue.value.RawEquals(cty.False) {
		taken, takenDoubts, other, otherDoubts = other, otherDoubts, taken, takenDoubts
	}
	s.work.doubts = s.work.doubts.plus(takenDoubts)
	// A result that fails has another type than one that does not, and only what is left of its parts' types.
	isTypeInDoubt := otherDoubts != doubts{} || other.failed() && !other.value.Type().IsPrimitiveType()
	isTypeInDoubt = isTypeInDoubt && !other.value.Type().Equals(taken.value.Type())
	switch {
	case isTrue.failed():
		return outcome{choose(whenTrue, whenFalse).value, isTrue.diags}
	case !isTrue.value.IsKnown():
		unknown, typed := either(results...), choose(whenTrue, whenFalse)
		hasExactTypes := !all.isRough && takenDoubts.plus(otherDoubts) == doubts{}
		if hasExactTypes && !typed.failed() && !typed.value.IsKnown() {
			unknown = typed.value.WithSameMarks(unknown)
		}
		return s.work.unsure(chosenBy(unknown, condition.value))
	case taken.failed():
		return choose(whenTrue, whenFalse)
	case other.value.Type() == cty.DynamicPseudoType && (other.failed() || !other.value.IsMarked()):
		return taken
	case !s.work.spend(all.size):
		return s.work.unsure(unknownFromAny)
	case all.isRough || isTypeInDoubt:
		if taken.value.Type() != cty.String || other.value.Type() != cty.String {
			s.work.doubts.roughTypes++
		}
		return outcome{value: beforeUnifying(taken.value, other.value).apply(taken.value, 0)}
	}
	result := choose(whenTrue, whenFalse)
	if result.failed() || !traitsOf(taken.value).hasOrigins {
		return result
	}
	converted, err := convertTo(taken.value, result.value.Type(), nil)
	if err != nil {
		return s.work.unsure(withheld(taken.value))
	}
	return outcome{value: converted}
}

func (s scope) splat(expr *hclsyntax.SplatExpr) outcome {
	source := s.evaluateBefore(expr.Source, append(hcl.Traversal{config.AnyIndex}, config.StepsOf(expr.Each)...))
	if source.failed() {
		return failure
	}
	plain, from := unwrap(source.value)
	over, isUnordered := plain, isUnordered(source.value)
	switch {
	case isUnordered || from.members != nil:
		over = listOf(elementsOf(source.value))
	case !plain.IsKnown() && !from.isID:
		// Whatever is in an unknown attribute comes from its instance, so one element stands for all.
		some := s.bind(expr.Item, anyElement(source.value)).evaluate(expr.Each)
		return s.work.unsure(amend(cty.DynamicVal.WithSameMarks(some.value), func(o *origin) { o.notNull = true }))
	case !isSequence(plain.Type()) && !plain.IsNull():
		over = cty.TupleVal([]cty.Value{source.value})
	case plain.IsNull() && from.precision != exactType:
		s.work.doubts.roughTypes++
	}
	item := &hclsyntax.AnonSymbolExpr{}
	result := ask(&hclsyntax.SplatExpr{
		Source: outcome{value: over}.asPlainOperand(),
		Item:   item,
		Each: &operand{evaluate: func(ctx *hcl.EvalContext) outcome {
			element, _ := item.Value(ctx)
			return s.bind(expr.Item, element).evaluate(expr.Each)
		}},
	})
	switch {
	case result.failed() && plain.Type().IsListType() && traitsOf(source.value).isRough:
		return s.work.unsure(unknownFrom(source.value))
	case result.failed():
		return outcome{withoutAnyOrigin(result.value), result.diags}
	case isUnordered:
		result.value = chosenBy(unordered(elementsOf(result.value)), source.value)
	case from.precision != exactType && isSequence(plain.Type()):
		result.value = roughly(result.value, roughType)
	}
	return result
}

func put[K comparable, V any](entries *map[K]V, key K, entry V) {
	if *entries == nil {
		*entries = map[K]V{}
	}
	(*entries)[key] = entry
}
