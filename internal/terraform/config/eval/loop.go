package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// loop is one evaluation of a for expression. hcl loops over the positions of the entries, and asks us for the parts of
// each round, so that the loop's variables keep their origins.
//
// hcl stops at an unknown collection, condition or key. We let it go on, to learn what the result may be made of, and
// then withhold that result.
type loop struct {
	scope   scope
	syntax  *hclsyntax.ForExpr
	entries []entry

	// made holds the key and the value of each round that was not filtered out.
	made []entry
	// isUndecided is set if we do not know which rounds there are.
	isUndecided bool
	// choosers holds the unknown collection and conditions.
	choosers []cty.Value
}

// position is the variable of the loop that hcl runs.
const position = "position"

func (l *loop) run() outcome {
	over := l.scope.evaluate(l.syntax.CollExpr)
	var isIterable bool
	switch l.entries, isIterable = entriesOf(over.value); {
	case over.failed() || !isIterable && over.value.IsKnown():
		return failure
	case !l.scope.work.spend(len(l.entries) * stepsPerRound):
		return l.scope.work.unsure(unknownFromAny)
	case !isIterable:
		// One round stands for any.
		l.entries = []entry{{unknownFrom(over.value), anyElement(over.value)}}
		l.isUndecided = true
	}
	l.choosers = []cty.Value{over.value}
	result := ask(l.overPositions(!isIterable))
	isUnordered := isUnordered(over.value)
	switch {
	case result.failed() && !isUnordered:
		return outcome{withoutAnyOrigin(result.value), result.diags}
	case result.failed() || l.isUndecided || isUnordered && l.syntax.Group:
		var parts []cty.Value
		for _, round := range l.made {
			parts = append(parts, round.key, round.value)
		}
		unknown := amend(unknownFrom(parts...), func(o *origin) { o.notNull = true })
		return l.scope.work.unsure(chosenBy(unknown, l.choosers...))
	case l.syntax.KeyExpr != nil:
		return l.scope.withKeys(result, l.made)
	case isUnordered && len(l.made) > 0:
		return outcome{value: chosenBy(unordered(elementsOf(result.value)), over.value)}
	}
	return result
}

func (l *loop) overPositions(standsForAny bool) *hclsyntax.ForExpr {
	positions := make([]cty.Value, len(l.entries))
	for i := range positions {
		positions[i] = cty.NumberIntVal(int64(i))
	}
	return &hclsyntax.ForExpr{
		ValVar:   position,
		CollExpr: &hclsyntax.LiteralValueExpr{Val: cty.TupleVal(positions)},
		Group:    l.syntax.Group,
		// hcl evaluates the condition first in each round, and the value only if the key is known. So the condition
		// evaluates all three.
		CondExpr: &operand{
			evaluate: func(ctx *hcl.EvalContext) outcome { return l.round(ctx.Variables[position], standsForAny) },
		},
		KeyExpr: l.lastKey(),
		ValExpr: &operand{evaluate: func(*hcl.EvalContext) outcome { return outcome{value: l.made[len(l.made)-1].value} }},
	}
}

// lastKey returns nil for a loop that makes a tuple.
func (l *loop) lastKey() hclsyntax.Expression {
	if l.syntax.KeyExpr == nil {
		return nil
	}
	return &operand{evaluate: func(*hcl.EvalContext) outcome { return outcome{value: withoutOrigin(l.made[len(l.made)-1].key)} }}
}

// round evaluates the parts of one round, and returns whether hcl is to take it.
func (l *loop) round(position cty.Value, mayBeLeftOut bool) outcome {
	if !position.IsKnown() {
		// Before it loops, hcl tries the condition with unknown variables.
		return l.precheck()
	}
	index, _ := position.AsBigFloat().Int64()
	inner := l.inside(l.entries[index])
	if l.syntax.CondExpr != nil {
		condition := inner.evaluate(l.syntax.CondExpr)
		holds, err := convert.Convert(withoutOrigin(condition.value), cty.Bool)
		switch {
		case mayBeLeftOut || !condition.failed() && !condition.value.IsKnown():
			l.isUndecided, mayBeLeftOut = true, true
			l.choosers = append(l.choosers, condition.value)
		case condition.failed() || err != nil || !holds.RawEquals(cty.True):
			return outcome{withoutOrigin(condition.value), condition.diags}
		}
	}
	key, value := outcome{value: null}, inner.evaluate(l.syntax.ValExpr)
	if l.syntax.KeyExpr != nil {
		key = inner.evaluate(l.syntax.KeyExpr)
	}
	switch hasFailed := key.failed() || value.failed(); {
	case hasFailed && mayBeLeftOut:
		// A round that fails is no error if it may not happen.
		return outcome{value: cty.False}
	case hasFailed:
		l.made = append(l.made, entry{key.value, value.value})
		return outcome{cty.True, failure.diags}
	}
	l.made = append(l.made, entry{key.value, value.value})
	return outcome{value: cty.BoolVal(!mayBeLeftOut)}
}

// precheck finds the condition that fails even if there is no round, which only try can tell from an empty result.
func (l *loop) precheck() outcome {
	if l.syntax.CondExpr == nil || len(l.entries) > 0 {
		return outcome{value: cty.True}
	}
	condition, _ := l.scope.work.measure(func() outcome {
		return l.inside(entry{unknownUnlinked, unknownUnlinked}).evaluate(l.syntax.CondExpr)
	})
	return outcome{withoutOrigin(condition.value), condition.diags}
}

func (l *loop) inside(round entry) scope {
	inner := l.scope
	if l.syntax.KeyVar != "" {
		inner = inner.bind(l.syntax.KeyVar, round.key)
	}
	return inner.bind(l.syntax.ValVar, round.value)
}
