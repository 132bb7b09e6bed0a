package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// Sketch is the source of a plan that a test of rules describes. It has no modules: each instance has one expression
// for all of its arguments, which names other instances by their full addresses.
type Sketch struct {
	// Arguments holds that expression by the instance's address.
	Arguments map[string]hclsyntax.Expression
	Locals    map[string]*hclsyntax.Attribute
	// Dir is where the paths of files start.
	Dir string
	// References returns the variables through which an expression reaches the instances. It passes the attributes of
	// each through track.
	References func(track func(address string, attributes cty.Value) cty.Value) map[string]cty.Value
}

// OfSketch starts an evaluation of a sketch. Its instances are those of the plan.
func OfSketch(sketch *Sketch, instances []Planned) *Evaluation {
	tree := &config.Tree{Module: &config.Module{Locals: sketch.Locals}, Root: &config.Root{Dir: sketch.Dir, JustPlanned: true}}
	e := WithPlan(tree, Plan{Sketch: sketch})
	for _, planned := range instances {
		parts := addrs.ParseResource(addrs.Parse(planned.Address()).Block)
		block := &config.Resource{Mode: parts.Mode, Type: parts.Type}
		block.Body = &hclsyntax.Body{}
		e.instances[planned.Address()] = &instance{planned: planned, module: e.root, block: block}
	}
	return e
}
