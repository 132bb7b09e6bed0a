package config

import (
	"math"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// evaluate gives anything for an expression that is nil, or of a kind that we do not know.
func (s scope) evaluate(expr hclsyntax.Expression) *value {
	if !s.spend(1) {
		return s.risky(anything)
	}
	s.depth++
	defer func() { s.depth-- }()
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return plainValue(expr.Val)
	case *hclsyntax.ParenthesesExpr:
		return s.evaluate(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return s.evaluate(expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		if expr.IsStringLiteral() {
			return s.evaluate(expr.Parts[0])
		}
		return s.concatenate(s.evaluateAll(expr.Parts))
	case *hclsyntax.TemplateJoinExpr:
		return s.join(stringValue(""), s.evaluate(expr.Tuple))
	case *hclsyntax.ScopeTraversalExpr:
		return s.reference(expr.Traversal)
	case *hclsyntax.AnonSymbolExpr:
		return s.bound("", expr)
	case *hclsyntax.RelativeTraversalExpr:
		return s.traverse(s.evaluate(expr.Source), expr.Traversal)
	case *hclsyntax.IndexExpr:
		return s.index(s.evaluate(expr.Collection), s.evaluate(expr.Key))
	case *hclsyntax.TupleConsExpr:
		return collection(tupleKind, s.evaluateAll(expr.Exprs))
	case *hclsyntax.ObjectConsExpr:
		return s.objectLiteral(expr)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(expr.Wrapped); name != "" && !expr.ForceNonLiteral {
			return stringValue(name)
		}
		return s.evaluate(expr.Wrapped)
	case *hclsyntax.ConditionalExpr:
		return s.conditional(expr)
	case *hclsyntax.UnaryOpExpr:
		return s.operate(expr.Op, s.evaluate(expr.Val))
	case *hclsyntax.BinaryOpExpr:
		return s.operate(expr.Op, s.evaluate(expr.LHS), s.evaluate(expr.RHS))
	case *hclsyntax.ForExpr:
		return s.share(expr, func() *value { return s.loop(expr) })
	case *hclsyntax.SplatExpr:
		return s.share(expr, func() *value { return s.splat(expr) })
	case *hclsyntax.FunctionCallExpr:
		return s.share(expr, func() *value { return s.callFunction(expr) })
	}
	return s.risky(anything)
}

func (s scope) evaluateAll(exprs []hclsyntax.Expression) []*value {
	values := make([]*value, len(exprs))
	for i, expr := range exprs {
		values[i] = s.evaluate(expr)
	}
	return values
}

type sharedResult struct {
	value *value
	risks int
}

// share evaluates an expression once for all instances and rounds, if it reads nothing that differs between them.
// That keeps element(aws_subnet.a[*].id, count.index) linear.
func (s scope) share(expr hclsyntax.Expression, evaluate func() *value) *value {
	if s.level() == 0 {
		return evaluate()
	}
	if result, found := s.shared[expr]; found {
		s.risks += result.risks
		return result.value
	}
	risks, outermost := s.risks, s.outermost
	s.outermost = math.MaxInt
	v := evaluate()
	if s.outermost > s.level() {
		put(&s.shared, expr, sharedResult{value: v, risks: min(s.risks-risks, 1)})
	}
	s.outermost = min(s.outermost, outermost)
	return v
}

func (s scope) objectLiteral(expr *hclsyntax.ObjectConsExpr) *value {
	entries := make([]entry, len(expr.Items))
	for i, item := range expr.Items {
		entries[i] = entry{s.evaluate(item.KeyExpr).convertTo(cty.String, nil), s.evaluate(item.ValueExpr)}
	}
	return s.objectOf(entries)
}

// objectOf takes keys that may be unknown, or no strings.
func (e *Evaluation) objectOf(entries []entry) *value {
	if !slices.ContainsFunc(entries, func(item entry) bool { return !item.key.isString() }) {
		return object(entries)
	}
	var keys, values []*value
	for _, item := range entries {
		if item.key.kind != unknownKind && !item.key.isString() || item.value.kind == errorKind {
			return failure
		}
		keys = append(keys, item.key)
		values = append(values, item.value)
	}
	// Every key will be there, but two may turn out equal, and one value replace another.
	result := e.undecided(slices.Concat(keys, values)...)
	result.origin, result.notNull = origin{embeds: keys, inputs: values}, true
	return result
}

// undecided returns the result of an operation that cannot be done yet, unless an operand is an error.
func (e *Evaluation) undecided(operands ...*value) *value {
	if slices.ContainsFunc(operands, func(v *value) bool { return v.kind == errorKind }) {
		return failure
	}
	return e.risky(derived(operands...))
}

func (s scope) conditional(expr *hclsyntax.ConditionalExpr) *value {
	condition := s.evaluate(expr.Condition).convertTo(cty.Bool, nil)
	if condition.kind == unknownKind {
		result := either(s.evaluate(expr.TrueResult), s.evaluate(expr.FalseResult))
		if result.kind == unknownKind {
			result.waits = result.waits || condition.waits
		}
		return s.risky(result)
	}
	if condition.kind != primitiveKind {
		return failure
	}
	taken, other := expr.TrueResult, expr.FalseResult
	if condition.primitive.False() {
		taken, other = other, taken
	}
	result := s.evaluate(taken)
	if s.paths == nil && (!result.isSequence() || len(result.elements) == 0) {
		return result
	}
	risks := s.risks
	untaken := s.evaluate(other)
	s.risks = risks
	return result.unifiedWith(untaken)
}

// unifiedWith returns one result of a conditional in the type that it shares with the other. That changes the order and
// the keys of a sequence if either is a set. An unknown value is taken to be none.
func (v *value) unifiedWith(other *value) *value {
	switch {
	case v.kind == setKind && (other.kind == listKind || other.kind == listOrSetKind || other.kind == unknownKind):
		return sequence(listOrSetKind, v.elements, v.unordered)
	case v.isList() && other.kind == setKind:
		return sequence(listOrSetKind, v.elements, true)
	}
	return v
}

func (s scope) splat(expr *hclsyntax.SplatExpr) *value {
	each := func(element *value) *value {
		inner := s.bind("", element)
		inner.innermost.symbol = expr.Item
		return inner.evaluate(expr.Each)
	}
	source := s.evaluate(expr.Source)
	switch {
	case source.kind == errorKind:
		return failure
	case source.isID():
		return collection(tupleKind, []*value{each(source)})
	case source.kind == unknownKind:
		return each(s.partOfUnknown(source))
	case source.kind == nullKind:
		return collection(tupleKind, nil)
	case !source.isSequence():
		return collection(tupleKind, []*value{each(source)})
	}
	elements := make([]*value, len(source.elements))
	for i, element := range source.elements {
		elements[i] = each(element)
	}
	if source.kind == tupleKind {
		return sequence(tupleKind, elements, source.unordered)
	}
	return sequence(listKind, elements, source.unordered)
}

// rounds returns the key and value of each round of a loop or a dynamic block.
// For an unknown collection it returns one round that stands for any.
func (e *Evaluation) rounds(over *value) (rounds []entry, ok bool) {
	switch over.kind {
	case unknownKind:
		return []entry{{derived(over), e.partOfUnknown(over)}}, true
	case objectKind:
		return over.entries(), true
	}
	for i, element := range over.elements {
		key := element
		switch {
		case over.kind == setKind:
		case over.kind == listOrSetKind:
			key = derived(element)
		case over.unordered:
			key = unknown
		default:
			key = numberValue(i)
		}
		rounds = append(rounds, entry{key, element})
	}
	return rounds, over.isSequence()
}

func (s scope) loop(expr *hclsyntax.ForExpr) *value {
	over := s.evaluate(expr.CollExpr)
	rounds, ok := s.rounds(over)
	if !ok {
		return failure
	}
	var results []entry
	undecided, waits := over.kind == unknownKind, over.waits
	for _, round := range rounds {
		if !s.spend(1) {
			return s.risky(anything)
		}
		inner := s.bind(expr.ValVar, round.value)
		if expr.KeyVar != "" {
			inner = inner.bind(expr.KeyVar, round.key)
		}
		certain := over.kind != unknownKind
		if expr.CondExpr != nil {
			switch condition := inner.evaluate(expr.CondExpr).convertTo(cty.Bool, nil); {
			case condition.kind == unknownKind || !certain:
				certain, undecided, waits = false, true, waits || condition.waits
			case condition.kind != primitiveKind:
				return failure
			case condition.primitive.False():
				continue
			}
		}
		result := entry{null, inner.evaluate(expr.ValExpr)}
		if expr.KeyExpr != nil {
			result.key = inner.evaluate(expr.KeyExpr).convertTo(cty.String, nil)
		}
		// A round that fails is no error if it may not happen.
		if certain || result.key.kind != errorKind && result.value.kind != errorKind {
			results = append(results, result)
		}
	}
	if !undecided {
		return s.collectRounds(expr, results, over.unordered)
	}
	var parts []*value
	for _, result := range results {
		parts = append(parts, result.key, result.value)
	}
	result := s.undecided(parts...)
	if result.kind == unknownKind {
		result.waits, result.notNull = result.waits || waits, true
	}
	return result
}

func (e *Evaluation) collectRounds(expr *hclsyntax.ForExpr, results []entry, unordered bool) *value {
	if expr.KeyExpr == nil {
		elements := make([]*value, len(results))
		for i, result := range results {
			elements[i] = result.value
		}
		return sequence(tupleKind, elements, unordered)
	}
	if slices.ContainsFunc(results, func(result entry) bool { return !result.key.isString() }) {
		return e.objectOf(results)
	}
	groups := map[string][]*value{}
	for _, result := range results {
		groups[result.name()] = append(groups[result.name()], result.value)
	}
	switch {
	case expr.Group:
		made := map[string]*value{}
		for name, group := range groups {
			made[name] = sequence(tupleKind, group, unordered)
		}
		for i, result := range results {
			results[i].value = made[result.name()]
		}
	case len(groups) < len(results) && unordered:
		return e.risky(anything)
	case len(groups) < len(results):
		return failure
	}
	return object(results)
}
