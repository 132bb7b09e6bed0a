package plan

import (
	"regexp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// savedState is what we use of the refreshed state that a saved plan holds, in state format 4.
type savedState struct {
	Version   int                        `json:"version"`
	Outputs   map[string]stateOutputJSON `json:"outputs"`
	Resources []struct {
		Module    string `json:"module"`
		Mode      string `json:"mode"`
		Type      string `json:"type"`
		Name      string `json:"name"`
		Provider  string `json:"provider"`
		Instances []struct {
			Key        raw    `json:"index_key"`
			Attributes raw    `json:"attributes"`
			Deposed    string `json:"deposed"`
		} `json:"instances"`
	} `json:"resources"`
}

var (
	providerSource = regexp.MustCompile(`provider\["([^"]+)"\]`)
	// plainKey matches an instance key that JSON and an address spell alike: a number, or ASCII without $, % or an escape.
	plainKey = regexp.MustCompile(`^(\d+|"[ !#&-[\]-~]*")$`)
)

func readSavedState(path, name string) (state savedState, ok bool) {
	content, err := readSavedEntry(path, name)
	ok = err == nil && raw(content).decode(&state) && state.Version == 4
	return state, ok
}

// ReadUnchanged returns the resources, without any values, of a saved plan that is known to change nothing.
// That spares "show -json", which starts every provider. The file's layout is Terraform's own affair, so
// whatever is not as expected, an encrypted plan for one, gives false.
func ReadUnchanged(path string) (*Plan, bool) {
	state, ok := readSavedState(path, "tfstate")
	if !ok {
		return nil, false
	}
	p, providers := &Plan{Parts: PartAddresses, priorOutputs: state.Outputs}, providerNames{}
	for _, block := range state.Resources {
		source := providerSource.FindStringSubmatch(block.Provider)
		if source == nil || block.Mode != addrs.Managed && block.Mode != addrs.Data {
			return nil, false
		}
		address := block.Type + "." + block.Name
		if block.Mode == addrs.Data {
			address = "data." + address
		}
		for _, instance := range block.Instances {
			if instance.Key != nil && !plainKey.Match(instance.Key) {
				return nil, false
			}
			entry := stateJSON{
				Address: address, Index: instance.Key, Deposed: instance.Deposed,
				Mode: block.Mode, Type: block.Type, Name: block.Name, Provider: source[1],
			}
			p.Resources = append(p.Resources, entry.untouched(entry.fullAddress(block.Module), block.Module, providers))
		}
	}
	return p, true
}
