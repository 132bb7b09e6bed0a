package relay

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"
)

// withConstVariables returns the request with the plan's own values of its const variables, in a file that remove deletes.
// Terraform needs them to find the modules, and "show" looks for them everywhere but in the plan.
func (r Request) withConstVariables(saved *savedPlan) (_ Request, remove func(), _ error) {
	values := saved.variables(saved.constVariableNames())
	if len(values) == 0 {
		return r, func() {}, nil
	}
	content, err := ctyjson.SimpleJSONValue{Value: cty.ObjectVal(values)}.MarshalJSON()
	if err != nil {
		return r, nil, fmt.Errorf("the plan's const variables cannot be read: %w", err)
	}
	file, err := os.CreateTemp("", "tfassert-*.tfvars.json")
	if err != nil {
		return r, nil, fmt.Errorf("the plan's const variables cannot be handed to Terraform: %w", err)
	}
	remove = func() { _ = os.Remove(file.Name()) }
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		remove()
		return r, nil, fmt.Errorf("the plan's const variables cannot be handed to Terraform: %w", err)
	}
	r.Variables = append(slices.Clip(r.Variables), "-var-file="+file.Name())
	return r, remove, nil
}

// constVariableNames returns the root's variables that have a const argument. What cannot be read is left for "show" to report.
func (s *savedPlan) constVariableNames() (names []string) {
	for _, entry := range s.archive.File {
		if path.Dir(entry.Name) != "tfconfig/m-" {
			continue
		}
		source, _ := s.read(entry.Name)
		if !bytes.Contains(source, []byte("const")) {
			continue
		}
		parse := hclparse.NewParser().ParseHCL
		if strings.HasSuffix(entry.Name, ".json") {
			parse = hclparse.NewParser().ParseJSON
		}
		file, _ := parse(source, entry.Name)
		module, _, _ := file.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "variable", LabelNames: []string{"name"}}}})
		for _, variable := range module.Blocks {
			arguments, _, _ := variable.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "const"}}})
			if arguments.Attributes["const"] != nil {
				names = append(names, variable.Labels[0])
			}
		}
	}
	return names
}

// variables returns the values that the plan holds for the named variables.
func (s *savedPlan) variables(names []string) map[string]cty.Value {
	if len(names) == 0 {
		return nil
	}
	// The numbers are those of planfile.proto, in which both products agree here.
	const variablesField, keyField, valueField, msgpackField = 2, 1, 2, 1
	values := map[string]cty.Value{}
	plan, _ := s.read("tfplan")
	for _, variable := range fields(plan, variablesField) {
		name := string(field(variable, keyField))
		value, err := msgpack.Unmarshal(field(field(variable, valueField), msgpackField), cty.DynamicPseudoType)
		if err == nil && slices.Contains(names, name) {
			values[name] = value
		}
	}
	return values
}

// fields returns the content of each length-delimited field of that number in a protobuf message.
func fields(message []byte, wanted protowire.Number) (contents [][]byte) {
	for len(message) > 0 {
		number, wireType, length := protowire.ConsumeField(message)
		if length < 0 {
			break
		}
		if number == wanted && wireType == protowire.BytesType {
			content, _ := protowire.ConsumeBytes(message[protowire.SizeTag(number):])
			contents = append(contents, content)
		}
		message = message[length:]
	}
	return contents
}

func field(message []byte, number protowire.Number) []byte {
	return bytes.Join(fields(message, number), nil)
}
