package plan

import (
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// Provider is a source address in lower case, without the host if that is one of the two public registries:
// "hashicorp/aws" or "example.com/team/aws". A plan of Terraform 0.12 has only the name, "aws".
type Provider string

const openTofuRegistry = "registry.opentofu.org"

// ParseProvider reads a provider_name, or a source address as users write it. Any other text is kept, in lower case.
func ParseProvider(source string) Provider {
	if !strings.Contains(source, "/") {
		source, _, _ = strings.Cut(source, ".") // Terraform 0.12 appends the alias.
	}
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

// providerNames holds the few providers that the many resources of a plan name, since parsing one is slow.
type providerNames map[string]Provider

func (n providerNames) parse(source string) Provider {
	provider, seen := n[source]
	if !seen {
		provider = ParseProvider(source)
		n[source] = provider
	}
	return provider
}

// Is reports whether both name the same provider. A bare name is equal to that name in any namespace.
func (p Provider) Is(other Provider) bool {
	return p == other || p.Name() == string(other) || string(p) == other.Name()
}

// Name is the last part of the source address.
func (p Provider) Name() string {
	return string(p[strings.LastIndexByte(string(p), '/')+1:])
}

// ConfiguredProviders returns those that the configuration names, without decoding the rest of it.
func (p *Plan) ConfiguredProviders() (providers []Provider) {
	for _, config := range p.sections["configuration"].member("provider_config").members() {
		providers = append(providers, ParseProvider(config.member("full_name").text()))
	}
	return providers
}
