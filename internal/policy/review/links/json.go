package links

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// written is what the configuration in a plan's JSON says of an argument.
type written struct {
	block       *plan.Block
	expressions []*plan.Expression
	// nestedBlocks counts those on the way to the argument, and whole is set if each expression is the argument itself.
	nestedBlocks int
	whole        bool
	// complete is set unless a dynamic block, which the JSON leaves out, may add to it.
	complete bool
}

// neverABlock matches the names that providers give only to attributes.
var neverABlock = regexp.MustCompile(`(^|_)(id|arn)s?$`)

func (f *Finder) writtenArgument(r *plan.Resource, argument string, value argumentValue) written {
	w := written{block: f.plan.Configuration().Block(r.Address), whole: true}
	if w.block == nil {
		return w
	}
	w.add(w.block.Arguments, strings.Split(argument, "."))
	mayBeBlock := !slices.ContainsFunc(w.expressions, func(e *plan.Expression) bool { return len(e.Blocks) == 0 }) && !neverABlock.MatchString(argument)
	w.complete = !w.whole || w.nestedBlocks == value.objectsOnPath && !value.pathIsUnknown && (!mayBeBlock || !value.hasObject && value.unknowns == 0)
	return w
}

func (w *written) add(arguments plan.Arguments, path []string) {
	expression := arguments[path[0]]
	switch {
	case expression == nil:
	case len(path) == 1 || len(expression.Blocks) == 0:
		w.expressions = append(w.expressions, expression)
		w.whole = w.whole && len(path) == 1
	default:
		for _, block := range expression.Blocks {
			w.nestedBlocks++
			w.add(block, path[1:])
		}
	}
}

// followJSON decides what the references alone can. They do not show what an expression does with what it refers to.
// But an unknown value must come from the only instance that is referred to, and so must each of as many unknown
// elements as there are references.
func (f *Finder) followJSON(found *origins, value argumentValue) {
	if !value.isPresent && !isWriteOnly(found.argument) {
		return
	}
	w := f.writtenArgument(found.user, found.argument, value)
	referred := references{Finder: f}
	if !w.complete && (w.block != nil || value.unknowns > 0) {
		referred.open = append(referred.open, config.Anywhere)
	}
	for _, expression := range w.expressions {
		referred.hops = 0
		referred.add(expression, found.user.Module, &w.block.Body)
	}
	for _, address := range referred.open {
		found.mayLink(address, needsSource)
	}
	var waiting []*plan.Resource
	var texts map[string]bool
	for _, reference := range referred.instances {
		f.mayLinkHandedOn(found, reference)
		read, exists := attribute(reference.resource, reference.attribute)
		if !exists || !read.IsWhollyKnown() {
			waiting = append(waiting, reference.resource)
			continue
		}
		if texts == nil {
			texts = setOf(value.texts)
		}
		// Among several references, a value that is equal need not be the one that was taken.
		if text, _ := knownText(read); texts[text] && len(referred.open) == 0 && (len(referred.instances) == 1 || !referred.indirect && len(texts) >= len(referred.instances)) {
			found.link(reference.resource)
		} else {
			found.mayLink(reference.resource.Address, needsSource)
		}
	}
	decided := len(referred.open) == 0 && value.unknowns > 0 &&
		(!slices.ContainsFunc(waiting, func(other *plan.Resource) bool { return other != waiting[0] }) || !referred.indirect && len(waiting) == value.unknowns)
	for _, other := range waiting {
		if decided {
			found.link(other)
		} else {
			found.mayLink(other.Address, needsSource)
		}
	}
}

// mayLinkHandedOn adds the resources to which the attribute that is read refers in turn, since it may only repeat theirs.
func (f *Finder) mayLinkHandedOn(found *origins, reference instanceReference) {
	block := f.plan.Configuration().Block(reference.resource.Address)
	if block == nil {
		return
	}
	further := references{Finder: f}
	further.add(block.Arguments[config.ArgumentBehind(block.Type, reference.attribute)], reference.resource.Module, &block.Body)
	for _, next := range further.instances {
		found.mayLink(next.resource.Address, needsSource)
	}
	for _, address := range further.open {
		// Most names come from a local, which would leave every link open.
		if address != config.Anywhere {
			found.mayLink(address, needsSource)
		}
	}
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}

func (f *Finder) configuredInJSON(r *plan.Resource, argument string) (configured, known bool) {
	w := f.writtenArgument(r, argument, plannedArgument(r, argument))
	known = w.complete
	for _, expression := range w.expressions {
		switch {
		case !w.whole:
			known = false
		case len(expression.Blocks) > 0 || expression.Constant.IsKnown() && !expression.Constant.IsNull() || f.cannotBeNull(r, argument, expression):
			return true, true
		case !expression.Constant.IsKnown():
			known = false
		}
	}
	return false, known
}

// cannotBeNull reports whether an expression refers to one resource and nothing else, or to a variable of the root
// whose value is the planned one.
func (f *Finder) cannotBeNull(r *plan.Resource, argument string, expression *plan.Expression) bool {
	if len(expression.References) == 0 {
		return false
	}
	planned, exists := attribute(r, argument)
	if name, isVariable := strings.CutPrefix(expression.References[0], "var."); isVariable {
		variables := f.plan.Variables()
		if len(expression.References) > 1 || r.Module != "" || !exists || planned.IsNull() || !variables.Type().HasAttribute(name) {
			return false
		}
		return withoutMarks(variables.GetAttr(name)).RawEquals(withoutMarks(planned)) && planned.IsKnown()
	}
	if strings.HasPrefix(expression.References[0], addrs.Ephemeral+".") {
		return !slices.ContainsFunc(expression.References, func(other string) bool { return !strings.HasPrefix(expression.References[0], other) })
	}
	referred := references{Finder: f}
	referred.add(expression, r.Module, nil)
	return len(referred.instances) == 1 && len(referred.open) == 0 && !referred.indirect && plannedArgument(r, argument).isPresent
}

func withoutMarks(value cty.Value) cty.Value {
	value, _ = value.UnmarkDeep()
	return value
}
