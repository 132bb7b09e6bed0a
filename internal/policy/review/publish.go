package review

import (
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
)

// publish hides the secrets in a finding. The failure of a user's rule needs none of that: its values were evaluated
// without secrets and searched one by one, and the rest is the rule's own text.
func (in *input) publish(finding *result.Finding) {
	if finding.Status != result.Fail || slices.Contains(policy.BuiltInRules(), finding.Rule) {
		in.plan.Secrets().PublishWords(finding)
	}
}

// secrets returns those that a value of the subject may be a copy of.
func (e evaluation) secrets() *secrets.Set {
	return e.in.plan.Secrets().For(e.subject.object.resource.Address)
}

// mask hides the secrets in a text that an expression has computed.
func (e evaluation) mask(text string) string {
	e.secrets().Publish(&text)
	return text
}
