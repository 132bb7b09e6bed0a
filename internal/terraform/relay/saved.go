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

// savedPlan is a plan that we can open.
type savedPlan struct {
	file   *planfile.File
	source once.Value[*planfile.Source]
}

// words returns those in the plan's source and states, or nil if it cannot tell. Every change and all drift is to an
// object in one of those.
func (s *savedPlan) words() map[string]bool {
	words := map[string]bool{}
	for _, read := range []func() (planfile.StateJSON, error){s.file.State, s.file.PreviousState} {
		state, err := read()
		if err != nil {
			return nil
		}
		addWords(words, state)
	}
	source, err := s.source.Try(s.file.Source)
	if err != nil {
		return nil
	}
	for module := range graph.Set(slices.Collect(maps.Values(source.Modules))) {
		if module.Err != nil {
			return nil
		}
		for _, content := range module.Files {
			addWords(words, content)
		}
	}
	return words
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

// addWords adds the words of a text that can be the name of a type. One too many does no harm.
func addWords(words map[string]bool, text []byte) {
	const longestType = 200
	for word := range bytes.FieldsFuncSeq(text, endsName) {
		if len(word) <= longestType && !words[string(word)] {
			words[string(word)] = true
		}
	}
}

func endsName(r rune) bool {
	return !strings.ContainsRune("_-", r) && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}
