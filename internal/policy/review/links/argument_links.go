package links

import (
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// argumentLinks are the instances from which one argument of one instance takes its value.
type argumentLinks struct {
	user     *plan.Resource
	argument string
	// value is what the plan says of the argument.
	value argumentValue

	certain []*plan.Resource
	// linked holds the addresses of certain, once there are many.
	linked   map[string]bool
	possible []possibleLink
}

// possibleLink is a link that is not decided.
type possibleLink struct {
	// address is that of an instance or a block, or [eval.Anywhere].
	address string
	reason  string
}

// The reasons why a question is not decided. Each continues a sentence whose subject is the argument.
const (
	notFollowed   = "is computed in a way that cannot be followed until apply"
	notPlanned    = "does not get the value that its configuration gives, as with ignore_changes or -target"
	notDeclared   = "has no source that could be read"
	onlyNamed     = "only repeats the name of a resource whose id is not known yet; refer to that resource instead"
	madeElsewhere = "is a name that is made or looked up during apply; refer to the resource itself instead"
	needsSource   = "cannot be followed in the plan's JSON; pass the saved plan, which holds the source"
	mayBeNull     = "may or may not be null, by a value that the plan does not hold"
	noLongerThere = "belongs to an object that goes away, and the plan does not hold the configuration that made it"
)

// few is how many instances are searched one by one.
const few = 8

func (l *argumentLinks) followSource(source *eval.Evaluation) {
	if source.Block(l.user.Address) == nil {
		if l.value.unknowns > 0 {
			l.mayLink(eval.Anywhere, notDeclared)
		}
		return
	}
	origins := source.Origins(l.user.Address, l.argument)
	for _, address := range origins.Possible {
		l.mayLink(address, notFollowed)
	}
	isApplied := !l.user.Unplanned && !mayKeepItsValue(source, l.user, l.argument)
	var search *textSearch
	for _, origin := range origins.Certain {
		// A provider may rewrite a known value, as it does a policy's JSON. It cannot know one that waits for apply.
		isPlanned := isApplied && (l.value.unknowns > 0 || l.value.isPresent && origin.Value.IsKnown())
		if text, isText := knownText(origin.Value); isText && !isPlanned {
			if search == nil {
				search = l.value.search()
			}
			isPlanned = search.has(text)
		}
		switch other := origin.Instance.(planned).resource; {
		case isPlanned || isWriteOnly(l.argument):
			l.link(other)
		case isApplied:
			l.mayLink(other.Address, notFollowed)
		default:
			l.mayLink(other.Address, notPlanned)
		}
	}
}

func (l *argumentLinks) matchPriorIDs(prior *names) {
	for _, text := range slices.Concat(l.value.texts, l.value.keys) {
		for _, other := range prior.byID[text] {
			l.link(other)
		}
	}
}

// matchValues links to the instances that the known strings of the argument name.
func (l *argumentLinks) matchValues(planned *names) {
	suspected := slices.Clone(l.possible)
	isSuspected := func(other *plan.Resource) bool {
		block := addrs.WithoutKeys(other.Address)
		return l.has(other.Address) ||
			slices.ContainsFunc(suspected,
				func(open possibleLink) bool { return open.address == other.Address || open.address == block })
	}
	isOnlyIDs := l.value.unknowns == 0 && len(l.value.texts) > 0 && !l.value.hasObject
	for _, text := range slices.Concat(l.value.texts, l.value.keys) {
		certain, possible := planned.byID[text], planned.byName[text]
		switch {
		case len(certain) > 0:
		case len(possible) == 1 && isSuspected(possible[0]):
			// The argument refers to that instance's block, and holds that instance's name.
			certain = possible
		case len(l.certain) == 0 || len(l.value.texts) > 1:
			l.mayLinkByName(possible)
		}
		for _, other := range certain {
			l.link(other)
		}
		isOnlyIDs = isOnlyIDs && slices.ContainsFunc(certain, func(other *plan.Resource) bool { return other != l.user })
	}
	// However a list of known ids was computed, it names those instances and no others.
	l.possible = slices.DeleteFunc(l.possible, func(open possibleLink) bool { return isOnlyIDs || l.has(open.address) })
}

func (l *argumentLinks) mayLinkByName(named []*plan.Resource) {
	if len(named) > few {
		// Many resources may share a name, as instances in many regions do.
		if named[0].Type != l.user.Type || named[len(named)-1].Type != l.user.Type {
			l.mayLink(eval.Anywhere, onlyNamed)
		}
		return
	}
	for _, other := range named {
		if other.Type != l.user.Type {
			l.mayLink(other.Address, onlyNamed)
		}
	}
}

// mayNameAnything reports whether a part that waits for apply comes only from data sources and other providers, as a
// name with a random suffix does. It can then turn out to name any resource of the user's provider.
func (l *argumentLinks) mayNameAnything() bool {
	if l.value.unknowns == 0 {
		return false
	}
	own, foreign := 0, 0
	count := func(address string) {
		if providerOf(addrs.Parse(address).Block) == providerOf(l.user.Type) {
			own++
		} else {
			foreign++
		}
	}
	for _, other := range l.certain {
		count(other.Address)
	}
	for _, open := range l.possible {
		count(open.address)
	}
	return foreign > 0 && own < l.value.unknowns
}

// providerOf returns what the types of one provider start with. For a data source's address that includes "data.".
func providerOf(typeOrAddress string) string {
	prefix, _, _ := strings.Cut(typeOrAddress, "_")
	return prefix
}

func (l *argumentLinks) has(address string) bool {
	if l.linked == nil && len(l.certain) > few {
		l.linked = map[string]bool{}
		for _, other := range l.certain {
			l.linked[other.Address] = true
		}
	}
	if l.linked != nil {
		return l.linked[address]
	}
	return slices.ContainsFunc(l.certain, func(other *plan.Resource) bool { return other.Address == address })
}

func (l *argumentLinks) link(other *plan.Resource) {
	if other.Address == l.user.Address || l.has(other.Address) {
		return
	}
	l.certain = append(l.certain, other)
	if l.linked != nil {
		l.linked[other.Address] = true
	}
}

func (l *argumentLinks) mayLink(address, reason string) {
	if address != l.user.Address {
		l.possible = append(l.possible, possibleLink{address: address, reason: reason})
	}
}

func (l *argumentLinks) undecided() string {
	if len(l.possible) == 0 {
		return ""
	}
	return l.describe(l.possible[0])
}

func (l *argumentLinks) describe(open possibleLink) string {
	return l.user.Address + "." + l.argument + " " + open.reason
}
