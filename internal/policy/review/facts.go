package review

import (
	"cmp"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/builtin"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Facts are what the caller knows of a plan beside its content. Each may be left out.
type Facts struct {
	// Root and Plan are copied to each finding.
	Root, Plan string
	// Workspace, Destroy and Targeted default to what [plan.Plan.Options] says.
	Workspace         string
	Destroy, Targeted Fact

	// Source reads the configuration that was planned. It is called at most once, and only if a rule or a finding needs it.
	// After an error, whatever only the source can tell is unknown.
	Source func() (*config.Tree, error)
	// Sketch is the source of a plan that a test describes, whose resources may lack attributes.
	Sketch *eval.Sketch

	// Observed is set if the caller ran the plan itself, so that the next four are complete.
	Observed bool
	// OpenedEphemerals holds the address of each ephemeral resource that Terraform opened.
	OpenedEphemerals map[string]bool
	// LoweredGates holds the address of each gate whose error max_severity lowered,
	// and [policy.ThatFunction] for any call of it.
	LoweredGates []string
	// WarnedGates holds the address of each gate that failed at severity warning, and Warnings the other warnings.
	WarnedGates []string
	Warnings    []builtin.Warning
	// MaxSeverity is the value of TF_ASSERT_MAX_SEVERITY here, which matters if the plan was not observed.
	MaxSeverity string

	// Now decides which waivers have expired. Zero means the present.
	Now time.Time
}

// Fact is yes, no or, as the zero value, not stated.
type Fact int

const (
	notStated Fact = iota
	statedTrue
	statedFalse
)

// FactOf states a fact.
func FactOf(holds bool) Fact {
	if holds {
		return statedTrue
	}
	return statedFalse
}

// withDefaults adds what the plan itself says.
func (f Facts) withDefaults(p *plan.Plan) Facts {
	if p.Options != nil {
		f.Workspace = cmp.Or(f.Workspace, p.Options.Workspace)
		f.Destroy = cmp.Or(f.Destroy, FactOf(p.Options.Destroy))
		f.Targeted = cmp.Or(f.Targeted, FactOf(p.Options.Targeted))
	}
	if f.Now.IsZero() {
		f.Now = time.Now()
	}
	return f
}

func (f Fact) value() cty.Value {
	if f == notStated {
		return cty.UnknownVal(cty.Bool)
	}
	return cty.BoolVal(f == statedTrue)
}
