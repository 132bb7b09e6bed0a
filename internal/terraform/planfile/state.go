package planfile

import (
	"errors"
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

// Decode returns an error unless it understands all of the state. It returns what it could read in either case.
func (text StateJSON) Decode() (state State, err error) {
	var encoded stateV4
	if !rawjson.Value(text).Decode(&encoded) || encoded.Version != 4 {
		err = errDamagedState
	}
	state.Outputs = encoded.Outputs
	for _, block := range encoded.Resources {
		provider := providerSource(block.Provider)
		if provider == "" || block.Mode != addrs.Managed && block.Mode != addrs.Data {
			err = errDamagedState
		}
		resource := addrs.Resource{Mode: block.Mode, Type: block.Type, Name: block.Name}
		for _, instance := range block.Instances {
			key := instanceKey(instance.Key)
			if key == addrs.AnyKey {
				err = errDamagedState
			}
			state.Objects = append(state.Objects, Object{
				Address:    addrs.Within(block.Module, resource.String()+key.String()),
				Module:     block.Module,
				Resource:   resource,
				Deposed:    instance.Deposed,
				Provider:   provider,
				Attributes: instance.Attributes,
			})
		}
	}
	return state, err
}

// providerSource returns the source address in one such as module.m.provider["host/team/name"].alias, or "".
func providerSource(configuration string) string {
	address := addrs.Parse(configuration)
	if source, isQuoted := address.Key.Name(); isQuoted && address.Block == "provider" {
		return source
	}
	return ""
}

// instanceKey returns [addrs.AnyKey] for a key that is neither a string nor a whole number.
func instanceKey(encoded rawjson.Value) addrs.Key {
	if encoded.IsNull() {
		return addrs.Key{}
	}
	if encoded[0] == '"' {
		return addrs.NameKey(encoded.Text())
	}
	if index, err := strconv.Atoi(string(encoded)); err == nil {
		return addrs.IndexKey(index)
	}
	return addrs.AnyKey
}
