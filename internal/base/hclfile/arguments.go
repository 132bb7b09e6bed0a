package hclfile

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"
)

// Arguments evaluates the arguments of a block, and collects every problem.
// An argument that is null counts as unset.
type Arguments struct {
	Attributes hcl.Attributes
	Context    *hcl.EvalContext
	Diags      hcl.Diagnostics
}

// Schema returns the schema of a block that has only optional arguments.
func Schema(names ...string) *hcl.BodySchema {
	schema := &hcl.BodySchema{}
	for _, name := range names {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: name})
	}
	return schema
}

// Reject reports a problem, which completes a sentence whose subject is the argument.
func (a *Arguments) Reject(name, problem string, args ...any) {
	a.Diags = append(a.Diags, Problem(a.Attributes[name].Expr.Range(), "Invalid "+name, "The %s argument %s.", name, fmt.Sprintf(problem, args...)))
}

// Value returns the value of an argument, and whether it is set and has no error.
func (a *Arguments) Value(name string) (cty.Value, bool) {
	attribute := a.Attributes[name]
	if attribute == nil {
		return cty.NilVal, false
	}
	value, diags := attribute.Expr.Value(a.Context)
	a.Diags = append(a.Diags, diags...)
	value, _ = value.UnmarkDeep()
	if !diags.HasErrors() && !value.IsWhollyKnown() {
		a.Reject(name, "depends on a value that has an error")
	}
	return value, !diags.HasErrors() && value.IsWhollyKnown() && !value.IsNull()
}

// Read stores the argument in target, and reports whether it is set and has the shape that want describes.
func (a *Arguments) Read(name, want string, target any) bool {
	value, ok := a.Value(name)
	if ok && !StoreValue(value, target) {
		a.Reject(name, "must be %s", want)
		return false
	}
	return ok
}

// StoreValue converts value to the type that target points to, and reports whether it could.
func StoreValue(value cty.Value, target any) bool {
	ty, err := gocty.ImpliedType(target)
	if err == nil {
		value, err = convert.Convert(value, ty)
	}
	return err == nil && gocty.FromCtyValue(value, target) == nil
}
