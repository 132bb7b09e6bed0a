package links

import (
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// planJSON answers from the configuration in a plan's JSON. That lists what an expression refers to, but not what it
// does with it, and leaves out locals and dynamic blocks. So it decides only an argument that refers to one instance
// and to nothing else.
type planJSON struct {
	plan        *plan.Plan
	instancesAt func(address string) []*plan.Resource
}

func (j planJSON) follow(found *argumentLinks) {
	if !found.value.isPresent && !isWriteOnly(found.argument) {
		return
	}
	written := j.written(found.user, found.argument, found.value)
	if !written.isComplete && (written.block != nil || found.value.unknowns > 0) {
		found.mayLink(eval.Anywhere, needsSource)
	}
	references := j.referencesOf(found.user.Module, written.expressions...)
	for _, reference := range references {
		j.mayLinkRepeated(found, reference)
		if len(references) == 1 && reference.instance != nil && written.isComplete && mayHold(found.value, reference) {
			found.link(reference.instance)
		} else if reference.target != "" {
			found.mayLink(reference.target, needsSource)
		}
	}
}

// mayHold reports whether the plan lets an argument be the attribute that it refers to. With ignore_changes it may not.
func mayHold(value argumentValue, reference jsonReference) bool {
	read, exists := attribute(reference.instance, reference.attribute)
	if text, isText := knownText(read); isText {
		return slices.Contains(value.texts, text)
	}
	return value.unknowns > 0 && (!exists || !read.IsWhollyKnown())
}

// mayLinkRepeated adds the resources to which the attribute that is read refers in turn, since it may only repeat
// theirs.
func (j planJSON) mayLinkRepeated(found *argumentLinks, reference jsonReference) {
	if reference.instance == nil {
		return
	}
	if block := j.plan.Configuration().Block(reference.instance.Address); block != nil {
		argument := block.Arguments[eval.ArgumentBehind(block.Type, reference.attribute)]
		for _, next := range j.referencesOf(reference.instance.Module, argument) {
			// Most names come from a local, which would leave every link open. A known id is found by its value.
			if next.target != "" && (next.target != eval.Anywhere || found.value.unknowns > 0) {
				found.mayLink(next.target, needsSource)
			}
		}
	}
}

// jsonReference is one reference of an expression.
type jsonReference struct {
	// target is the instance or the block that it may take a value from, [eval.Anywhere], or empty for no resource.
	target string
	// instance is set if the target is one. The attribute is empty if the JSON does not say.
	instance  *plan.Resource
	attribute string
}

// referencesOf takes expressions, which may be nil, of a block in the module instance with that address.
func (j planJSON) referencesOf(module string, expressions ...*plan.Expression) (references []jsonReference) {
	for _, expression := range expressions {
		previous := ""
		for _, text := range expression.AllReferences() {
			// The JSON follows each reference with its shorter forms.
			isShorterForm := strings.HasPrefix(previous, text+".") || strings.HasPrefix(previous, text+"[")
			if previous = text; !isShorterForm {
				references = append(references, j.reference(module, text))
			}
		}
	}
	return references
}

func (j planJSON) reference(module, text string) jsonReference {
	var steps []string
	for step := range addrs.Steps(text) {
		steps = append(steps, step)
	}
	length := 2
	switch first := steps[0]; {
	case slices.Contains([]string{"count", "path", "terraform", "tofu", addrs.Ephemeral}, first):
		return jsonReference{}
	case text == "each.key" || first == "var" && module == "":
		// Each is known, and so is no id that waits for apply.
		return jsonReference{}
	case slices.Contains([]string{"each", "var", "local", "module", "self"}, first):
		return jsonReference{target: eval.Anywhere}
	case first == addrs.Data:
		length = 3
	}
	steps = append(steps, "", "", "", "")
	block, rest := addrs.Within(module, strings.Join(steps[:length], ".")), steps[length:]
	address := block
	if addrs.IsKey(rest[0]) {
		address, rest = block+rest[0], rest[1:]
	}
	if instances := j.instancesAt(address); len(instances) == 1 {
		return jsonReference{target: instances[0].Address, instance: instances[0], attribute: rest[0]}
	}
	return jsonReference{target: addrs.WithoutKeys(block)}
}

func (j planJSON) configured(r *plan.Resource, argument string) (configured, known bool) {
	written := j.written(r, argument, valueOf(r, argument))
	known = written.isComplete
	for _, expression := range written.expressions {
		switch isConstant := expression.Constant.IsKnown(); {
		case !written.isWhole:
			known = false
		case len(expression.Blocks) > 0 || isConstant && !expression.Constant.IsNull() || j.cannotBeNull(r, argument, expression):
			return true, true
		case !isConstant:
			known = false
		}
	}
	return false, known
}

// cannotBeNull reports whether an expression refers to one resource's id or known value and nothing else, or to a variable of the root
// whose value is the planned one.
func (j planJSON) cannotBeNull(r *plan.Resource, argument string, expression *plan.Expression) bool {
	references := j.referencesOf(r.Module, expression)
	if len(references) != 1 {
		return false
	}
	name, isVariable := strings.CutPrefix(expression.References[0], "var.")
	if variables := j.plan.Variables(); isVariable && r.Module == "" && variables.Type().HasAttribute(name) {
		planned, exists := attribute(r, argument)
		return exists && planned.IsKnown() && !planned.IsNull() &&
			withoutMarks(variables.GetAttr(name)).RawEquals(withoutMarks(planned))
	}
	if references[0].instance == nil {
		return strings.HasPrefix(expression.References[0], addrs.Ephemeral+".")
	}
	value := valueOf(r, argument)
	return value.isPresent && (value.unknowns == 0 || slices.Contains([]string{"", "id", "arn", "json"}, references[0].attribute))
}

// writtenArgument is what the JSON says of an argument.
type writtenArgument struct {
	block       *plan.Block
	expressions []*plan.Expression
	// nestedBlocks counts those on the way to the argument, and isWhole is set if each expression is the argument
	// itself.
	nestedBlocks int
	isWhole      bool
	// isComplete is set unless a dynamic block may add to it.
	isComplete bool
}

// neverABlock matches the names that providers give only to attributes.
var neverABlock = regexp.MustCompile(`(^|_)(id|arn)s?$`)

func (j planJSON) written(r *plan.Resource, argument string, value argumentValue) writtenArgument {
	w := writtenArgument{block: j.plan.Configuration().Block(r.Address), isWhole: true}
	if w.block == nil {
		return w
	}
	w.add(w.block.Arguments, strings.Split(argument, "."))
	isAttribute := neverABlock.MatchString(argument) ||
		slices.ContainsFunc(w.expressions, func(e *plan.Expression) bool { return len(e.Blocks) == 0 })
	hasAllBlocksOnPath := w.nestedBlocks == value.objectsOnPath && !value.pathIsUnknown
	mayHoldBlocks := !isAttribute && (value.hasObject || value.unknowns > 0)
	w.isComplete = !w.isWhole || hasAllBlocksOnPath && !mayHoldBlocks
	return w
}

func (w *writtenArgument) add(arguments plan.Arguments, path []string) {
	switch expression := arguments[path[0]]; {
	case expression == nil:
	case len(path) == 1 || len(expression.Blocks) == 0:
		w.expressions = append(w.expressions, expression)
		w.isWhole = w.isWhole && len(path) == 1
	default:
		for _, block := range expression.Blocks {
			w.nestedBlocks++
			w.add(block, path[1:])
		}
	}
}
