package policy

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

// The arguments of a rule that are expressions.
const (
	whereArgument     = "where"
	conditionArgument = "condition"
	messageArgument   = "error_message"
)

// BlockTypes returns the blocks of a rules file that [Decode] reads.
func BlockTypes() []hcl.BlockHeaderSchema {
	types := []hcl.BlockHeaderSchema{{Type: "locals"}}
	for _, kind := range []string{Require, Forbid, Assert, "waive", "function", "variable"} {
		types = append(types, hcl.BlockHeaderSchema{Type: kind, LabelNames: []string{"name"}})
	}
	return types
}

// Declarations are the constants, functions, rules and waivers of files that are read as one. It is not safe for concurrent use.
type Declarations struct {
	Rules   []*Rule
	Waivers []*Waiver

	// workingDir is where the names of the files start.
	workingDir string
	// pack is nil for the files of a project.
	pack *Pack
	// locals is nil until they are evaluated.
	locals, variables hclfile.Locals
	functions         map[string]*function
	// localsUseFiles is set if a local value calls file, or a variable may come from one.
	localsUseFiles bool
	// filesRead has a key for each path that the function file has been given so far.
	filesRead sync.Map
	// contexts is keyed by folder, to which the file functions are relative.
	contexts map[string]*hcl.EvalContext
}

// Decode reads the blocks of [BlockTypes]. In the others, it only inlines the calls of functions. The blocks can use
// the local values and the functions of outer, which may be nil. The rules of flags come last. The caller must check
// that each waiver names a rule, since that rule may be declared elsewhere.
func Decode(blocks hcl.Blocks, outer *Declarations, flagRules []*Rule, workingDir string) (*Declarations, hcl.Diagnostics) {
	d := newDeclarations(workingDir)
	var inherited hclfile.Locals
	if outer != nil {
		inherited, d.localsUseFiles = outer.locals, outer.localsUseFiles
		d.inheritFunctions(outer)
	}
	diags := d.decode(blocks, inherited, Inputs{}, flagRules)
	d.Rules = append(d.Rules, flagRules...)
	return d, diags
}

func newDeclarations(workingDir string) *Declarations {
	return &Declarations{
		workingDir: workingDir, variables: hclfile.Locals{}, functions: map[string]*function{},
		contexts: map[string]*hcl.EvalContext{},
	}
}

func (d *Declarations) decode(blocks hcl.Blocks, inherited hclfile.Locals, inputs Inputs, flagRules []*Rule) hcl.Diagnostics {
	diags := slices.Concat(d.decodeVariables(blocks, inputs), d.decodeFunctions(blocks))
	if diags.HasErrors() {
		return diags // Each use would give another error.
	}
	d.locals, diags = hclfile.EvaluateLocals(blocks.OfType("locals"), inherited, d.evaluateLocal)
	clear(d.contexts) // They lack the local values.
	diags = append(diags, d.checkFunctions()...)

	declared := map[string]*hcl.Block{}
	for _, block := range blocks {
		switch block.Type {
		case Require, Forbid, Assert:
			rule, problems := d.decodeRule(block)
			d.Rules = append(d.Rules, rule)
			diags = append(append(diags, checkRuleName(block, declared, flagRules)...), problems...)
		case "waive":
			waiver, problems := decodeWaiver(block, d.ContextOf(block.DefRange))
			waiver.Fingerprint = d.fingerprintOf(block)
			d.Waivers = append(d.Waivers, waiver)
			diags = append(diags, problems...)
		}
	}
	return diags
}

// IsComplete is false if a mistake in a variable or a function has kept the other blocks from being read.
func (d *Declarations) IsComplete() bool {
	return d.locals != nil
}

// UsesFiles reports whether the value of an expression may come from a file.
func (d *Declarations) UsesFiles(syntax hclsyntax.Expression) bool {
	return d.localsUseFiles || len(expr.CallsOf(syntax, "file")) > 0
}

// ContextOf returns the built-in functions and the constants for an expression at that place.
func (d *Declarations) ContextOf(source hcl.Range) *hcl.EvalContext {
	dir, watch := hclfile.PathFrom(d.workingDir, filepath.Dir(source.Filename)), d.noteRead
	if d.pack != nil {
		dir, watch = d.pack.Dir, d.pack.CheckRead
	}
	if d.contexts[dir] == nil {
		d.contexts[dir] = &hcl.EvalContext{
			Functions: functions.Watched(dir, watch),
			Variables: map[string]cty.Value{expr.Local: d.locals.Object(), expr.Var: d.variables.Object()},
		}
	}
	return d.contexts[dir]
}

func (d *Declarations) noteRead(function, path string) error {
	if function == "file" {
		d.filesRead.Store(path, nil)
	}
	return nil
}

// FilesRead returns the absolute paths that the function file has been given so far.
func (d *Declarations) FilesRead() (paths []string) {
	for path := range d.filesRead.Range {
		paths = append(paths, path.(string))
	}
	return paths
}

// RuleFor returns an assert rule of one mode whose condition is an expression given as text, of any type.
func (d *Declarations) RuleFor(mode, text string) (*Rule, error) {
	const name = "expression"
	rule := newRule(Assert, "eval")
	rule.Modes = []string{mode}
	syntax, diags := hclsyntax.ParseExpression([]byte(text), name, hcl.InitialPos)
	if !diags.HasErrors() {
		diags = d.inline(&syntax)
	}
	if !diags.HasErrors() {
		rule.Condition, diags = d.compile(name, syntax, rule)
	}
	return rule, hclfile.Render(diags, map[string]*hcl.File{name: {Bytes: []byte(text)}})
}

