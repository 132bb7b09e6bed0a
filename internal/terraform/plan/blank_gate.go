package plan

import (
	"fmt"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// IsGate reports whether the resource is one of our provider's, in any form.
func (r *Resource) IsGate() bool {
	return gate.IsType(r.Type) && gate.IsProvider(string(r.Provider))
}

// IsBlankGate reports whether the resource is a gate for which the plan has blanks in place of its arguments.
func (r *Resource) IsBlankGate() bool {
	return r.IsGate() && r.Mode == addrs.Managed && r.after.Member(gate.BlankMarker).Text() == gate.NotKept
}

// withBlanksUnknown keeps a rule from judging a gate's blanks as if they were its arguments.
func (r *Resource) withBlanksUnknown() *Resource {
	// A gate that fails keeps all but its message.
	isBlank := r.IsBlankGate()
	if !isBlank && (!r.IsGate() || r.Mode != addrs.Managed || r.after.Member("error_message").Text() != gate.NotKept) {
		return r
	}
	mask := []byte("{")
	for name, value := range r.after.Members() {
		isKept := string(name) == "passed" || string(name) == "failed" || string(name) == "triggers" ||
			string(name) == "when" && value.Text() != gate.NotKept
		if !isKept && !value.IsNull() && (isBlank || string(name) == "error_message") {
			mask = fmt.Appendf(mask, "%q:true,", name)
		}
	}
	for _, name := range []string{"passed", "failed", "triggers"} {
		if unknown := r.afterUnknown.Member(name); unknown != nil {
			mask = fmt.Appendf(mask, "%q:%s,", name, unknown)
		}
	}
	mask[len(mask)-1] = '}'
	r.afterUnknown = mask
	return r
}
