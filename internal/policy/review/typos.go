package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/wording"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// A rule with a typo in a name matches nothing, and so passes for ever. Only a plan tells which names there are.
//
// All checks here work alike. A name that the plan has is matched. One that it lacks, but that is close to a name in
// the plan which the rule does not also use, gives a near_miss. That is dropped if any other plan of the run has the name.

// The kinds of name that are checked.
const (
	typeName        = "type"
	providerName    = "provider"
	addressName     = "address"
	relatedTypeName = "related type"
	attributeName   = "attribute"
)

// checkedName is a name or a pattern in a rule.
type checkedName struct {
	rule       *policy.Rule
	kind, text string
}

// key is the same in every root and shard.
func (n checkedName) key() string {
	return fmt.Sprintf("%s %s %s %s", hclfile.Place(n.rule.Source), n.rule.Name, n.kind, n.text)
}

// nearMiss returns the selector of a name that matches nothing. A waiver finds it by the text that is shown.
func (n checkedName) nearMiss(shown, message string) result.Selector {
	finding := n.rule.Finding(result.Fail, shown, message)
	finding.Rule, finding.Severity, finding.Description = policy.NearMiss, gate.Warning, ""
	finding.Labels, finding.URL = nil, ""
	return result.Selector{Key: n.key(), Finding: &finding}
}

// selector takes what may be meant, as in "the plan has aws_vpc", or "" if nothing is close.
func (n checkedName) selector(shown string, matched bool, near string) result.Selector {
	if matched || near == "" {
		return result.Selector{Key: n.key(), Matched: matched}
	}
	return n.nearMiss(shown, fmt.Sprintf("The %s %s matches nothing, but %s. Is it a typo in the rule %s?",
		n.kind, shown, near, n.rule.Name))
}

// movedAway warns of each resource that a plan moves from an address of the rule to one that the rule does not select.
// In later plans, nothing shows that the rule was meant for it.
func movedAway(rule *policy.Rule, p *plan.Plan) (findings []result.Finding) {
	if rule.Addresses == nil {
		return nil
	}
	for _, r := range p.Resources {
		if r.PreviousAddress == "" || !r.Exists() || !rule.Selects(r) {
			continue
		}
		i := slices.IndexFunc(rule.Addresses, func(pattern addrs.Pattern) bool { return pattern.Match(r.PreviousAddress) })
		if i >= 0 && !slices.ContainsFunc(rule.Addresses, func(pattern addrs.Pattern) bool { return pattern.Match(r.Address) }) {
			message := fmt.Sprintf("%s moves to %s, where the rule %s no longer covers it. Add the new address to the rule.",
				r.PreviousAddress, r.Address, rule.Name)
			findings = append(findings, *checkedName{rule: rule}.nearMiss(string(rule.Addresses[i]), message).Finding)
		}
	}
	return findings
}

