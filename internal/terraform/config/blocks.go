package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Block is what all declarations have.
type Block struct {
	Position Position
	Body     *hclsyntax.Body
	// meta names the arguments and nested blocks that are Terraform's own.
	meta []string
}

// The meta-arguments, which no provider, provisioner or module is given.
var (
	resourceMeta    = []string{"count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"}
	callMeta        = []string{"count", "for_each", "depends_on", "providers", "source", "version", "lifecycle"}
	providerMeta    = []string{"for_each", "alias", "version"}
	provisionerMeta = []string{"when", "on_failure"}
)

// escaped starts the name of an argument from an escaping block, as in _ { count = 1 }, if a meta-argument has that
// name.
const escaped = "_."

// declared is any block of a module.
type declared interface{ declaration() Block }

func (b Block) declaration() Block { return b }

// Expression returns that of a meta-argument or any other, or nil if the block lacks it.
func (b Block) Expression(name string) hclsyntax.Expression {
	return expressionOf(b.Body, name)
}

// Argument returns the expression that a provider, provisioner or module is given under a name, or nil.
func (b Block) Argument(name string) hclsyntax.Expression {
	if slices.Contains(b.meta, name) {
		name = escaped + name
	}
	return b.Expression(name)
}

// Arguments returns all that a provider, provisioner or module is given.
func (b Block) Arguments() *hclsyntax.Body {
	body := Without(b.Body, b.meta...)
	for _, name := range b.meta {
		if attribute := body.Attributes[escaped+name]; attribute != nil {
			delete(body.Attributes, escaped+name)
			body.Attributes[name] = attribute
		}
	}
	for i, block := range body.Blocks {
		if name, isEscaped := strings.CutPrefix(block.Type, escaped); isEscaped {
			body.Blocks[i] = &hclsyntax.Block{Type: name, Labels: block.Labels, Body: block.Body}
		}
	}
	return body
}

// Lifecycle returns an argument of the lifecycle block, or nil.
func (b Block) Lifecycle(name string) hclsyntax.Expression {
	for _, block := range b.Body.Blocks {
		if block.Type == "lifecycle" {
			return expressionOf(block.Body, name)
		}
	}
	return nil
}

// IsRepeated reports whether the block has count or for_each.
func (b Block) IsRepeated() bool {
	return b.Expression("count") != nil || b.Expression("for_each") != nil
}

// AttributePath names the steps that follow the block's address and its instance key in a reference.
// A computed step is "".
func (b Block) AttributePath(steps hcl.Traversal) (names []string) {
	if b.IsRepeated() && len(steps) > 0 {
		steps = steps[1:]
	}
	for i := range steps {
		names = append(names, StepName(steps, i))
	}
	return names
}

// FirstAttribute is the start of [Block.AttributePath]. It is "" if the reference may read any attribute.
func (b Block) FirstAttribute(steps hcl.Traversal) string {
	if b.IsRepeated() {
		return StepName(steps, 1)
	}
	return StepName(steps, 0)
}

// DependsOn returns the addresses in depends_on, without instance keys.
func (b Block) DependsOn() (addresses []string) {
	if list, isList := b.Expression("depends_on").(*hclsyntax.TupleConsExpr); isList {
		for _, expr := range list.Exprs {
			addresses = append(addresses, DottedName(expr))
		}
	}
	return addresses
}

// References returns what the block refers to directly, anywhere in it, as [SplitReference] names it.
func (b Block) References() (addresses []string) {
	eachExpression(b.Body, func(expr hclsyntax.Expression) {
		for _, reference := range expr.Variables() {
			address, _ := SplitReference(reference)
			addresses = append(addresses, address)
		}
	})
	return addresses
}

// Backend is a backend block, or a cloud block, whose Type is "cloud".
type Backend struct {
	Block
	Type string
}

// UsesVariables reports whether a setting refers to anything, as OpenTofu allows.
func (b *Backend) UsesVariables() (found bool) {
	eachExpression(b.Body, func(expr hclsyntax.Expression) { found = found || len(expr.Variables()) > 0 })
	return found
}

// ProviderRequirement is an entry of required_providers. Source is as written, or empty.
type ProviderRequirement struct {
	Position Position
	Source   string
	// version is nil if there is no constraint.
	version hclsyntax.Expression
}

// Calls reports whether any expression in the block calls the function.
func (b Block) Calls(function string) (found bool) {
	eachExpression(b.Body, func(expr hclsyntax.Expression) { found = found || callsIn(expr, function) != nil })
	return found
}

// Variable is a variable block.
type Variable struct {
	Block
	Name string
	// Each of these is true unless it is absent or plainly false.
	Sensitive, Ephemeral bool
	Nullable             bool
	// Default is cty.NilVal if there is none.
	Default cty.Value
	// Type is cty.DynamicPseudoType if there is none. Defaults holds those of its optional attributes, or is nil.
	Type     cty.Type
	Defaults *typeexpr.Defaults
}

// Output is an output block. Its Type and Defaults are as those of a [Variable].
type Output struct {
	Block
	Sensitive bool
	Type      cty.Type
	Defaults  *typeexpr.Defaults
}

// Call is a module block. Its source and version may be computed, so they are in [Tree].
type Call struct {
	Block
	Name string
}

// Resource is a resource, data, ephemeral or action block.
type Resource struct {
	Block
	Mode, Type string
	// Address is as in "aws_vpc.main" or "data.aws_ami.base", without the module.
	Address string
	// ProviderName is the local name of its provider.
	ProviderName string
	Provisioners []*Provisioner
}

// IgnoresPartOf reports whether ignore_changes names the first step of an argument's path, or any part of that.
func (r *Resource) IgnoresPartOf(argument string) bool {
	name, _, _ := strings.Cut(argument, ".")
	return r.ignores(func(path string) bool { return strings.HasPrefix(path+".", name+".") })
}

// Ignores reports whether ignore_changes names the argument, or a block that holds it.
func (r *Resource) Ignores(argument string) bool {
	return r.ignores(func(path string) bool { return strings.HasPrefix(argument+".", path+".") })
}

func (r *Resource) ignores(matches func(path string) bool) bool {
	ignored := r.Lifecycle("ignore_changes")
	list, isList := ignored.(*hclsyntax.TupleConsExpr)
	if !isList {
		// It is the keyword all, or absent.
		return ignored != nil
	}
	return slices.ContainsFunc(list.Exprs, func(expr hclsyntax.Expression) bool { return matches(DottedName(expr)) })
}

// Provisioner is a provisioner block.
type Provisioner struct {
	Block
	// When is "create" or "destroy".
	Type, When string
}

// Removed is a removed block, whose provisioners run when the resource is destroyed.
type Removed struct {
	Block
	// From is the resource's address, from this module on.
	From         string
	Provisioners []*Provisioner
}
