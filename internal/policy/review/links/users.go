package links

import (
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// users turns round the links of one argument of all instances of a type.
type users struct {
	// certain is keyed by the address of the instance that is used, and possible as a [possibleLink] is.
	certain  map[string][]*plan.Resource
	possible map[string][]possibleUser
	// byText holds the users of each known string, which may be the id of an object that the plan deletes.
	byText map[string][]*plan.Resource
	// namingAnything holds the users for which [argumentLinks.mayNameAnything] is true.
	namingAnything []*argumentLinks
}

type possibleUser struct {
	links *argumentLinks
	open  possibleLink
}

func newUsers() *users {
	return &users{
		certain:  map[string][]*plan.Resource{},
		possible: map[string][]possibleUser{},
		byText:   map[string][]*plan.Resource{},
	}
}

func (u *users) add(links *argumentLinks) {
	for _, other := range links.certain {
		u.certain[other.Address] = append(u.certain[other.Address], links.user)
	}
	for _, text := range links.value.texts {
		u.byText[text] = appendOnce(u.byText[text], links.user)
	}
	if links.mayNameAnything() {
		u.namingAnything = append(u.namingAnything, links)
	}
	for _, open := range links.possible {
		u.possible[open.address] = append(u.possible[open.address], possibleUser{links, open})
	}
}

func (u *users) of(r *plan.Resource) (certain []*plan.Resource, undecided string) {
	if isGone(r) {
		return u.ofGone(r), ""
	}
	certain = u.certain[r.Address]
	if len(u.possible) == 0 && len(u.namingAnything) == 0 {
		return certain, ""
	}
	for _, address := range []string{r.Address, addrs.WithoutKeys(r.Address), eval.Anywhere} {
		for _, user := range u.possible[address] {
			if user.links.user != r && !user.links.has(r.Address) {
				return certain, user.links.describe(user.open)
			}
		}
	}
	for _, links := range u.namingAnything {
		if r.Mode != addrs.Managed || providerOf(r.Type) != providerOf(links.user.Type) {
			break
		}
		if links.user != r && !links.has(r.Address) {
			return certain, links.describe(possibleLink{reason: madeElsewhere})
		}
	}
	return certain, ""
}

// ofGone returns those that still hold the id or ARN of an object that leaves the state.
func (u *users) ofGone(r *plan.Resource) []*plan.Resource {
	found := argumentLinks{user: r}
	for _, name := range []string{"id", "arn"} {
		value, _ := attribute(r, name)
		if text, ok := knownText(value); ok {
			for _, user := range u.byText[text] {
				found.link(user)
			}
		}
	}
	return found.certain
}
