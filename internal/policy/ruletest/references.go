package ruletest

import (
	"maps"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

// resolveReferences has hcl evaluate each after, as Terraform does while it plans. An attribute of another instance has
// the value that the test gives it, or else is unknown, as an id is before apply.
func (s *sketcher) resolveReferences() {
	for _, i := range s.instances {
		i.after = cty.NullVal(cty.DynamicPseudoType)
		if after := i.attributes["after"]; after != nil {
			s.noteNames(after.Expr.(hclsyntax.Expression))
		}
	}
	// Each round carries the known values one reference further.
	for round, isLast := 0, false; !isLast; round++ {
		ctx := s.context.NewChild()
		ctx.Variables = s.references(func(_ string, attributes cty.Value) cty.Value { return attributes })
		var diags hcl.Diagnostics
		isLast = true
		for _, i := range s.instances {
			args := &hclfile.Arguments{Attributes: i.attributes, Context: ctx}
			after := readObject(args, "after")
			isLast = isLast && (after.RawEquals(i.after) || round > len(s.instances))
			i.after, diags = after, append(diags, args.Diags...)
		}
		if isLast {
			s.diags = append(s.diags, diags...)
		}
	}
	for _, i := range s.instances {
		i.inferActions()
	}
}

// noteNames records each attribute that an expression names, since a test has no schemas to say which there are.
func (s *sketcher) noteNames(expr hclsyntax.Expression) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		for _, step := range config.StepsOf(node) {
			if attribute, isName := step.(hcl.TraverseAttr); isName {
				s.attributeNames[attribute.Name] = true
			}
		}
		return nil
	})
}

// references returns the variables through which an expression reaches each instance by its full address.
func (s *sketcher) references(track func(address string, attributes cty.Value) cty.Value) map[string]cty.Value {
	top := &branch{}
	for _, i := range s.instances {
		at := top
		for step := range addrs.Steps(i.address) {
			at = at.child(step)
		}
		attributes := map[string]cty.Value{}
		for name := range s.attributeNames {
			attributes[name] = cty.DynamicVal
		}
		for _, side := range []cty.Value{i.before, i.after} {
			if side, _ = side.Unmark(); !side.IsNull() {
				maps.Copy(attributes, side.AsValueMap())
			}
		}
		at.instance = track(i.address, cty.ObjectVal(attributes))
	}
	return top.value().AsValueMap()
}

// branch is a step of some addresses.
type branch struct {
	children map[addrs.Key]*branch
	instance cty.Value
}

func (b *branch) child(step string) *branch {
	key := addrs.NameKey(step)
	if addrs.IsKey(step) {
		key = addrs.ParseKey(step)
	}
	if b.children == nil {
		b.children = map[addrs.Key]*branch{}
	}
	if b.children[key] == nil {
		b.children[key] = &branch{}
	}
	return b.children[key]
}

// value is a tuple if the keys count from 0, as those of count do, and otherwise an object.
func (b *branch) value() cty.Value {
	if b.children == nil && b.instance != cty.NilVal {
		return b.instance
	}
	var elements []cty.Value
	for b.children[addrs.IndexKey(len(elements))] != nil {
		elements = append(elements, b.children[addrs.IndexKey(len(elements))].value())
	}
	if len(elements) > 0 && len(elements) == len(b.children) {
		return cty.TupleVal(elements)
	}
	attributes := map[string]cty.Value{}
	for key, child := range b.children {
		name, _ := key.Name()
		if index, isIndex := key.Index(); isIndex {
			name = strconv.Itoa(index)
		}
		attributes[name] = child.value()
	}
	return cty.ObjectVal(attributes)
}

// source returns the sketch as the source of its plan, in which links are found as they are in .tf files.
func (s *sketcher) source(file *File) *eval.Sketch {
	sketch := &eval.Sketch{
		Arguments: map[string]hclsyntax.Expression{}, Locals: file.locals, Dir: file.dir,
		References: func(track func(string, cty.Value) cty.Value) map[string]cty.Value {
			return s.references(func(address string, attributes cty.Value) cty.Value {
				attributes, _ = attributes.UnmarkDeep()
				return track(address, attributes)
			})
		},
	}
	for _, i := range s.instances {
		sketch.Arguments[i.address] = i.arguments()
	}
	return sketch
}
