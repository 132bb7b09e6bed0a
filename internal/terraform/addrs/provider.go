package addrs

import (
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// Provider is a provider's source address in lower case, without the host if that is one of the two public registries:
// "hashicorp/aws" or "example.com/team/aws". A user may also write only the name, "aws".
type Provider string

const openTofuRegistry = "registry.opentofu.org"

// ParseProvider reads a plan's provider_name, or a source address as users write it.
// Any other text is kept, in lower case.
func ParseProvider(source string) Provider {
	address, err := tfaddr.ParseProviderSource(source)
	switch {
	case err != nil:
		return Provider(strings.ToLower(source))
	case !address.HasKnownNamespace() || address.IsLegacy():
		return Provider(address.Type)
	case address.Hostname == openTofuRegistry:
		address.Hostname = tfaddr.DefaultProviderRegistryHost
	}
	return Provider(address.ForDisplay())
}

// Is reports whether both name the same provider. A name alone is equal to that name in any namespace.
func (p Provider) Is(other Provider) bool {
	return p == other || p.Name() == string(other) || string(p) == other.Name()
}

// Name is the last part of the source address.
func (p Provider) Name() string {
	return string(p[strings.LastIndexByte(string(p), '/')+1:])
}
