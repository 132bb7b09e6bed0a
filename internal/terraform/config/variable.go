package config

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// conversion is a value on its way into a variable. Many instances of a module are often given the same one.
type conversion struct {
	value    *value
	variable *Variable
}

func (m *moduleInstance) variable(variable *Variable) *value {
	if variable.Sensitive && m.hidesSecrets() {
		return unknown
	}
	return m.once(variable, func() *value {
		var given *value
		if m.parent == nil {
			given = m.rootVariable(variable)
		} else if expr := expressionOf(m.tree.Call.Body, variable.Name); expr != nil {
			given = m.parent.scopeOf(m.tree.Call.Body, m.key).evaluate(expr)
		}
		if given == nil || variable.refusesNull {
			fallback := unknown
			if variable.Default != cty.NilVal {
				fallback = plainValue(variable.Default)
			}
			given = cmp.Or(given, null).orDefault(fallback)
		}
		if m.parent == nil && m.paths != nil && m.tree.Module.runsRemotely() {
			// The workspace may give it another value.
			given = derived(given)
		}
		key := conversion{given, variable}
		if len(given.elements) <= maxPatterns {
			return given.convertTo(variable.Type, variable.optionalDefaults)
		}
		if m.converted[key] == nil {
			put(&m.converted, key, given.convertTo(variable.Type, variable.optionalDefaults))
		}
		return m.converted[key]
	})
}

// rootVariable returns nil if the run gives the variable no value.
func (e *Evaluation) rootVariable(variable *Variable) *value {
	if e.plan == nil {
		if e.given == nil {
			e.given = e.readVariables()
		}
		return e.given[variable.Name]
	}
	// For an ephemeral variable a plan holds the default, whatever the run gave it.
	if values := e.plan.Variables; !variable.Ephemeral && values != cty.NilVal && values.Type().IsObjectType() && values.Type().HasAttribute(variable.Name) {
		if given := plainValue(values.GetAttr(variable.Name)); given.kind != unknownKind {
			return given
		}
	}
	if variable.Default != cty.NilVal && variable.Default.IsNull() {
		return unknown
	}
	return &value{origin: origin{reading: &reading{}}}
}

// FromPlan returns what a variable of the root holds, given the value in a plan, which is as the user gave it.
// Maps are objects, and lists and sets are tuples, as elsewhere in a plan.
func (v *Variable) FromPlan(given cty.Value) cty.Value {
	if v.Ephemeral {
		return cty.DynamicVal
	}
	if given.IsNull() && v.refusesNull && v.Default != cty.NilVal {
		given = v.Default
	}
	if v.optionalDefaults != nil && !given.IsNull() {
		given = v.optionalDefaults.Apply(given)
	}
	converted, err := convert.Convert(given, v.Type)
	if err != nil {
		return cty.DynamicVal
	}
	return asDecoded(converted)
}

// SecretVariables returns the values that the run gives the root's sensitive and ephemeral variables, or else their defaults.
func (e *Evaluation) SecretVariables() (values []cty.Value) {
	for _, variable := range inOrder(e.tree.Module.Variables) {
		if !variable.Sensitive && !variable.Ephemeral {
			continue
		}
		// A value that does not fit the type is a secret all the same.
		if given := e.rootVariable(variable); given != nil {
			values = append(values, given.toCty())
		} else if variable.Default != cty.NilVal {
			values = append(values, variable.Default)
		}
	}
	return values
}

// VariableFiles returns the paths of the files that give the root's variables: those that Terraform finds by itself,
// and then those that flags name.
func (e *Evaluation) VariableFiles() []string {
	files := e.automaticFiles()
	for _, flag := range e.tree.root.Variables {
		if flag.File != "" {
			files = append(files, e.tree.root.path(flag.File))
		}
	}
	return files
}

func (e *Evaluation) automaticFiles() []string {
	var first, others []string
	entries, _ := os.ReadDir(e.tree.root.Dir)
	for _, entry := range entries {
		switch name := strings.TrimSuffix(entry.Name(), ".json"); {
		case name == "terraform.tfvars":
			first = append(first, e.tree.root.path(entry.Name()))
		case strings.HasSuffix(name, ".auto.tfvars"):
			others = append(others, e.tree.root.path(entry.Name()))
		}
	}
	return slices.Concat(first, others)
}

// readVariables goes through the sources in Terraform's order, in which a later one wins.
func (e *Evaluation) readVariables() map[string]*value {
	given := map[string]*value{}
	for _, entry := range e.tree.root.Env {
		if assignment, found := strings.CutPrefix(entry, "TF_VAR_"); found {
			name, text, _ := strings.Cut(assignment, "=")
			given[name] = e.parseVariable(name, text)
		}
	}
	for _, path := range e.automaticFiles() {
		e.readVariableFile(path, given)
	}
	for _, flag := range e.tree.root.Variables {
		if flag.File != "" {
			e.readVariableFile(e.tree.root.path(flag.File), given)
		} else {
			given[flag.Name] = e.parseVariable(flag.Name, flag.Value)
		}
	}
	return given
}

// parseVariable takes text as it stands, unless the variable declares a type that is not primitive.
func (e *Evaluation) parseVariable(name, text string) *value {
	variable := e.tree.Module.Variables[name]
	if variable == nil || variable.Type.IsPrimitiveType() || variable.Body.Attributes["type"] == nil {
		return stringValue(text)
	}
	expr, diags := parseExpression([]byte(text), name, hcl.InitialPos)
	if diags.HasErrors() {
		return unknown
	}
	return plainValue(constant(expr))
}

// readVariableFile makes every variable unknown if it cannot read the file, which might have set any of them.
func (e *Evaluation) readVariableFile(path string, given map[string]*value) {
	values, problems := readAssignments(path)
	for name, assigned := range values {
		given[name] = plainValue(assigned)
	}
	if len(problems) > 0 {
		e.report(problems...)
		for name := range e.tree.Module.Variables {
			given[name] = unknown
		}
	}
}

func readAssignments(path string) (map[string]cty.Value, []Problem) {
	content, err := readRegularFile(path)
	if err != nil {
		return nil, []Problem{unreadable(path)}
	}
	values := map[string]cty.Value{}
	if !strings.HasSuffix(path, ".json") {
		body, diags := parseNative(path, content)
		for name, attribute := range body.Attributes {
			values[name] = constant(attribute.Expr)
		}
		return values, firstProblem(path, diags)
	}
	body, diags := parseJSON(path, content)
	attributes, more := body.JustAttributes()
	for name, attribute := range attributes {
		values[name], _ = attribute.Expr.Value(nil)
	}
	return values, firstProblem(path, diags.Extend(more))
}