// selectorsOf returns the types, providers and addresses that a rule names.
func selectorsOf(rule *policy.Rule) (names []checkedName) {
	if rule.Severity == gate.None || !rule.MayHaveTypos() {
		return nil
	}
	for _, pattern := range rule.Types {
		names = append(names, checkedName{rule, typeName, string(pattern)})
	}
	for _, provider := range rule.Providers {
		names = append(names, checkedName{rule, providerName, string(provider)})
	}
	for _, pattern := range rule.Addresses {
		names = append(names, checkedName{rule, addressName, string(pattern)})
	}
	for _, call := range rule.Calls() {
		if name := (checkedName{rule, relatedTypeName, call.Type}); call.Type != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// typoFinder holds the names in one plan.
type typoFinder struct {
	in *input
	// kinds holds the objects of each kind, in the order of the plan.
	kinds [][]*plan.Resource
	// matchedModes holds the modes in which each address pattern of the rules matches something, with an example.
	matchedModes map[addrs.Pattern]map[string]string
	// blocks holds the objects by each name without keys that could stand for them: that of their block, with and
	// without its modules, and those of the modules.
	blocks once.Value[map[string][]*plan.Resource]
}

func newTypoFinder(rules []*policy.Rule, objects []object, in *input) *typoFinder {
	t := &typoFinder{in: in, matchedModes: map[addrs.Pattern]map[string]string{}}
	var patterns []addrs.Pattern
	var index addrs.PatternIndex
	for _, rule := range rules {
		for _, pattern := range rule.Addresses {
			if t.matchedModes[pattern] == nil {
				t.matchedModes[pattern] = map[string]string{}
				index.Add(len(patterns), pattern)
				patterns = append(patterns, pattern)
			}
		}
	}
	positions := map[objectKind]int{}
	for _, o := range objects {
		position, isListed := positions[o.kind()]
		if !isListed {
			position, positions[o.kind()] = len(t.kinds), len(t.kinds)
			t.kinds = append(t.kinds, nil)
		}
		t.kinds[position] = append(t.kinds[position], o.resource)
		found := index.Find(o.resource.Address)
		if o.resource.PreviousAddress != "" {
			found = append(found, index.Find(o.resource.PreviousAddress)...)
		}
		for _, i := range found {
			t.matchedModes[patterns[i]][o.resource.Mode] = o.resource.Address
		}
	}
	return t
}

// checkSelectors says of each of the rule's types, providers and addresses whether it matches in this plan.
func (t *typoFinder) checkSelectors(rule *policy.Rule) (selectors []result.Selector) {
	for _, name := range selectorsOf(rule) {
		var matched bool
		var near string
		switch name.kind {
		case typeName:
			matched, near = t.findType(rule, hclfile.Pattern(name.text))
		case providerName:
			matched, near = t.findProvider(rule, addrs.Provider(name.text))
		case addressName:
			matched, near = t.findAddress(rule, addrs.Pattern(name.text))
		case relatedTypeName:
			matched, near = t.in.types()[name.text] != nil, nearRelatedType(rule, name.text, t.in)
		}
		if near != "" {
			near = "the plan has " + near
		}
		selectors = append(selectors, name.selector(name.text, matched, near))
	}
	return selectors
}

// asDataSource returns what may be meant if the author has forgotten that a rule skips data sources by default, or "".
func asDataSource(rule *policy.Rule, name string) string {
	if name == "" || rule.SetsMode || rule.Actions != 0 {
		return ""
	}
	return "the data source " + name + `, which needs mode = "data" (if resources are meant, set mode = "managed")`
}

func (t *typoFinder) findType(rule *policy.Rule, pattern hclfile.Pattern) (matched bool, near string) {
	var others []string
	for _, kind := range t.kinds {
		switch sample := kind[0]; {
		case rule.HasMode(sample.Mode) && pattern.Match(sample.Type):
			return true, ""
		case rule.HasMode(sample.Mode) && !rule.Types.Select(sample.Type):
			others = append(others, sample.Type)
		case sample.Mode == addrs.Data && sample.Type == string(pattern):
			near = asDataSource(rule, sample.Type)
		}
	}
	return false, cmp.Or(near, suggest.Mistyped(string(pattern), slices.Values(others)))
}

func (t *typoFinder) findProvider(rule *policy.Rule, provider addrs.Provider) (matched bool, near string) {
	others := map[string]string{}
	for _, kind := range t.kinds {
		switch sample := kind[0]; {
		case !isResourceMode(sample.Mode) && !rule.HasMode(sample.Mode):
		case provider.Is(sample.Provider):
			return true, ""
		case !slices.ContainsFunc(rule.Providers, sample.Provider.Is):
			others[sample.Provider.Name()] = string(sample.Provider)
		}
	}
	return false, others[suggest.Mistyped(provider.Name(), maps.Keys(others))]
}

func (t *typoFinder) findAddress(rule *policy.Rule, pattern addrs.Pattern) (matched bool, near string) {
	if slices.ContainsFunc(rule.Modes, func(mode string) bool { return t.matchedModes[pattern][mode] != "" }) {
		return true, ""
	}
	if near := asDataSource(rule, t.matchedModes[pattern][addrs.Data]); near != "" {
		return false, near
	}
	// Leaving out the keys makes the same block with another key as close as one with a typo in its name.
	block, others := addrs.WithoutKeys(string(pattern)), map[string][]string{}
	for name, resources := range t.blocks.Get(t.indexBlocks) {
		if suggest.Mistyped(block, slices.Values([]string{name})) == "" {
			continue
		}
		for _, resource := range resources {
			selects := func(other addrs.Pattern) bool { return other.Match(resource.Address) }
			if rule.HasMode(resource.Mode) && !slices.ContainsFunc(rule.Addresses, selects) {
				others[name] = append(others[name], resource.Address)
			}
		}
	}
	if addresses := others[suggest.Mistyped(block, maps.Keys(others))]; addresses != nil {
		return false, cmp.Or(suggest.Closest(string(pattern), slices.Values(addresses)), slices.Min(addresses))
	}
	return false, ""
}

func (t *typoFinder) indexBlocks() map[string][]*plan.Resource {
	blocks := map[string][]*plan.Resource{}
	for _, resource := range slices.Concat(t.kinds...) {
		address := resource.Address
		names := append(addrs.EnclosingModules(address), addrs.WithoutKeys(address), addrs.Parse(address).Block)
		for _, name := range slices.Compact(names) {
			blocks[name] = append(blocks[name], resource)
		}
	}
	return blocks
}

// checkAttributes looks at the attributes whose absence try, can or lookup would hide. A typo in one of the resource's
// own fails the rule if the plan has each of the rule's types, since no other plan can then have the attribute.
func (t *typoFinder) checkAttributes(rule *policy.Rule) (findings []result.Finding, selectors []result.Selector) {
	if t.in.source.isSketch() || !rule.MayHaveTypos() {
		return nil, nil
	}
	seen := map[string]bool{}
	for _, e := range rule.Conditions() {
		selectors = append(selectors, t.checkRelatedAttributes(rule, e)...)
		for _, reference := range e.Optional {
			for i := 1; i < len(reference); i++ {
				path := expr.Spell(reference[1 : i+1])
				if !isInSchema(rule, reference, i) || seen[path] {
					continue
				}
				seen[path] = true
				selector, finding := t.checkAttribute(rule, reference[:i], reference[i])
				if finding != nil {
					findings = append(findings, *finding)
				} else {
					selectors = append(selectors, selector)
				}
			}
		}
	}
	return findings, selectors
}

// isInSchema reports whether a step of a reference names an attribute of a resource or of a nested block, or a
// variable of the root. Any other may be the key of a map, which can well be missing.
func isInSchema(rule *policy.Rule, reference hcl.Traversal, i int) bool {
	switch {
	case hclfile.StepName(reference[i]) == "":
		return false
	case isRootVariables(rule, reference[:i]):
		return true
	}
	return isSide(reference.RootName()) && (i == 1 || hclfile.StepName(reference[i-1]) == "")
}

func isRootVariables(rule *policy.Rule, reference hcl.Traversal) bool {
	isPlan := reference.RootName() == expr.Plan || reference.RootName() == expr.Self && rule.HasMode(policy.PlanMode)
	return isPlan && len(reference) == 2 && expr.FirstAttribute(reference) == "variables"
}

// checkAttribute returns a finding if the typo is certain, and else a selector.
func (t *typoFinder) checkAttribute(rule *policy.Rule, owner hcl.Traversal, step hcl.Traverser) (result.Selector, *result.Finding) {
	name := hclfile.StepName(step)
	checked := checkedName{rule, attributeName, expr.Spell(owner[1:]) + "." + name}
	names, types := t.namesIn(rule, owner, name)
	if names[name] || len(names) == 0 {
		return checked.selector(name, names[name], ""), nil
	}
	// In try(self.tags, self.tag), neither name is a typo for the other.
	for _, e := range rule.Conditions() {
		for _, other := range slices.Concat(e.References, e.Optional) {
			isSibling := len(other) > len(owner) && expr.Spell(other[1:len(owner)]) == expr.Spell(owner[1:])
			if isSibling && other.RootName() != expr.Resource {
				delete(names, hclfile.StepName(other[len(owner)]))
			}
		}
	}
	near := suggest.Mistyped(name, maps.Keys(names))
	hint := fmt.Sprintf("Did you mean %q?", near)
	switch {
	case len(owner) == 1 && (name == expr.Before || name == expr.After):
		hint = fmt.Sprintf("Write %s.NAME, without self.", name)
	case near == "":
		return checked.selector(name, false, ""), nil
	case len(owner) > 1:
		return checked.selector(name, false, expr.Spell(owner)+" has "+near), nil
	}
	message := fmt.Sprintf("No %s has the attribute %q, so the rule always takes its fallback. %s",
		wording.List(types, "or"), name, hint)
	isInPlan := func(pattern hclfile.Pattern) bool { return slices.Contains(types, string(pattern)) }
	if rule.Types == nil || len(slices.DeleteFunc(slices.Clone(rule.Types), isInPlan)) > 0 {
		return checked.nearMiss(name, message), nil
	}
	finding := rule.Finding(result.Fail, "", message)
	if place := step.SourceRange(); place.Filename == rule.Source.Filename {
		finding.Line = place.Start.Line
	}
	return result.Selector{}, &finding
}

// namesIn returns the attributes of what a reference leads to in the resources that a rule can see, and their types.
// It stops once it has found the wanted name.
func (t *typoFinder) namesIn(rule *policy.Rule, owner hcl.Traversal, wanted string) (names map[string]bool, types []string) {
	// Most resources may leave out a nested block, so more than one of each kind is searched.
	const maxSamples = 200
	names = map[string]bool{}
	add := func(object cty.Value) {
		if expr.IsObject(object) {
			for name := range object.Type().AttributeTypes() {
				names[name] = true
			}
		}
	}
	if isRootVariables(rule, owner) {
		add(t.in.plan.Variables())
		return names, nil
	}
	for _, kind := range t.kinds {
		if !rule.Selects(kind[0]) || !(object{resource: kind[0]}).isInstance() {
			continue
		}
		samples := 0
		for _, resource := range kind {
			if names[wanted] || samples == maxSamples {
				break
			}
			if rule.Sides(resource) == nil {
				continue
			}
			samples++
			types = append(types, resource.Type)
			if len(owner) == 1 {
				for _, name := range attributeNames(resource) {
					names[name] = true
				}
				continue
			}
			attribute := currentAttribute(resource, expr.FirstAttribute(owner))
			if block, taken := expr.Follow(attribute, owner[2:]); taken == len(owner[2:]) {
				add(block)
			}
		}
	}
	slices.Sort(types)
	return names, slices.Compact(types)
}

// checkRelatedAttributes looks at what an expression with try or can reads of the instances that relations give.
func (t *typoFinder) checkRelatedAttributes(rule *policy.Rule, e *expr.Expression) (selectors []result.Selector) {
	if e.Related == nil || len(expr.CallsOf(e.Syntax, "try", "can")) == 0 {
		return nil
	}
	read, owners := map[string]*expr.Selection{}, map[string]string{}
	maps.Copy(read, e.Related.Attribute(expr.Before).Named)
	maps.Copy(read, e.Related.Attribute(expr.After).Named)
	for _, owner := range slices.Sorted(maps.Keys(t.in.types())) {
		mayGive := func(call expr.Call) bool {
			return call.Syntax.Name == expr.Uses || hclfile.Pattern(call.Type).Match(owner)
		}
		if slices.ContainsFunc(e.Calls, mayGive) {
			for _, name := range attributeNames(t.in.types()[owner]) {
				owners[name] = owner
			}
		}
	}
	others := slices.DeleteFunc(slices.Collect(maps.Keys(owners)), func(name string) bool { return read[name] != nil })
	for _, name := range slices.Sorted(maps.Keys(read)) {
		near := suggest.Mistyped(name, slices.Values(others))
		if near != "" {
			near = owners[near] + " has " + near
		}
		checked := checkedName{rule, attributeName, "related " + name}
		selectors = append(selectors, checked.selector(name, owners[name] != "", near))
	}
	return selectors
}
