package review

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/wording"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
)

// worker holds what one goroutine of a review keeps from one object to the next.
type worker struct {
	in       *input
	bindings map[bindingKey]*binding
	// fatal is the first error that leaves the review without a verdict.
	fatal error
}

func newWorker(in *input) *worker {
	return &worker{in: in, bindings: map[bindingKey]*binding{}}
}

// subject starts the judging of an object. The attributes that its rules are expected to read may be nil.
func (w *worker) subject(o object, expected map[string]bool) *subject {
	return &subject{object: o, worker: w, sides: sideDecoder{resource: o.resource, expected: expected}}
}

// noteFatal ends the review at an error that is not the plan's fault, and reports whether the review has ended.
func (w *worker) noteFatal(diags hcl.Diagnostics) bool {
	if fatal := functions.Fatal(diags); fatal != nil && w.fatal == nil {
		w.fatal = w.in.errorAt(*fatal.Subject, fatal.Summary, fatal.Detail)
	}
	return w.fatal != nil
}

// subject is an object that is being judged.
type subject struct {
	object object
	worker *worker
	sides  sideDecoder
}

// evaluation returns that of an expression, which may be nil, with one side of the change as self.
func (s *subject) evaluation(e *expr.Expression, self plan.Side) evaluation {
	return evaluation{in: s.worker.in, subject: s, expression: e, self: self}
}

// instanceOf returns the resource that a value describes, or nil.
func (s *subject) instanceOf(value cty.Value) *plan.Resource {
	address := expr.Text(expr.Field(value, "address"))
	if s.object.resource.Address == address && s.object.isInstance() {
		return s.object.resource
	}
	return s.worker.in.resourceAt(address)
}

// secrecy says whether an evaluation sees secrets.
type secrecy bool

const (
	// withSecrets is for deciding. Only a boolean may be taken from such an evaluation.
	withSecrets secrecy = true
	// withoutSecrets makes every secret unknown, so that any result may be shown, errors too.
	// Marks alone would not do: try drops them, and errors ignore them.
	withoutSecrets secrecy = false
)

// visible hides the secrets in a value, if an evaluation is not to see them.
func (s secrecy) visible(p *plan.Plan, value cty.Value) cty.Value {
	if s == withSecrets {
		return value
	}
	return p.Redact(value)
}

// resourceAttributes returns those of the variable resource. Its names are visible even in a plan that has no masks.
func (s secrecy) resourceAttributes(read *expr.Selection, o object, in *input) map[string]cty.Value {
	values := readAttributes(expr.Resource, read, o, in)
	for name, value := range values {
		if value.ContainsMarked() {
			values[name] = s.visible(in.plan, value)
		}
	}
	return values
}

// evaluation is one expression applied to one subject.
type evaluation struct {
	in         *input
	subject    *subject
	expression *expr.Expression
	// self is the side of the change that the variable of that name stands for.
	self plan.Side
}

func (e evaluation) binding(view secrecy) *binding {
	key, bindings := bindingKey{e.expression, view}, e.subject.worker.bindings
	b := bindings[key]
	if b == nil {
		b = newBinding(e.in, e.expression, view)
		bindings[key] = b
	}
	return b
}

// scope returns the context in which to evaluate the expression, or any part of it.
func (e evaluation) scope(view secrecy) *hcl.EvalContext {
	ctx := e.binding(view).start(e.subject).NewChild()
	ctx.Variables = make(map[string]cty.Value, len(e.expression.Variables))
	for name, read := range e.expression.Variables {
		ctx.Variables[name] = e.variable(name, read, view)
	}
	return ctx
}

func (e evaluation) variable(name string, read *expr.Selection, view secrecy) cty.Value {
	switch o := e.subject.object; {
	case name == expr.Resource:
		return cty.ObjectVal(view.resourceAttributes(read, o, e.in))
	case name == expr.Plan:
		return view.visible(e.in.plan, cty.ObjectVal(readAttributes(policy.PlanMode, read, o, e.in)))
	case !o.isInstance():
		return view.visible(e.in.plan, cty.ObjectVal(readAttributes(o.resource.Mode, read, o, e.in)))
	}
	value := e.subject.sides.value(sideOf(name, e.self), read)
	if view == withoutSecrets {
		return e.secrets().Redact(value)
	}
	return value
}

// test evaluates a condition, and says why if it is broken. One that is not set holds.
func (e evaluation) test() (truth, string) {
	if e.expression == nil {
		return yes, ""
	}
	ctx, outcomes := e.scope(withSecrets), e.binding(withSecrets).outcomes
	key := outcomes.key(e.expression, ctx.Variables)
	if outcome, isKept := outcomes[string(key)]; isKept {
		return outcome, ""
	}
	value, diags := expr.Evaluate(e.expression.Syntax, ctx)
	outcome := truthOf(value, diags)
	outcomes.keep(key, outcome)
	switch {
	case outcome != broken || e.subject.worker.noteFatal(diags):
		return outcome, ""
	case diags.HasErrors():
		return broken, explainError(e, diags)
	case value.IsNull():
		return broken, fmt.Sprintf("The rule's %s is null, not true or false.", e.expression.Name)
	}
	return broken, fmt.Sprintf("The rule's %s is of type %s, not true or false.",
		e.expression.Name, value.Type().FriendlyName())
}

// render evaluates an error_message part by part, so that a secret or an unknown value hides only its own part.
func (e evaluation) render() (message, problem string) {
	if e.expression == nil {
		return "", ""
	}
	ctx := e.scope(withoutSecrets)
	var text strings.Builder
	for _, part := range e.expression.Parts() {
		switch value, diags := expr.Evaluate(*part, ctx); {
		case diags.HasErrors():
			e.subject.worker.noteFatal(diags)
			return "", explainDiagnostic(e, ctx, diags[0])
		case !value.IsWhollyKnown() || value.ContainsMarked():
			text.WriteString(e.placeholder(*part))
		case value.IsNull():
			text.WriteString("null")
		default:
			converted, err := convert.Convert(value, cty.String)
			if err != nil {
				return "", fmt.Sprintf("The rule's error_message needs a string in place of a value of type %s. "+
					"Use jsonencode or join.", value.Type().FriendlyName())
			}
			if _, isOwnText := (*part).(*hclsyntax.LiteralValueExpr); isOwnText {
				text.WriteString(converted.AsString())
			} else {
				text.WriteString(e.mask(converted.AsString()))
			}
		}
	}
	return wording.Shorten(strings.TrimSpace(text.String())), ""
}

// placeholder returns what stands for a part of a message that is unknown without secrets.
func (e evaluation) placeholder(part hcl.Expression) string {
	switch actual, diags := expr.Evaluate(part, e.scope(withSecrets)); {
	case actual.IsWhollyKnown() || diags.HasErrors():
		return secrets.Hidden
	case !e.subject.object.isInstance() || e.expression.Variables[expr.Plan] != nil:
		return "(unknown)"
	}
	return "(known after apply)"
}

// truth is the outcome of a condition.
type truth int

const (
	yes truth = iota
	no
	unknown
	broken
)

func truthOf(value cty.Value, diags hcl.Diagnostics) truth {
	value, _ = value.Unmark()
	mayBeBool := value.Type() == cty.Bool || value.Type() == cty.DynamicPseudoType
	switch {
	case diags.HasErrors() || value.IsNull() || !mayBeBool:
		return broken
	case !value.IsKnown():
		return unknown
	case value.True():
		return yes
	}
	return no
}
