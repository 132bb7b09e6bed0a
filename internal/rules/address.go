package rules

import (
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// addressForms are the names by which a pattern can select an instance. As with -target, the address of a
// block stands for all of its instances, and that of a module for everything in it.
type addressForms struct {
	// own holds the address, then the same without its last key, and without any key.
	own []string
	// modules is only for patterns without a wildcard: "*.main" must not select all of module.main.
	modules []string
}

func formsOf(address string) addressForms {
	forms := addressForms{own: []string{address}}
	if !strings.Contains(address, "[") && !strings.HasPrefix(address, "module.") {
		return forms
	}
	block := addrs.WithoutKeys(address)
	beforeLastKey, names, inModule := 0, 0, true
	for step, end := range addrs.Steps(address) {
		if !strings.HasPrefix(step, "[") {
			beforeLastKey = end
			if names++; names%2 == 1 {
				inModule = inModule && step == "module"
				continue
			}
		}
		if inModule {
			forms.modules = append(forms.modules, address[:end])
		}
	}
	if block != address {
		forms.own = append(forms.own, address[:beforeLastKey], block)
		forms.modules = append(forms.modules, formsOf(block).modules...)
	}
	return forms
}
