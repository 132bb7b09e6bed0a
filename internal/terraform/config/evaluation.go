package config

import (
	"math"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Limits of one question to an [Evaluation]. Whatever lies beyond them is unknown.
const (
	maxSteps = 5_000_000
	maxDepth = 10_000
)

// Evaluation answers questions about one root, and evaluates only what they need. It is not safe for concurrent use.
type Evaluation struct {
	tree *Tree
	top  *moduleInstance
	// plan is nil before there is one, when all that comes from a provider is unknown.
	plan *Plan
	// given holds the values of the root's variables, once one of them is needed.
	given    map[string]*value
	problems []Problem
	// paths is set while [Evaluation.Paths] runs.
	paths *pathSet

	converted map[conversion]*value
	owners    map[*Module]map[*hclsyntax.Body]owner
	templates map[string]hclsyntax.Expression

	steps, depth int
	// risks counts the operations on unknown values, which may still fail at apply. The function try needs to know.
	risks int
	// outermost is the lowest level of a [binding] that the current expression has read.
	outermost int
}

// Evaluate starts an evaluation of the root before any plan, with the variables of its [Root].
func (t *Tree) Evaluate() *Evaluation {
	e := &Evaluation{tree: t, outermost: math.MaxInt}
	e.top = &moduleInstance{Evaluation: e, tree: t}
	return e
}

// Problems returns what could not be read or evaluated so far, the problems of the tree included.
// If there are any, the answers may be incomplete.
func (e *Evaluation) Problems() []Problem {
	return slices.Concat(e.tree.Problems(), e.problems)
}

func (e *Evaluation) report(problems ...Problem) {
	for _, problem := range problems {
		if !slices.Contains(e.problems, problem) {
			e.problems = append(e.problems, problem)
		}
	}
}

// spend counts work, and reports whether the limits allow it.
func (e *Evaluation) spend(steps int) bool {
	if e.steps += steps; e.steps <= maxSteps && e.depth <= maxDepth {
		return true
	}
	e.report(e.tooComplex())
	return false
}

func (e *Evaluation) tooComplex() Problem {
	return Problem{Position: Position{File: e.tree.Module.Dir}, Summary: "Too complex to evaluate"}
}

// risky notes that an operation may still fail at apply, and returns its result.
func (e *Evaluation) risky(result *value) *value {
	e.risks++
	return result
}

// Backend returns the settings in the root's backend or cloud block. Nested blocks are tuples of objects.
func (e *Evaluation) Backend() map[string]cty.Value {
	if e.tree.Module.Backend == nil {
		return nil
	}
	e.steps = 0
	return e.top.scope().body(e.tree.Module.Backend.Body, nil).toCty().AsValueMap()
}

// Source evaluates the source and the version of a module's call, which may use variables and locals in OpenTofu and
// from Terraform 1.15 on. The version is empty if there is none, and both are if either is not known.
func (e *Evaluation) Source(node *Tree) (source, version string) {
	caller := e.anyInstance(node.Parent).scope()
	source = caller.argument(expressionOf(node.Call.Body, "source")).textOrEmpty()
	if expr := expressionOf(node.Call.Body, "version"); expr != nil && source != "" {
		constraint := caller.argument(expr)
		if version = constraint.textOrEmpty(); version == "" && constraint.kind != nullKind {
			return "", ""
		}
	}
	return source, version
}

// anyInstance returns the module with unknown keys at every level that has keys.
func (e *Evaluation) anyInstance(node *Tree) *moduleInstance {
	if node.Parent == nil {
		return e.top
	}
	key := instanceKey{}
	if isRepeated(node.Call.Body) {
		key.kind = anyKey
	}
	return e.anyInstance(node.Parent).child(node, key)
}

// instancesOf returns the instances of a module. One with an unknown key stands for those that are not known.
func (e *Evaluation) instancesOf(node *Tree) []*moduleInstance {
	if node.Parent == nil {
		return []*moduleInstance{e.top}
	}
	var instances []*moduleInstance
	for _, parent := range e.instancesOf(node.Parent) {
		keys := parent.expand(node.Call.Body).keys
		if !e.spend(len(keys) * stepsPerInstance) {
			return []*moduleInstance{e.anyInstance(node)}
		}
		for _, key := range keys {
			instances = append(instances, parent.child(node, key))
		}
	}
	return instances
}
