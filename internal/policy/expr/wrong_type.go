package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
)

// The nodes of this file end a review if a test misses a value only because of its type. A plan has no schema, and an
// attribute may have several types, so they wait for the very value that the test is meant to find. They leave alone
// an expression that tests both forms, and their errors quote no value.

const wrongType = "Wrong type"

// watchedExpr is an operand that must not have certain values.
type watchedExpr struct {
	wrapper
	isMissed func(cty.Value) bool
	detail   string
}

func (e *watchedExpr) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	value, diags := e.Expression.Value(ctx)
	if unmarked, _ := value.Unmark(); !diags.HasErrors() && IsPlain(unmarked) && e.isMissed(unmarked) {
		return cty.DynamicVal, fatalAt(e.Range(), wrongType, e.detail)
	}
	return value, diags
}

// watchComparisons finds self.enabled == "true" where the value is a bool, and the like.
func watchComparisons(syntax hclsyntax.Expression, ctx *hcl.EvalContext) {
	type test struct {
		operand   *hclsyntax.Expression
		reference string
		constant  cty.Value
	}
	var tests []test
	constants := map[string][]cty.Value{}
	add := func(operand *hclsyntax.Expression, other hclsyntax.Expression) {
		if constant := Constant(other, ctx); IsPrimitive(constant) && !IsPrimitive(Constant(*operand, ctx)) {
			reference := Spell(traversalOf(*operand))
			tests = append(tests, test{operand, reference, constant})
			constants[reference] = append(constants[reference], constant)
		}
	}
	for _, comparison := range Comparisons(syntax) {
		add(&comparison.LHS, comparison.RHS)
		add(&comparison.RHS, comparison.LHS)
	}
	for _, test := range tests {
		twin, hasTwin := twinOf(test.constant)
		if hasTwin && !slices.ContainsFunc(constants[test.reference], twin.RawEquals) {
			detail := fmt.Sprintf("This value is a %s, which never equals a %s. "+
				"Compare it with a %[1]s, or convert it with to%[2]s.",
				twin.Type().FriendlyName(), test.constant.Type().FriendlyName())
			*test.operand = &watchedExpr{wrap(*test.operand), twin.RawEquals, detail}
		}
	}
}

// twinOf returns the value of another type that is written the same, but for quotes.
func twinOf(constant cty.Value) (cty.Value, bool) {
	text, _ := convert.Convert(constant, cty.String)
	if constant.Type() != cty.String {
		return text, true
	}
	if text.AsString() == "true" || text.AsString() == "false" {
		return cty.BoolVal(text.AsString() == "true"), true
	}
	number, err := convert.Convert(constant, cty.Number)
	return number, err == nil && strings.Trim(text.AsString(), "-.0123456789") == ""
}

// watchContains finds try(contains(self.name, "test"), false) where the name is a string that holds that text.
// A reference that is used again may be handled there.
func watchContains(syntax hclsyntax.Expression, ctx *hcl.EvalContext) {
	const detail = "This value is a string, and contains takes a list. Use strcontains."
	uses := map[string]int{}
	for _, reference := range Find[*hclsyntax.ScopeTraversalExpr](syntax) {
		uses[Spell(reference.Traversal)]++
	}
	for _, guard := range CallsOf(syntax, "try") {
		if len(guard.Args) == 0 {
			continue
		}
		for _, call := range CallsOf(guard.Args[0], "contains") {
			if len(call.Args) != 2 || uses[Spell(traversalOf(call.Args[0]))] != 1 {
				continue
			}
			if wanted := Text(Constant(call.Args[1], ctx)); wanted != "" {
				isMissed := func(value cty.Value) bool { return strings.Contains(Text(value), wanted) }
				call.Args[0] = &watchedExpr{wrap(call.Args[0]), isMissed, detail}
			}
		}
	}
}

// shapeExpr is a traversal that must not take an object for a list of blocks, nor such a list for an object.
type shapeExpr struct {
	wrapper
	steps hcl.Traversal
	// handled says of each step whether the expression also takes the value before it in the other form.
	handled []bool
}

func (e *shapeExpr) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	var start cty.Value
	var diags hcl.Diagnostics
	if relative, isRelative := e.Expression.(*hclsyntax.RelativeTraversalExpr); isRelative {
		start, diags = relative.Source.Value(ctx)
	} else {
		start, diags = traversalOf(e.Expression)[:1].TraverseAbs(ctx)
	}
	value, problems := e.steps.TraverseRel(start)
	if problems.HasErrors() {
		reached, taken := Follow(start, e.steps)
		if detail := WrongShape(reached, e.steps, taken); detail != "" && !e.handled[taken] {
			return cty.DynamicVal, fatalAt(e.Range(), wrongType, detail)
		}
	}
	return value, append(diags, problems...)
}

