package ruletest

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// links are those of a sketch: its references, and its known values that equal another instance's id or arn.
type links struct {
	instances []*instance
	resources map[*instance]*plan.Resource
	byAddress map[string]*instance
}

func newLinks(p *plan.Plan, instances []*instance) *links {
	l := &links{instances: instances, resources: map[*instance]*plan.Resource{}, byAddress: map[string]*instance{}}
	for _, i := range instances {
		l.byAddress[i.address] = i
	}
	for _, r := range slices.Concat(p.Resources, p.ActionInvocations) {
		l.resources[l.byAddress[r.Address]] = r
	}
	return l
}

// Uses implements [rules.Links].
func (l *links) Uses(r *plan.Resource, argument string) (used []*plan.Resource, undecided string) {
	user := l.byAddress[r.Address]
	if user == nil {
		return nil, ""
	}
	marks, texts := cty.ValueMarks{}, map[string]bool{}
	for _, value := range valuesAt(user.after, argument) {
		plain, own := value.UnmarkDeep()
		marks = cty.NewValueMarks(marks, own)
		for _, part := range cty.DeepValues(plain) {
			if isText(part) {
				texts[part.AsString()] = true
			}
		}
	}
	for _, i := range l.instances {
		hasID := slices.ContainsFunc(slices.Concat(valuesAt(i.after, "id"), valuesAt(i.after, "arn")), func(id cty.Value) bool {
			id, _ = id.Unmark()
			return isText(id) && texts[id.AsString()]
		})
		if i != user && l.resources[i].Exists() && (marks.Has(i) || hasID) {
			used = append(used, l.resources[i])
		}
	}
	if marks.Has(fromUnknown) {
		undecided = "the test leaves " + argument + " of " + r.Address + " unknown"
	}
	return used, undecided
}

func isText(value cty.Value) bool {
	return value.IsKnown() && !value.IsNull() && value.Type() == cty.String && value.AsString() != ""
}

// UsedBy implements [rules.Links].
func (l *links) UsedBy(r *plan.Resource, userType, argument string) (users []*plan.Resource, undecided string) {
	for _, i := range l.instances {
		if user := l.resources[i]; user.Type == userType && user.Exists() {
			used, why := l.Uses(user, argument)
			if slices.Contains(used, r) {
				users = append(users, user)
			} else if why != "" {
				undecided = why
			}
		}
	}
	return users, undecided
}

// Configured implements [rules.Links].
func (l *links) Configured(r *plan.Resource, argument string) (set bool, undecided string) {
	i := l.byAddress[r.Address]
	if i == nil {
		return false, "the test has no " + r.Address
	}
	isSetIn := func(side cty.Value) bool {
		return slices.Contains(i.writeOnly, argument) || slices.ContainsFunc(valuesAt(side, argument), func(value cty.Value) bool {
			// A plan shows nested blocks that are left out as an empty list.
			plain, _ := value.Unmark()
			return !value.IsNull() && !value.HasMark(fromProvider) && !plain.RawEquals(cty.EmptyTupleVal)
		})
	}
	if r.Mode == addrs.Managed && !r.Exists() && isSetIn(i.before) {
		return false, r.Address + " goes away, and a plan does not hold the configuration that made it"
	}
	return isSetIn(i.after), ""
}

// valuesAt follows a dotted path through nested blocks. An unknown block stands for all that is in it.
func valuesAt(marked cty.Value, path string) (found []cty.Value) {
	value, marks := marked.Unmark()
	name, rest, _ := strings.Cut(path, ".")
	switch {
	case path == "" || !value.IsKnown():
		return []cty.Value{marked}
	case value.IsNull() || !value.CanIterateElements():
	case !isObject(value):
		for _, block := range value.AsValueSlice() {
			found = append(found, valuesAt(block.WithMarks(marks), path)...)
		}
	default:
		if attribute, has := value.AsValueMap()[name]; has {
			return valuesAt(attribute.WithMarks(marks), rest)
		}
	}
	return found
}
