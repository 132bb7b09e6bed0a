package rules

import (
	"maps"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
)

// BlockTypes returns the blocks of a rules file that [Decode] reads.
func BlockTypes() []hcl.BlockHeaderSchema {
	types := []hcl.BlockHeaderSchema{{Type: "locals"}}
	for _, kind := range []string{Require, Forbid, Assert, "waive"} {
		types = append(types, hcl.BlockHeaderSchema{Type: kind, LabelNames: []string{"name"}})
	}
	return types
}

// Declarations are the local values, rules and waivers of files that are read as one.
type Declarations struct {
	Rules   []*Rule
	Waivers []*Waiver

	// workingDir is where the names of the files start.
	workingDir  string
	localValues map[string]cty.Value
	// readsFiles is set once an expression calls file.
	readsFiles bool
	// contexts is keyed by directory, to which the file functions are relative.
	contexts map[string]*hcl.EvalContext
}

// Decode reads the blocks of [BlockTypes], and passes over any others. The blocks can use the local values of outer,
// which may be nil. The rules of flags come last. Whether a waiver names a rule is for the caller to check, since
// that rule may be declared elsewhere.
func Decode(blocks hcl.Blocks, outer *Declarations, flagRules []*Rule, workingDir string) (*Declarations, hcl.Diagnostics) {
	d := &decoder{Declarations: &Declarations{workingDir: workingDir, localValues: map[string]cty.Value{}, contexts: map[string]*hcl.EvalContext{}}, blocks: blocks}
	if outer != nil {
		maps.Copy(d.localValues, outer.localValues)
		d.readsFiles = outer.readsFiles
	}
	d.evaluateLocals()
	for _, ctx := range d.contexts {
		ctx.Variables = map[string]cty.Value{localVariable: cty.ObjectVal(d.localValues)}
	}
	d.decodeRules(flagRules)
	d.decodeWaivers()
	return d.Declarations, d.diags
}

type decoder struct {
	*Declarations
	blocks hcl.Blocks
	locals hcl.Attributes
	diags  hcl.Diagnostics
}

// ContextOf returns the functions and local values for an expression at that place. It is not safe for concurrent use.
func (d *Declarations) ContextOf(source hcl.Range) *hcl.EvalContext {
	dir := filepath.Dir(source.Filename)
	if d.contexts[dir] == nil {
		d.contexts[dir] = &hcl.EvalContext{Functions: functions.All(hclfile.PathFrom(d.workingDir, dir)), Variables: map[string]cty.Value{localVariable: cty.ObjectVal(d.localValues)}}
	}
	return d.contexts[dir]
}
