package links

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// origins are the instances from which one argument of one instance takes its value.
type origins struct {
	user     *plan.Resource
	argument string
	certain  []*plan.Resource
	// linked holds the addresses of certain, once there are many.
	linked   map[string]bool
	possible []possibleLink
	// texts holds the known strings in the argument.
	texts []string
}

// possibleLink is a link that is not decided.
type possibleLink struct {
	// address is that of an instance or a block, or [source.Anywhere].
	address string
	// reason continues a sentence whose subject is the argument.
	reason string
}

const (
	notFollowed = "is computed in a way that cannot be followed until apply"
	notPlanned  = "does not get the value that its configuration gives, as with ignore_changes or -target"
	notDeclared = "has no source that could be read"
	onlyNamed   = "only repeats the name of a resource whose id is not known yet; refer to that resource instead"
	needsSource = "cannot be followed in the plan's JSON; pass the saved plan, which holds the source"
)

// few is how many instances are searched one by one.
const few = 8

// isGone reports whether an object leaves the state.
func isGone(r *plan.Resource) bool {
	return !r.Exists() && r.Mode != addrs.Action
}

func (f *Finder) originsOf(r *plan.Resource, argument string) *origins {
	found := &origins{user: r, argument: argument}
	if isGone(r) {
		// The source no longer says anything of it, and all that it held is known.
		value := argumentOn(plan.Before, r, argument)
		for _, text := range slices.Concat(value.texts, value.keys) {
			for _, other := range f.priorNames().byID[text] {
				found.link(other)
			}
		}
		return found
	}
	value := plannedArgument(r, argument)
	if f.tree != nil {
		f.followSource(found, value)
	} else {
		f.followJSON(found, value)
	}
	f.matchValues(found, value)
	found.texts = value.texts
	found.possible = slices.DeleteFunc(found.possible, func(open possibleLink) bool { return found.has(open.address) })
	return found
}

// matchValues links to the instances that the known strings of an argument name.
func (f *Finder) matchValues(found *origins, value argumentValue) {
	suspected := slices.Clone(found.possible)
	isSuspected := func(other *plan.Resource) bool {
		block := addrs.WithoutKeys(other.Address)
		return found.has(other.Address) || slices.ContainsFunc(suspected, func(open possibleLink) bool { return open.address == other.Address || open.address == block })
	}
	explained := value.unknowns == 0 && len(value.texts) > 0 && !value.hasObject
	for _, text := range slices.Concat(value.texts, value.keys) {
		certain, possible := f.plannedNames().byID[text], f.plannedNames().byName[text]
		switch {
		case len(certain) > 0:
		case len(possible) == 1 && isSuspected(possible[0]):
			// The argument refers to that instance's block, and holds that instance's name.
			certain = possible
		case len(found.certain) == 0 || len(value.texts) > 1:
			explained = false
			found.mayLinkByName(possible)
		default:
			explained = false
		}
		for _, other := range certain {
			found.link(other)
		}
		explained = explained && slices.ContainsFunc(certain, func(other *plan.Resource) bool { return other != found.user })
	}
	// However a list of known ids was computed, it names those instances and no others.
	if explained {
		found.possible = nil
	}
}

func (o *origins) mayLinkByName(named []*plan.Resource) {
	if len(named) > few {
		// Many resources may share a name, as instances in many regions do.
		if named[0].Type != o.user.Type || named[len(named)-1].Type != o.user.Type {
			o.mayLink(config.Anywhere, onlyNamed)
		}
		return
	}
	for _, other := range named {
		if other.Type != o.user.Type {
			o.mayLink(other.Address, onlyNamed)
		}
	}
}

func (f *Finder) followSource(found *origins, value argumentValue) {
	followed, isDeclared := f.evaluate().Origins(found.user.Address, found.argument)
	if !isDeclared && value.unknowns > 0 {
		found.mayLink(config.Anywhere, notDeclared)
	}
	for _, address := range followed.Possible {
		found.mayLink(address, notFollowed)
	}
	// The plan has the last word, where it knows the value.
	var search *textSearch
	waits := value.unknowns > 0 && (!followed.MayBeIgnored || found.user.Does.Any(plan.Create|plan.Read))
	for _, origin := range followed.Certain {
		other := origin.Instance.(planned).resource
		confirmed := value.isPresent && (origin.Value == cty.NilVal || origin.Value.IsKnown())
		if text, isText := knownText(origin.Value); isText && !waits {
			if search == nil {
				search = value.search()
			}
			confirmed = search.has(text)
		}
		if confirmed || waits || isWriteOnly(found.argument) {
			found.link(other)
		} else {
			found.mayLink(other.Address, notPlanned)
		}
	}
}

func (o *origins) has(address string) bool {
	if o.linked == nil && len(o.certain) > few {
		o.linked = map[string]bool{}
		for _, other := range o.certain {
			o.linked[other.Address] = true
		}
	}
	if o.linked != nil {
		return o.linked[address]
	}
	return slices.ContainsFunc(o.certain, func(other *plan.Resource) bool { return other.Address == address })
}

func (o *origins) link(other *plan.Resource) {
	if other.Address == o.user.Address || o.has(other.Address) {
		return
	}
	o.certain = append(o.certain, other)
	if o.linked != nil {
		o.linked[other.Address] = true
	}
}

func (o *origins) mayLink(address, reason string) {
	if address != o.user.Address {
		o.possible = append(o.possible, possibleLink{address: address, reason: reason})
	}
}

func (o *origins) undecided() string {
	if len(o.possible) == 0 {
		return ""
	}
	return o.describe(o.possible[0])
}

func (o *origins) describe(open possibleLink) string {
	return o.user.Address + "." + o.argument + " " + open.reason
}
