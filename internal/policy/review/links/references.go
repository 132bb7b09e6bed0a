package links

import (
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// maxHops limits how many variables and outputs one argument is followed through.
const maxHops = 200

// references are the resources that the plan's JSON shows an argument to refer to, through variables and outputs too.
type references struct {
	*Finder
	// instances has an entry for each reference to one instance.
	instances []instanceReference
	// open holds the blocks of which any instance may be meant, or [source.Anywhere].
	open []string
	// indirect is set if anything else is referred to, which may choose among the instances.
	indirect bool
	hops     int
}

type instanceReference struct {
	resource *plan.Resource
	// attribute is empty if the JSON does not say.
	attribute string
}

// add takes an expression, which may be nil, of a block in the module instance with that address.
func (r *references) add(expression *plan.Expression, module string, body *plan.Body) {
	if r.hops++; r.hops > maxHops {
		r.open = append(r.open, config.Anywhere)
		return
	}
	previous := ""
	for _, reference := range expression.AllReferences() {
		// The JSON follows each reference with its shorter forms.
		if rest, isShorter := strings.CutPrefix(previous, reference); !isShorter || rest == "" || rest[0] != '.' && rest[0] != '[' {
			r.addReference(reference, module, body)
		}
		previous = reference
	}
}

func (r *references) addReference(reference, module string, body *plan.Body) {
	var steps []string
	for step := range addrs.Steps(reference) {
		steps = append(steps, step)
	}
	steps = append(steps, "", "", "", "")
	switch steps[0] {
	case "count", "path", "terraform", "tofu", addrs.Ephemeral:
		r.indirect = true
	case "each":
		// A key is known, and so is no id that waits for apply.
		if r.indirect = true; steps[1] != "key" && body != nil {
			r.add(body.ForEach, module, nil)
		}
	case "var":
		r.indirect = true
		if call := r.plan.Configuration().Module(module); call != nil && call.Parent != nil {
			r.add(call.Arguments[steps[1]], callerOf(module), &call.Body)
		}
	case "module":
		r.indirect = true
		instance, rest := withKey(addrs.Within(module, "module."+steps[1]), steps[2:])
		r.addOutput(instance, rest[0])
	case "local", "self":
		r.open = append(r.open, config.Anywhere)
	case addrs.Data:
		r.addResource(addrs.Within(module, "data."+steps[1]+"."+steps[2]), steps[3:])
	default:
		r.addResource(addrs.Within(module, steps[0]+"."+steps[1]), steps[2:])
	}
}

func (r *references) addOutput(module, name string) {
	if called := r.plan.Configuration().Module(module); called != nil {
		if i := slices.IndexFunc(called.Outputs, func(output *plan.Declaration) bool { return output.Name == name }); i >= 0 {
			r.add(called.Outputs[i].Expression, module, nil)
			return
		}
	}
	r.open = append(r.open, config.Anywhere)
}

func (r *references) addResource(block string, steps []string) {
	address, rest := withKey(block, steps)
	if instances := r.Finder.instances().at(address); len(instances) == 1 {
		r.instances = append(r.instances, instanceReference{resource: instances[0], attribute: rest[0]})
	} else {
		r.open = append(r.open, addrs.WithoutKeys(block))
	}
}

// withKey moves the first step to the address if it is an instance key.
func withKey(address string, steps []string) (string, []string) {
	if strings.HasPrefix(steps[0], "[") {
		return address + steps[0], steps[1:]
	}
	return address, steps
}

// callerOf returns the module instance that calls another.
func callerOf(module string) string {
	caller, previous, names := "", 0, 0
	for step, end := range addrs.Steps(module) {
		if !strings.HasPrefix(step, "[") {
			if names%2 == 0 {
				caller = module[:previous]
			}
			names++
		}
		previous = end
	}
	return caller
}
