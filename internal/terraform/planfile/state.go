package planfile

import (
	"errors"
	"regexp"
	"strconv"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

var errDamagedState = errors.New("its state is not in a form that tfassert knows")

// StateJSON is the text of a state. A caller can search it before paying for [StateJSON.Decode].
type StateJSON []byte

// State is what we use of a state. Its values share the memory of the text.
type State struct {
	Outputs map[string]Output
	Objects []Object
}

// Output is one of the root module's outputs.
type Output struct {
	Value     rawjson.Value `json:"value"`
	Sensitive bool          `json:"sensitive"`
}

// Object is the current or a deposed object of a resource instance.
type Object struct {
	// Address and Module are spelt as in the plan's JSON.
	Address, Module string
	Resource        addrs.Resource
	Deposed         string
	// Provider is the full source address.
	Provider   string
	Attributes rawjson.Value
}

// stateV4 is the format that Terraform has written since 0.12.
type stateV4 struct {
	Version   int               `json:"version"`
	Outputs   map[string]Output `json:"outputs"`
	Resources []struct {
		Module    string `json:"module"`
		Mode      string `json:"mode"`
		Type      string `json:"type"`
		Name      string `json:"name"`
		Provider  string `json:"provider"`
		Instances []struct {
			Key        rawjson.Value `json:"index_key"`
			Attributes rawjson.Value `json:"attributes"`
			Deposed    string        `json:"deposed"`
		} `json:"instances"`
	} `json:"resources"`
}

var providerSource = regexp.MustCompile(`provider\["([^"]+)"\]`)

// Decode fails unless it understands every object.
func (text StateJSON) Decode() (*State, error) {
	var encoded stateV4
	if !rawjson.Value(text).Decode(&encoded) || encoded.Version != 4 {
		return nil, errDamagedState
	}
	state := &State{Outputs: encoded.Outputs}
	for _, block := range encoded.Resources {
		source := providerSource.FindStringSubmatch(block.Provider)
		if source == nil || block.Mode != addrs.Managed && block.Mode != addrs.Data {
			return nil, errDamagedState
		}
		resource := addrs.Resource{Mode: block.Mode, Type: block.Type, Name: block.Name}
		for _, instance := range block.Instances {
			key, err := instanceKey(instance.Key)
			if err != nil {
				return nil, errDamagedState
			}
			state.Objects = append(state.Objects, Object{
				Address:    addrs.Within(block.Module, resource.String()+key.String()),
				Module:     block.Module,
				Resource:   resource,
				Deposed:    instance.Deposed,
				Provider:   source[1],
				Attributes: instance.Attributes,
			})
		}
	}
	return state, nil
}

func instanceKey(encoded rawjson.Value) (addrs.Key, error) {
	switch {
	case encoded.IsNull():
		return addrs.Key{}, nil
	case encoded[0] == '"':
		return addrs.NameKey(encoded.Text()), nil
	}
	index, err := strconv.Atoi(string(encoded))
	return addrs.IndexKey(index), err
}
