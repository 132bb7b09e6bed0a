package relay

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/planfile"
)

// planContents is what must be known of a plan to answer for its providers.
type planContents interface {
	// terraformVersion returns the number of the version that will show the plan.
	terraformVersion() (string, error)
	// neededTypes returns at least those of the providers' types that the plan has.
	neededTypes(providers []*provider) ([]string, error)
}

// savedPlan is a plan that we can open.
type savedPlan struct {
	file   *planfile.File
	source once.Value[*planfile.Source]
}

func (s *savedPlan) terraformVersion() (string, error) {
	return s.file.TerraformVersion()
}

// neededTypes returns the providers' types that occur as a word in the plan's source or states. Every change and
// all drift is to an object in one of those. A type too many does no harm, and a missing one fails the "show".
func (s *savedPlan) neededTypes(providers []*provider) ([]string, error) {
	types := map[string]bool{}
	search := func(text []byte) {
		for word := range bytes.FieldsFuncSeq(text, endsName) {
			if slices.ContainsFunc(providers, func(p *provider) bool { return p.hasType(word) }) {
				types[string(word)] = true
			}
		}
	}
	for _, read := range []func() (planfile.StateJSON, error){s.file.State, s.file.PreviousState} {
		state, err := read()
		if err != nil {
			return nil, err
		}
		search(state)
	}
	source, err := s.source.Try(s.file.Source)
	if err != nil {
		return nil, err
	}
	for module := range graph.Set(slices.Collect(maps.Values(source.Modules))) {
		if module.Err != nil {
			return nil, module.Err
		}
		for _, content := range module.Files {
			search(content)
		}
	}
	return slices.Collect(maps.Keys(types)), nil
}

// constVariables returns the plan's values of the root module's variables that have a const argument.
// What cannot be read is left for "show" to report.
func (s *savedPlan) constVariables() map[string]cty.Value {
	source, err := s.source.Try(s.file.Source)
	if err != nil || source.Modules[""] == nil {
		return nil
	}
	var names []string
	for name, content := range source.Modules[""].Files {
		names = append(names, constVariablesIn(name, content)...)
	}
	if names == nil {
		return nil
	}
	values, _ := s.file.Variables()
	maps.DeleteFunc(values, func(name string, _ cty.Value) bool { return !slices.Contains(names, name) })
	return values
}

func constVariablesIn(fileName string, content []byte) (names []string) {
	if !bytes.Contains(content, []byte("const")) {
		return nil
	}
	parse := hclparse.NewParser().ParseHCL
	if strings.HasSuffix(fileName, ".json") {
		parse = hclparse.NewParser().ParseJSON
	}
	file, _ := parse(content, fileName)
	variables := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "variable", LabelNames: []string{"name"}}}}
	isConst := &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "const"}}}
	module, _, _ := file.Body.PartialContent(variables)
	for _, variable := range module.Blocks {
		if arguments, _, _ := variable.Body.PartialContent(isConst); arguments.Attributes["const"] != nil {
			names = append(names, variable.Labels[0])
		}
	}
	return names
}

func endsName(r rune) bool {
	return !strings.ContainsRune("_-", r) && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// encryptedPlan is one that only OpenTofu can open. Serving all types is slower, and still beats starting a large
// provider.
type encryptedPlan struct {
	askVersion func() (string, error)
}

func (e encryptedPlan) terraformVersion() (string, error) {
	version, err := e.askVersion()
	return versionNumber(version), err
}

func (encryptedPlan) neededTypes(providers []*provider) (types []string, _ error) {
	for _, p := range providers {
		for _, schemas := range p.kinds() {
			types = slices.AppendSeq(types, maps.Keys(schemas))
		}
	}
	slices.Sort(types)
	return slices.Compact(types), nil
}
