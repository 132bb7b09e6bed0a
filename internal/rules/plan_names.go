package rules

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// planNames holds the names in a plan.
type planNames struct {
	objects []object
	kinds   map[objectKind]bool
	// matched holds the modes in which each address pattern of the rules matches something.
	matched map[hclfile.Pattern]map[string]bool
	// unselected is that of the last rule of which a pattern missed.
	unselected *unselectedNames
}

func newPlanNames(objects []object, rules []*Rule) *planNames {
	names := &planNames{objects: objects, kinds: map[objectKind]bool{}, matched: map[hclfile.Pattern]map[string]bool{}}
	var patterns hclfile.Patterns
	var index addressIndex
	for _, rule := range rules {
		for _, pattern := range rule.Addresses {
			if names.matched[pattern] == nil {
				names.matched[pattern] = map[string]bool{}
				index.add(len(patterns), hclfile.Patterns{pattern})
				patterns = append(patterns, pattern)
			}
		}
	}
	for _, o := range objects {
		names.kinds[kindOf(o.Resource)] = true
		found := index.find(o.Address)
		if o.PreviousAddress != "" {
			found = append(found, index.find(o.PreviousAddress)...)
		}
		for _, i := range found {
			names.matched[patterns[i]][o.Mode] = true
		}
	}
	return names
}

// mayMeanData reports whether the author may have forgotten that a rule passes over data sources by default.
func (r *Rule) mayMeanData() bool {
	return !r.statesMode && r.Actions == 0
}

func asDataSource(name string) string {
	return "the data source " + name + `, which needs mode = "data" (if resources are meant, set mode = "managed")`
}

// isResourceMode is true of the modes that every review lists, so that a near miss does not depend on other rules.
func isResourceMode(mode string) bool {
	return mode == addrs.Managed || mode == addrs.Data
}

func (n *planNames) findType(rule *Rule, pattern hclfile.Pattern) (matched bool, near string) {
	var types []string
	for kind := range n.kinds {
		switch inMode := slices.Contains(rule.Modes, kind.mode); {
		case inMode && pattern.Match(kind.objectType):
			return true, ""
		case inMode && !rule.Types.Select(kind.objectType):
			types = append(types, kind.objectType)
		case kind.mode == addrs.Data && string(pattern) == kind.objectType && rule.mayMeanData():
			near = asDataSource(kind.objectType)
		}
	}
	if near != "" {
		return false, near
	}
	slices.Sort(types)
	return false, nearestMatch(pattern, types, '_')
}

func (n *planNames) findProvider(rule *Rule, provider plan.Provider) (matched bool, near string) {
	for kind := range n.kinds {
		if !isResourceMode(kind.mode) && !slices.Contains(rule.Modes, kind.mode) {
			continue
		}
		if provider.Is(kind.provider) {
			return true, ""
		}
		if !slices.ContainsFunc(rule.Providers, kind.provider.Is) &&
			suggest.Mistyped(provider.Name(), slices.Values([]string{kind.provider.Name()})) != "" {
			near = max(near, string(kind.provider))
		}
	}
	return false, near
}

func (n *planNames) findAddress(rule *Rule, pattern hclfile.Pattern) (matched bool, near string) {
	if slices.ContainsFunc(rule.Modes, func(mode string) bool { return n.matched[pattern][mode] }) {
		return true, ""
	}
	if n.matched[pattern][addrs.Data] && rule.mayMeanData() {
		for _, o := range n.objects {
			if o.Mode == addrs.Data && slices.ContainsFunc(formsOf(o.Address).own, pattern.Match) {
				return false, asDataSource(o.Address)
			}
		}
	}
	// The same block with another key, or in a module, is as close as one with a slip in its name.
	unselected, block := n.unselectedBy(rule), hclfile.Pattern(addrs.WithoutKeys(string(pattern)))
	name := string(block)
	if !block.Literal() {
		if i := slices.IndexFunc(unselected.names, block.Match); i >= 0 && block != pattern {
			name = unselected.names[i]
		}
	}
	if unselected.instances[name] == nil {
		name = nearestMatch(block, unselected.names, '.')
	}
	if instances := unselected.instances[name]; instances != nil {
		return false, cmp.Or(suggest.Closest(string(pattern), slices.Values(instances)), instances[0])
	}
	return false, ""
}

// unselectedNames are those of the blocks and modules that a rule's modes could select, but its addresses do not.
// They have no keys, and a block is there both with its modules and without.
type unselectedNames struct {
	rule      *Rule
	names     []string
	instances map[string][]string
}

func (n *planNames) unselectedBy(rule *Rule) *unselectedNames {
	if n.unselected != nil && n.unselected.rule == rule {
		return n.unselected
	}
	var selector addressIndex
	selector.add(0, rule.Addresses)
	instances := map[string][]string{}
	for _, o := range n.objects {
		if !slices.Contains(rule.Modes, o.Mode) || selector.find(o.Address) != nil {
			continue
		}
		block, local := addrs.WithoutKeys(o.Address), addrs.WithoutKeys(strings.TrimPrefix(o.Address, o.Module+"."))
		for _, name := range slices.Compact(append(formsOf(block).modules, block, local)) {
			instances[name] = append(instances[name], o.Address)
		}
	}
	n.unselected = &unselectedNames{rule: rule, names: sortedKeys(instances), instances: instances}
	return n.unselected
}

// nearestMatch returns a name that the pattern would match but for a slip in one of its fixed parts, or "".
// The separator is the character between the words of a name.
func nearestMatch(pattern hclfile.Pattern, names []string, separator byte) string {
	if pattern.Literal() {
		return suggest.Mistyped(string(pattern), slices.Values(names))
	}
	const shortest = 4 // A shorter part is close to too much.
	parts := strings.Split(string(pattern), "*")
	for i, part := range parts {
		if len(part) < shortest {
			continue
		}
		before, after := strings.Join(append(parts[:i:i], ""), "*"), strings.Join(append([]string{""}, parts[i+1:]...), "*")
		candidates := map[string]string{}
		for _, name := range names {
			for words := range wordsLike(part, name, separator) {
				if words != part && candidates[words] == "" && hclfile.Pattern(before+words+after).Match(name) {
					candidates[words] = name
				}
			}
		}
		if near := candidates[suggest.Mistyped(part, maps.Keys(candidates))]; near != "" {
			return near
		}
	}
	return ""
}

// wordsLike yields the pieces of a name that start where a word does, and are about as long as part.
func wordsLike(part, name string, separator byte) iter.Seq[string] {
	const slack = 2
	atEdge := func(i int) bool { return i == 0 || i == len(name) || name[i-1] == separator || name[i] == separator }
	return func(yield func(string) bool) {
		for start := range len(name) {
			for end := start + len(part) - slack; atEdge(start) && end <= min(start+len(part)+slack, len(name)); end++ {
				if (atEdge(end) || end == start+len(part)) && !yield(name[start:end]) {
					return
				}
			}
		}
	}
}
