package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Root is a root module, with what a run gives it.
type Root struct {
	// Dir should be absolute and free of symlinks.
	Dir     string
	Product Product
	// DataDir is where init has installed modules, absolute or from Dir. If it is empty, only local modules are read.
	DataDir string
	// Workspace is unknown if it is empty.
	Workspace string
	// Env is the environment, in which a later entry wins. Only its TF_VAR_ entries count.
	Env []string
	// Variables holds the -var and -var-file flags, in order.
	Variables []VariableFlag
	// JustPlanned says that the files in Dir are those from which the plan was made, so that an evaluation of that plan
	// may read what the function file and its kin name. A saved plan does not hold them.
	JustPlanned bool
}

// VariableFlag is a -var-file flag if File is set, and otherwise a -var flag.
type VariableFlag struct {
	// File is absolute, or from the root's folder.
	File        string
	Name, Value string
}

// Path returns the file that Terraform would find under that name.
func (r *Root) Path(name string) string {
	return fromDir(r.Dir, name)
}

func fromDir(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, strings.ReplaceAll(name, `\`, "/"))
}

// VariableFiles returns the paths of the files that give the root's variables: those that Terraform finds by itself,
// and then those that flags name.
func (r *Root) VariableFiles() []string {
	files := r.automaticFiles()
	for _, flag := range r.Variables {
		if flag.File != "" {
			files = append(files, r.Path(flag.File))
		}
	}
	return files
}

func (r *Root) automaticFiles() []string {
	var first, others []string
	entries, _ := os.ReadDir(r.Dir)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.TrimSuffix(name, ".json") == "terraform.tfvars":
			first = append(first, r.Path(name))
		case IsAutomaticVariableFile(name):
			others = append(others, r.Path(name))
		}
	}
	return slices.Concat(first, others)
}

// IsAutomaticVariableFile reports whether Terraform reads a root's file of that name without being given it.
func IsAutomaticVariableFile(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}

// GivenVariables returns the values that the run gives the variables of its module, before their types apply.
// It goes through the sources in Terraform's order, in which a later one wins.
func (r *Root) GivenVariables(module *Module) (given map[string]cty.Value, problems []Problem) {
	given = map[string]cty.Value{}
	addFile := func(path string) {
		values, found := readAssignments(path)
		maps.Copy(given, values)
		if problems = append(problems, found...); len(found) > 0 {
			// The file might have set any of them.
			for name := range module.Variables {
				given[name] = cty.DynamicVal
			}
		}
	}
	for _, entry := range r.Env {
		if assignment, found := strings.CutPrefix(entry, "TF_VAR_"); found {
			name, text, _ := strings.Cut(assignment, "=")
			given[name] = parseVariable(module.Variables[name], text)
		}
	}
	for _, path := range r.automaticFiles() {
		addFile(path)
	}
	for _, flag := range r.Variables {
		if flag.File != "" {
			addFile(r.Path(flag.File))
		} else {
			given[flag.Name] = parseVariable(module.Variables[flag.Name], flag.Value)
		}
	}
	return given, problems
}

// takesText reports whether -var gives the variable its text as it stands. For any other, the text is an expression.
func takesText(variable *Variable) bool {
	return variable == nil || variable.Type.IsPrimitiveType() || variable.Expression("type") == nil
}

// VariableText returns the text with which -var gives one of the module's variables a value.
func (m *Module) VariableText(name string, value cty.Value) (string, error) {
	variable, isString := m.Variables[name], value.Type() == cty.String
	switch {
	case isString && takesText(variable):
		return value.AsString(), nil
	case variable != nil && variable.Expression("type") == nil:
		return "", fmt.Errorf("the variable %q declares no type, so Terraform would turn its value into a string\n"+
			"Give it a type, or put the value in a file of var_files", name)
	case variable != nil && takesText(variable) && !value.Type().IsPrimitiveType():
		return "", fmt.Errorf("the variable %q takes a %s, and no list or map", name, variable.Type.FriendlyName())
	}
	return string(hclwrite.TokensForValue(value).Bytes()), nil
}

func parseVariable(variable *Variable, text string) cty.Value {
	if takesText(variable) {
		return cty.StringVal(text)
	}
	expr, diags := parseExpression([]byte(text), variable.Name, hcl.InitialPos)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return constant(expr)
}

func readAssignments(path string) (map[string]cty.Value, []Problem) {
	content, err := ReadFile(path)
	if err != nil {
		return nil, []Problem{Unreadable(path)}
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