func (d *Declarations) evaluateLocal(source hcl.Expression, local cty.Value) (cty.Value, hcl.Diagnostics) {
	syntax := source.(hclsyntax.Expression)
	ctx := &hcl.EvalContext{
		Functions: d.ContextOf(syntax.Range()).Functions,
		Variables: map[string]cty.Value{expr.Local: local, expr.Var: d.variables.Object()},
	}
	d.localsUseFiles = d.UsesFiles(syntax)
	if diags := d.checkNames(syntax, ctx, nil); diags != nil {
		return cty.DynamicVal, diags
	}
	return expr.EvaluateLocal(syntax, ctx)
}

// checkRuleName adds the block to those that are declared. Names must be unique, since a waiver has only the name.
func checkRuleName(block *hcl.Block, declared map[string]*hcl.Block, flagRules []*Rule) hcl.Diagnostics {
	name := block.Labels[0]
	isFlag := slices.ContainsFunc(flagRules, func(rule *Rule) bool { return rule.Name == name })
	switch {
	case strings.TrimSpace(name) == "":
		return hcl.Diagnostics{hclfile.BlockProblem(block, "Invalid rule name", "A rule's name must not be empty.")}
	case slices.Contains(BuiltInRules(), name) || isFlag:
		return hcl.Diagnostics{hclfile.BlockProblem(block, "Reserved rule name",
			"A built-in rule or a flag's rule is named %q. Rename this one.", name)}
	case declared[name] != nil:
		return hcl.Diagnostics{hclfile.BlockProblem(block, "Duplicate rule",
			"A rule named %q is already declared at %s. Rename one of them.", name, hclfile.Place(declared[name].DefRange))}
	}
	declared[name] = block
	return nil
}

var webAddress = regexp.MustCompile(`^https?://[^\s/]\S*$`)

func (d *Declarations) decodeRule(block *hcl.Block) (*Rule, hcl.Diagnostics) {
	schema := hclfile.Schema("description", "labels", "url", "type", "address", "provider", "roots", "mode", "actions",
		whereArgument, "severity", "on_unknown", messageArgument)
	switch block.Type {
	case Require:
		schema.Attributes = append(schema.Attributes, hclfile.Schema("min", "max").Attributes...)
	case Assert:
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: conditionArgument, Required: true})
	}
	content, diags := block.Body.Content(schema)
	args := &hclfile.Arguments{Attributes: content.Attributes, Context: d.ContextOf(block.DefRange), Diags: diags}

	rule := newRule(block.Type, block.Labels[0])
	rule.Source, rule.Fingerprint, rule.Pack = block.DefRange, d.fingerprintOf(block), d.pack
	args.Read("description", "a string", &rule.Description)
	rule.Description = strings.TrimSpace(rule.Description)
	args.Read("labels", `a list of strings, such as ["CIS-3.9"]`, &rule.Labels)
	if args.Read("url", "a string", &rule.URL) && !webAddress.MatchString(rule.URL) {
		args.Reject("url", "must be the address of a web page, starting with https:// or http://")
	}
	decodeSelectors(args, rule)
	hclfile.Choose(args, "severity", &rule.Severity, gate.Error, gate.Warning, gate.None)
	hclfile.Choose(args, "on_unknown", &rule.OnUnknown, gate.Error, gate.Warning)
	if block.Type == Require {
		decodeBounds(args, rule)
	}
	expression := func(name string) *expr.Expression {
		if args.Attributes[name] == nil {
			return nil
		}
		e, problems := d.compile(name, args.Attributes[name].Expr.(hclsyntax.Expression), rule)
		args.Diags = append(args.Diags, problems...)
		return e
	}
	rule.Where = expression(whereArgument)
	rule.Condition = expression(conditionArgument)
	rule.Message = expression(messageArgument)
	return rule, args.Diags
}

// compile reports the mistakes in an expression that need no plan to be seen. Evaluation would miss them in a rule
// that matches nothing, and inside try or can.
func (d *Declarations) compile(name string, syntax hclsyntax.Expression, rule *Rule) (*expr.Expression, hcl.Diagnostics) {
	ctx := d.ContextOf(syntax.Range())
	diags := d.checkNames(syntax, ctx, rule.variablesFor(name))
	e := expr.New(name, syntax, ctx, name != messageArgument)
	e.UsesFiles = d.UsesFiles(syntax)
	if diags != nil {
		return e, diags
	}
	return e, slices.Concat(
		checkAttributeNames(e, rule), checkComparisons(e, rule), checkStatements(e),
		checkAbsentSide(e, rule), checkRelationsOfBlocks(e, rule))
}

func decodeBounds(args *hclfile.Arguments, rule *Rule) {
	args.Read("min", "a whole number", &rule.Min)
	args.Read("max", "a whole number", &rule.Max)
	switch {
	case rule.Min < 0:
		args.Reject("min", "must not be negative")
	case rule.Max < rule.Min:
		args.Reject("max", "must be at least min, which is %d. To allow no match at all, use a forbid block", rule.Min)
	case rule.Min == 0 && rule.Max == noMax:
		args.Reject("min", "is 0 and there is no max, so this rule could never fail")
	}
}
