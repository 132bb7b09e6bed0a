package ruletest

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// A sketch is the plan that the blocks of a test describe. It is written as JSON and read like any other,
// so that rules see it as they see a real one.

var sketchBlocks = []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "action", LabelNames: []string{"type", "name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
}

// sketcher collects the JSON of a sketch.
type sketcher struct {
	context   *hcl.EvalContext
	diags     hcl.Diagnostics
	root      object
	providers object
	instances []*instance
	// addresses holds those of the blocks so far.
	addresses map[string]bool
	// attributeNames holds those that any reference names.
	attributeNames map[string]bool
}

func (t *Test) decodeSketch(file *File, blocks hcl.Blocks, args *hclfile.Arguments) {
	version, destroy := "", false
	args.Read("terraform_version", "a string", &version)
	args.Read("destroy", "true or false", &destroy)
	args.Read("workspace", "a string", &t.Facts.Workspace)
	t.Facts.Workspace = cmp.Or(t.Facts.Workspace, "default")
	t.Facts.Destroy = review.FactOf(destroy)
	t.Facts.Targeted = review.FactOf(false)

	s := &sketcher{
		context: args.Context, root: object{"variables": object{}}, providers: object{},
		addresses: map[string]bool{}, attributeNames: map[string]bool{},
	}
	for _, block := range blocks {
		s.add(block)
	}
	s.resolveReferences()
	variables := object{}
	for name, value := range t.Variables.AsValueMap() {
		encoded, _, _ := encode(value)
		variables[name] = object{"value": encoded}
	}
	changes, invocations := s.changes()
	if args.Diags = append(args.Diags, s.diags...); args.Diags.HasErrors() {
		return
	}
	encoded, err := json.Marshal(object{
		"format_version": "1.2", "terraform_version": version, "errored": false, "planned_values": object{},
		"variables": variables, "resource_changes": changes, "action_invocations": invocations,
		"configuration": object{"provider_config": s.providers, "root_module": s.root},
	}, json.Deterministic(true))
	if err == nil {
		t.Sketch, err = plan.ParseSketch(encoded)
	}
	if err != nil {
		args.Diags = append(args.Diags,
			hclfile.Problem(t.Source, "Invalid test", "Its values do not fit in a plan, as an infinite number does not."))
		return
	}
	t.Facts.Sketch = s.source(file)
}

func (s *sketcher) add(block *hcl.Block) {
	switch block.Type {
	case "module":
		s.addModuleCall(block)
	case "provider":
		s.addProvider(block)
	case "variable", "output":
		s.addDeclaration(block)
	default:
		s.addInstance(block)
	}
}

// decode reads a block with the given arguments, and with the argument module, whose value it hands to use.
func (s *sketcher) decode(
	block *hcl.Block, schema *hcl.BodySchema, use func(args *hclfile.Arguments, module string, nested hcl.Blocks),
) {
	schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: "module"})
	content, diags := block.Body.Content(schema)
	args := &hclfile.Arguments{Attributes: content.Attributes, Context: s.context, Diags: diags}
	module := ""
	if args.Read("module", "a string", &module) && !isModuleAddress(module) {
		args.Reject("module", `must be the address of a module, such as "module.network"`)
		module = ""
	}
	use(args, module, content.Blocks)
	s.diags = append(s.diags, args.Diags...)
}

func (s *sketcher) claim(block *hcl.Block, address string) {
	if s.addresses[address] {
		s.diags = append(s.diags, hclfile.BlockProblem(block, "Duplicate block", "The test already has %s.", address))
	}
	s.addresses[address] = true
}
