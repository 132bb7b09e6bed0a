package rules

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Links tells which instances take values from which. A result that is not complete comes with a clause that says why.
type Links interface {
	Uses(r *plan.Resource, argument string) (used []*plan.Resource, undecided string)
	// UsedBy returns data sources of that type too.
	UsedBy(r *plan.Resource, userType, argument string) (users []*plan.Resource, undecided string)
	Configured(r *plan.Resource, argument string) (set bool, undecided string)
	// Document decodes an argument that holds JSON.
	Document(r *plan.Resource, argument string) (cty.Value, error)
}

func (r *review) links() Links {
	if r.facts.Links != nil {
		return r.facts.Links
	}
	return r.finder()
}
