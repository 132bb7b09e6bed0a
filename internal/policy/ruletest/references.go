package ruletest

import (
	"maps"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// resolveReferences evaluates each after, which can refer to any instance by its full address. An attribute of another
// is marked with that instance. It has the value that the test gives it, or else is unknown, as an id is before apply.
func (s *sketcher) resolveReferences() {
	named := map[string]bool{}
	for _, i := range s.instances {
		i.after = cty.NullVal(cty.DynamicPseudoType)
		if after := i.attributes["after"]; after != nil {
			for _, reference := range after.Expr.Variables() {
				for _, step := range reference {
					if attribute, isName := step.(hcl.TraverseAttr); isName {
						named[attribute.Name] = true
					}
				}
			}
		}
	}
	// Each round carries the known values one reference further.
	for round, isLast := 0, false; !isLast; round++ {
		ctx := s.context.NewChild()
		ctx.Variables = s.scope(named)
		var diags hcl.Diagnostics
		isLast = true
		for _, i := range s.instances {
			args := &hclfile.Arguments{Attributes: i.attributes, Context: ctx}
			after := readObject(args, "after")
			isLast = isLast && (sameValue(after, i.after) || round > len(s.instances))
			i.after, diags = after, append(diags, args.Diags...)
		}
		if isLast {
			s.diags = append(s.diags, diags...)
		}
	}
	for _, i := range s.instances {
		i.settle()
	}
}

func sameValue(a, b cty.Value) bool {
	a, aMarks := a.UnmarkDeep()
	b, bMarks := b.UnmarkDeep()
	return a.RawEquals(b) && len(aMarks) == len(bMarks)
}

// branch is a step of some addresses.
type branch struct {
	next       map[string]*branch
	attributes map[string]cty.Value
}

func (s *sketcher) scope(named map[string]bool) map[string]cty.Value {
	top := &branch{next: map[string]*branch{}}
	for _, i := range s.instances {
		at := top
		for step := range addrs.Steps(i.address) {
			if step = strings.TrimSuffix(strings.TrimPrefix(step, "["), "]"); strings.HasPrefix(step, `"`) {
				step, _ = strconv.Unquote(step)
			}
			if at.next[step] == nil {
				at.next[step] = &branch{next: map[string]*branch{}}
			}
			at = at.next[step]
		}
		at.attributes = i.referable(named)
	}
	return top.values()
}

func (b *branch) values() map[string]cty.Value {
	values := map[string]cty.Value{}
	maps.Copy(values, b.attributes)
	for step, next := range b.next {
		values[step] = cty.ObjectVal(next.values())
	}
	return values
}

// referable returns the instance's attributes, and the named ones. A link goes only to the instance that a reference names.
func (i *instance) referable(named map[string]bool) map[string]cty.Value {
	attributes := map[string]cty.Value{}
	for name := range named {
		switch name {
		case "id":
			attributes[name] = cty.UnknownVal(cty.String).RefineNotNull().Mark(i)
		case "arn":
			attributes[name] = cty.UnknownVal(cty.String).RefineNotNull().Mark(i).Mark(fromARN)
		default:
			attributes[name] = cty.DynamicVal.Mark(i)
		}
	}
	for _, side := range []cty.Value{i.before, i.after} {
		if side, _ = side.Unmark(); side.IsNull() {
			continue
		}
		for name, marked := range side.AsValueMap() {
			value, marks := marked.UnmarkDeep()
			if attributes[name] = value.Mark(i); marks.Has(plan.Sensitive) {
				attributes[name] = attributes[name].Mark(plan.Sensitive)
			}
		}
	}
	return attributes
}
