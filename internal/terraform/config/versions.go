package config

import (
	"path"
	"strings"

	"github.com/apparentlymart/go-versions/versions"
	"github.com/apparentlymart/go-versions/versions/constraints"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// AllowsVersions reports whether the locked versions are sure to meet the constraints of every module. It uses the
// library that Terraform does.
func (t *Tree) AllowsVersions(locked []lockfile.Provider) bool {
	// The host and the namespace are left out, so a constraint may be held against a namesake too.
	byType := map[string]constraints.IntersectionSpec{}
	for node := range t.All() {
		if node.Module == nil || node.Module.Problems != nil {
			return false
		}
		for name, exprs := range node.Module.versionConstraints() {
			if required := node.Module.RequiredProviders[name]; required != nil && required.Source != "" {
				name = path.Base(required.Source)
			}
			for _, expr := range exprs {
				spec, err := constraints.ParseRubyStyleMulti(constantString(expr))
				if err != nil || len(spec) == 0 {
					return false
				}
				byType[strings.ToLower(name)] = append(byType[strings.ToLower(name)], spec...)
			}
		}
	}
	for _, provider := range locked {
		version, err := versions.ParseVersion(provider.Version)
		if err != nil || !versions.MeetingConstraints(byType[path.Base(provider.Address)]).Has(version) {
			return false
		}
	}
	return true
}

// versionConstraints returns those of required_providers and of provider blocks, by the provider's local name.
func (m *Module) versionConstraints() map[string][]hclsyntax.Expression {
	found := map[string][]hclsyntax.Expression{}
	add := func(name string, expr hclsyntax.Expression) {
		if expr != nil {
			found[name] = append(found[name], expr)
		}
	}
	for name, required := range m.RequiredProviders {
		add(name, required.version)
	}
	for key, block := range m.Providers {
		name, _, _ := strings.Cut(key, ".")
		add(name, block.Expression("version"))
	}
	return found
}
