package links

import (
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// users turns round the links of one argument of all instances of a type.
type users struct {
	// certain is keyed by the address of the instance that is used, and possible as a [possibleLink] is.
	certain  map[string][]*plan.Resource
	possible map[string][]possibleUser
	// byText holds the users of each known string, which may be the id of an object that the plan deletes.
	byText map[string][]*plan.Resource
}

type possibleUser struct {
	*origins
	open possibleLink
}

func (f *Finder) findUsers(resourceType, argument string) *users {
	found := &users{certain: map[string][]*plan.Resource{}, possible: map[string][]possibleUser{}, byText: map[string][]*plan.Resource{}}
	for _, user := range f.instances().all {
		if user.Type != resourceType {
			continue
		}
		used := f.originsOf(user, argument)
		for _, other := range used.certain {
			found.certain[other.Address] = append(found.certain[other.Address], user)
		}
		for _, text := range used.texts {
			found.byText[text] = appendOnce(found.byText[text], user)
		}
		for _, open := range used.possible {
			found.possible[open.address] = append(found.possible[open.address], possibleUser{used, open})
		}
	}
	return found
}

func (u *users) of(r *plan.Resource) (certain []*plan.Resource, undecided string) {
	if isGone(r) {
		return u.ofGone(r), ""
	}
	certain = u.certain[r.Address]
	if len(u.possible) == 0 {
		return certain, ""
	}
	for _, address := range []string{r.Address, addrs.WithoutKeys(r.Address), config.Anywhere} {
		for _, user := range u.possible[address] {
			if user.user != r && !user.has(r.Address) {
				return certain, user.describe(user.open)
			}
		}
	}
	return certain, ""
}

// ofGone returns those that still hold the id or ARN of an object that leaves the state.
func (u *users) ofGone(r *plan.Resource) []*plan.Resource {
	found := origins{user: r}
	for _, name := range []string{"id", "arn"} {
		value, _ := attributeOn(plan.Before, r, name)
		if text, ok := knownText(value); ok {
			for _, user := range u.byText[text] {
				found.link(user)
			}
		}
	}
	return found.certain
}
