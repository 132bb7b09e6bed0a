// Package wording puts together the sentences of findings, for the user's rules and the built-in ones alike.
package wording

import (
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// Sentences joins the texts that are not empty, with a full stop where one is missing between two.
func Sentences(texts ...string) (joined string) {
	for _, text := range texts {
		switch {
		case text == "":
		case joined == "":
			joined = text
		case strings.ContainsAny(joined[len(joined)-1:], ".?!"):
			joined += " " + text
		default:
			joined += ". " + text
		}
	}
	return joined
}

// MaxListed is how many names a list shows.
const MaxListed = 5

// List joins the first few names, as in "a, b and c".
func List[T ~string](names []T, conjunction string) string {
	return logtext.List(names, conjunction, MaxListed)
}

// Mask hides the plan's secrets in a text.
func Mask(p *plan.Plan, text string) string {
	p.Secrets().Publish(&text)
	return text
}

// Quote masks and shortens a text that may hold an attribute's value. It masks first, or the start of a secret could
// stay.
func Quote(p *plan.Plan, text string) string {
	return Shorten(Mask(p, text))
}

// Shorten limits a text of which a report can have thousands.
func Shorten(text string) string {
	const maxBytes = 2000
	return logtext.Shorten(text, maxBytes)
}

// Action says what happens to a resource that the given actions have matched.
func Action(r *plan.Resource, actions plan.Actions) string {
	name, action := r.Address, "exist after apply"
	if r.Deposed != "" {
		name += " (deposed object " + r.Deposed + ")"
	}
	switch matched := actions & r.Does; {
	case r.Mode == addrs.Action:
		action = "be invoked"
	case r.Mode == addrs.Data:
		action = "be read"
	case matched.Any(plan.Delete|plan.Replace) && r.Does.Any(plan.Replace) && r.Does.Any(plan.Delete):
		action = "be replaced, which deletes it"
	case matched.Any(plan.Forget|plan.Replace) && r.Does.Any(plan.Replace):
		action = "be replaced, and its old object forgotten"
	case matched.Any(plan.Delete):
		action = "be deleted"
	case matched.Any(plan.Forget):
		action = "be forgotten: removed from state, but not deleted"
	case matched.Any(plan.Create) && r.Does.Any(plan.Replace):
		action = "be replaced, which creates it anew"
	case matched.Any(plan.Create):
		action = "be created"
	case matched.Any(plan.Update):
		action = "be updated"
	case matched.Any(plan.Import):
		action = "be imported"
	case matched.Any(plan.Move):
		return name + " would be moved from " + r.PreviousAddress
	}
	if r.PreviousAddress != "" {
		name += " (moved from " + r.PreviousAddress + ")"
	}
	return name + " would " + action
}