// WrongShape explains why the step at an index fails on a value, if the same steps would find something with a [0]
// more or less. It returns "" otherwise.
func WrongShape(value cty.Value, steps hcl.Traversal, index int) string {
	has := func(object cty.Value, step hcl.Traverser) bool {
		object, _ = object.Unmark()
		return IsObject(object) && object.Type().HasAttribute(hclfile.StepName(step))
	}
	value, _ = value.Unmark()
	owner, rest := "This value", steps[index:]
	if index > 0 && hclfile.StepName(steps[index-1]) != "" {
		owner = hclfile.StepName(steps[index-1])
	}
	switch {
	case len(rest) == 0:
	case hclfile.StepName(rest[0]) == "":
		if IsObject(value) && (len(rest) == 1 || has(value, rest[1])) {
			return fmt.Sprintf("%s is an object, not a list. Leave out the %s.", owner, Spell(rest[:1]))
		}
	case IsTuple(value):
		if slices.ContainsFunc(value.AsValueSlice(), func(block cty.Value) bool { return has(block, rest[0]) }) {
			return fmt.Sprintf("%s is a list of blocks, not an object. Write [0]%s, or loop over it.",
				owner, Spell(rest[:1]))
		}
	}
	return ""
}

// watchShapes finds try(self.timeouts[0].delete, "") where timeouts is an object, and try(self.versioning.enabled, false)
// where versioning is a list.
func watchShapes(syntax hclsyntax.Expression) {
	guarded := guardedNodes(syntax)
	if len(guarded) == 0 {
		return
	}
	forms := formsTaken(syntax)
	replace(syntax, func(node hclsyntax.Expression) hclsyntax.Expression {
		start, steps := splitTraversal(node)
		if len(steps) == 0 || !guarded[node] {
			return node
		}
		shape := &shapeExpr{wrapper: wrap(node), steps: steps}
		for i, step := range steps {
			taken := forms[start+Spell(steps[:i])]
			shape.handled = append(shape.handled, taken&^formOf(step) != 0)
		}
		if isFetch(node) {
			return &fetchExpr{wrap(shape)}
		}
		return shape
	})
}

// form is a set of the ways in which an expression takes a value.
type form int

const (
	asObject form = 1 << iota
	asList
	asItIs
)

func formOf(step hcl.Traverser) form {
	if hclfile.StepName(step) == "" {
		return asList
	}
	return asObject
}

// formsTaken returns the forms of each value that the traversals of an expression lead through, by its text.
func formsTaken(syntax hclsyntax.Expression) map[string]form {
	// Testing a value for null or for its length, or only going on from it, is no sign that both forms are expected.
	isIncidental := map[hclsyntax.Expression]bool{}
	for _, comparison := range Comparisons(syntax) {
		isIncidental[Unwrap(comparison.LHS)], isIncidental[Unwrap(comparison.RHS)] = true, true
	}
	for _, call := range CallsOf(syntax, "length", "isknown", "can") {
		for _, argument := range call.Args {
			isIncidental[Unwrap(argument)] = true
		}
	}
	for _, traversal := range Find[*hclsyntax.RelativeTraversalExpr](syntax) {
		isIncidental[Unwrap(traversal.Source)] = true
	}
	forms := map[string]form{}
	for _, node := range Find[hclsyntax.Expression](syntax) {
		start, steps := splitTraversal(node)
		for i, step := range steps {
			forms[start+Spell(steps[:i])] |= formOf(step)
		}
		if !isIncidental[node] {
			forms[start+Spell(steps)] |= asItIs
		}
	}
	return forms
}

// splitTraversal returns the steps of a traversal, and a name for where they start. A call is named by its function,
// and all else that is no variable has the empty name.
func splitTraversal(node hclsyntax.Expression) (start string, steps hcl.Traversal) {
	switch e := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return e.Traversal.RootName(), e.Traversal[1:]
	case *hclsyntax.FunctionCallExpr:
		return e.Name + "()", nil
	case *hclsyntax.RelativeTraversalExpr:
		if call, isCall := Unwrap(e.Source).(*hclsyntax.FunctionCallExpr); isCall {
			start, _ = splitTraversal(call)
		}
		return start, e.Traversal
	}
	return "", nil
}

// isFetch reports whether a node only takes steps from a variable or from the result of a relation.
func isFetch(node hclsyntax.Expression) bool {
	switch e := Unwrap(node).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return true
	case *hclsyntax.FunctionCallExpr:
		return IsRelation(e.Name)
	case *hclsyntax.RelativeTraversalExpr:
		return isFetch(e.Source)
	case *hclsyntax.IndexExpr:
		return isFetch(e.Collection)
	}
	return false
}
