package eval

import (
	"cmp"
	"math"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/limit"
)

// The limits of one question to an [Evaluation]. Whatever lies past them is unknown, and a problem.
var (
	stepLimit  = limit.Limit{Max: 5_000_000, Text: "Too complex to evaluate"}
	depthLimit = limit.Limit{Max: 10_000, Text: stepLimit.Text}
	valueLimit = limit.Limit{Max: 2_000_000, Text: stepLimit.Text}
)

// What some work costs in steps, beside one for each expression.
const (
	bytesPerStep     = 64
	stepsPerRound    = 5
	stepsPerInstance = 50
)

// work counts what the current question has cost, and what it has been unsure of.
type work struct {
	steps limit.Budget
	depth int
	// exceeded is set once the question is past a limit. Nothing more is evaluated for it.
	exceeded bool
	// everExceeded is set if any question was.
	everExceeded bool

	doubts doubts
	// outermost is the lowest level of a [binding] that the current expression has read.
	outermost int
}

// doubts counts what the functions try and can need to know of their argument.
type doubts struct {
	// mayFail counts the operations on unknown values, which may still fail at apply.
	mayFail int
	// roughTypes counts the operations that would fail if a rough type were a set, or a null had a type.
	roughTypes int
}

func (d doubts) plus(other doubts) doubts {
	return doubts{d.mayFail + min(other.mayFail, 1), d.roughTypes + min(other.roughTypes, 1)}
}

func (w *work) startQuestion() {
	*w = work{steps: stepLimit.Budget(), everExceeded: w.everExceeded, outermost: math.MaxInt}
}

// spend reports whether the limits allow more work.
func (w *work) spend(steps int) bool {
	return w.allow(cmp.Or(w.steps.Spend(steps), depthLimit.Check(w.depth)))
}

func (w *work) allow(refusal error) bool {
	if refusal != nil {
		w.exceeded, w.everExceeded = true, true
	}
	return !w.exceeded
}

// unsure returns the result of an operation that may still fail at apply.
func (w *work) unsure(value cty.Value) outcome {
	w.doubts.mayFail++
	return outcome{value: value}
}

// measure returns what an evaluation was unsure of, and keeps that from the expression around it.
func (w *work) measure(evaluate func() outcome) (outcome, doubts) {
	before := w.doubts
	w.doubts = doubts{}
	result := evaluate()
	found := w.doubts
	w.doubts = before
	return result, found
}

// apart evaluates something whose errors are its own, so that no try around the current expression catches them.
// Terraform would have stopped at such an error, so it shows only that we do not know the value.
func (w *work) apart(evaluate func() outcome) (value cty.Value) {
	depth, outermost, doubts := w.depth, w.outermost, w.doubts
	defer func() {
		// cty panics on misuse, which hcl does not rule out for every value.
		if recover() != nil {
			value = unknownFromAny
		}
		w.depth, w.outermost, w.doubts = depth, outermost, doubts
	}()
	if result := evaluate(); !result.failed() {
		return result.value
	}
	return unknownFromAny
}
