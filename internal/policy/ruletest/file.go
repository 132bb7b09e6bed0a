// Package ruletest is tfassert test: it reads the tests that users write for their rules, and runs them.
//
// A [Test] gives a plan in one of three ways: as a file, as a folder to plan, or as a sketch, which is a few blocks
// that describe one. The plan is reviewed like any other, and its findings are compared with those that the test
// expects.
package ruletest

import (
	"errors"
	"maps"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// File is a file of tests.
type File struct {
	Name  string
	Tests []*Test

	// dir is where its paths start. It reads no file outside pack, if that is set.
	dir    string
	pack   *policy.Pack
	parsed *hcl.File
	locals map[string]*hclsyntax.Attribute
}

// Test is a test block. It has a sketch, a plan file or a folder.
type Test struct {
	Name   string
	Source hcl.Range
	// Root names the root whose rules apply. Without one, every rule does.
	Root string
	// Sketch is the plan that the test's own blocks describe.
	Sketch *plan.Plan
	// PlanFile and Dir are paths from the current directory.
	PlanFile, Dir string
	// Variables is an object, for a sketch or a folder.
	Variables cty.Value
	Facts     review.Facts
	// Inputs are for the pack whose folder holds the test.
	Inputs policy.Inputs

	// only holds the names in the rules argument, and is nil without it.
	only     []string
	expected map[outcome]bool
	// named holds each place that names a rule.
	named []mention
}

type mention struct {
	rule   string
	source hcl.Range
}

// Read returns an [*hclfile.Error] for mistakes in the file.
func Read(path string) (*File, error) {
	text, err := hclfile.Read(path, path)
	if err != nil {
		return nil, err
	}
	return parse(&File{Name: filepath.ToSlash(path), dir: filepath.Dir(path)}, text)
}

// ReadPack returns the tests of a pack.
func ReadPack(pack *policy.Pack) (files []*File, _ error) {
	texts, err := pack.Files(policy.IsTestFile)
	for _, text := range texts {
		file, problem := parse(&File{Name: text.Name, dir: pack.Dir, pack: pack}, text.Text)
		files, err = append(files, file), errors.Join(err, problem)
	}
	return files, err
}

func parse(file *File, text []byte) (*File, error) {
	var diags hcl.Diagnostics
	if file.parsed, diags = hclfile.Parse(text, file.Name); !diags.HasErrors() {
		diags = file.decode()
	}
	return file, file.Error(diags...)
}

// Error returns problems in the file as an [*hclfile.Error], or nil if there are none.
func (f *File) Error(diags ...*hcl.Diagnostic) error {
	return hclfile.Render(diags, map[string]*hcl.File{f.Name: f.parsed})
}

func (f *File) decode() hcl.Diagnostics {
	content, diags := f.parsed.Body.Content(
		&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "locals"}, {Type: "test", LabelNames: []string{"name"}}}})
	builtIn := functions.All(f.dir)
	if f.pack != nil {
		builtIn = functions.Watched(f.dir, f.pack.CheckRead)
	}
	ctx := (&hcl.EvalContext{Functions: builtIn}).NewChild()
	ctx.Functions, ctx.Variables = testFunctions(), testVariables()
	locals, problems := hclfile.EvaluateLocals(content.Blocks.OfType("locals"), nil, hclfile.In(ctx))
	diags, ctx.Variables[hclfile.LocalVariable] = append(diags, problems...), locals.Object()
	f.locals = map[string]*hclsyntax.Attribute{}
	for _, block := range content.Blocks.OfType("locals") {
		maps.Copy(f.locals, block.Body.(*hclsyntax.Body).Attributes)
	}

	names := map[string]bool{}
	for _, block := range content.Blocks.OfType("test") {
		test, problems := f.decodeTest(block, ctx)
		if diags = append(diags, problems...); names[test.Name] {
			diags = append(diags,
				hclfile.BlockProblem(block, "Duplicate test", "Another test in this file is named %q.", test.Name))
		}
		names[test.Name] = true
		f.Tests = append(f.Tests, test)
	}
	if len(f.Tests) == 0 && !diags.HasErrors() {
		diags = append(diags,
			hclfile.Problem(f.parsed.Body.MissingItemRange(), "No tests", "A file of tests needs at least one test block."))
	}
	return diags
}

func (f *File) decodeTest(block *hcl.Block, ctx *hcl.EvalContext) (*Test, hcl.Diagnostics) {
	schema := hclfile.Schema("expect", "expect_unknown", "rules", "root", "plan", "dir", "variables", "workspace",
		"inputs", "destroy", "terraform_version")
	schema.Blocks = sketchBlocks
	content, diags := block.Body.Content(schema)
	args := &hclfile.Arguments{Attributes: content.Attributes, Context: ctx, Diags: diags}
	test := &Test{Name: block.Labels[0], Source: block.DefRange, Variables: cty.EmptyObjectVal}
	test.decodeExpectations(block, args)
	args.Read("root", "a string", &test.Root)
	test.Facts.Root, test.Inputs = test.Root, policy.ReadInputs(args)
	if variables, isSet := args.Value("variables"); isSet && isObject(variables) {
		test.Variables = variables
	} else if isSet {
		args.Reject("variables", "must be an object")
	}

	hasPlan := args.Read("plan", "the path of a file", &test.PlanFile)
	hasDir := args.Read("dir", "the path of a folder", &test.Dir)
	switch {
	case hasPlan && hasDir || (hasPlan || hasDir) && len(content.Blocks) > 0:
		args.Diags = append(args.Diags,
			hclfile.BlockProblem(block, "Conflicting inputs", "A test has only one of plan, dir, and blocks such as resource."))
	case hasPlan:
		test.PlanFile = hclfile.PathFrom(f.dir, test.PlanFile)
		rejectEach(args, "plan", "variables", "workspace", "destroy", "terraform_version")
	case hasDir:
		test.Dir = hclfile.PathFrom(f.dir, test.Dir)
		rejectEach(args, "dir", "workspace", "destroy", "terraform_version")
	default:
		test.decodeSketch(f, content.Blocks, args)
	}
	return test, args.Diags
}

func rejectEach(args *hclfile.Arguments, input string, names ...string) {
	for _, name := range names {
		if args.Attributes[name] != nil {
			args.Reject(name, "has no effect beside %s", input)
		}
	}
}

func isObject(value cty.Value) bool {
	return value.Type().IsObjectType() || value.Type().IsMapType()
}
