package policy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// decodeSelectors rejects one that can match nothing in the rule's modes.
func decodeSelectors(args *hclfile.Arguments, rule *Rule) {
	names := hclfile.Strings[string](args, "mode", oneOf(Modes))
	if len(names) > 0 {
		rule.Modes, rule.SetsMode = names, true
	} else if names != nil {
		rule.Modes = Modes // The mistake is reported, and no other follows from it.
	}
	rule.Types = hclfile.Strings[hclfile.Pattern](args, "type", checkType)
	rule.Addresses = hclfile.Strings[addrs.Pattern](args, "address", func(text string) error {
		return cmp.Or(addrs.Pattern(text).Check(), checkAddressFits(addrs.Pattern(text), rule.Modes))
	})
	rule.Roots = decodeRootSelector(args)
	rule.Providers = decodeProviders(args)
	rule.Actions = decodeActions(args)
	for _, name := range names {
		mode := modes[name]
		if rule.Types != nil && !mode.hasType {
			args.Reject("type", "cannot match with mode = %q, because a %s has no type", name, mode.noun)
		}
		if rule.Providers != nil && !mode.hasProvider {
			args.Reject("provider", "cannot match with mode = %q, because a %s has no provider", name, mode.noun)
		}
		if rule.Actions != 0 && name != addrs.Managed {
			args.Reject("actions", "cannot match with mode = %q, because only a managed resource has those actions", name)
		}
	}
}

func oneOf(allowed []string) func(string) error {
	return func(name string) error {
		if !slices.Contains(allowed, name) {
			return fmt.Errorf("is not %s", hclfile.Alternatives(name, allowed))
		}
		return nil
	}
}

func checkType(pattern string) error {
	if !addrs.IsName(strings.ReplaceAll(pattern, "*", "x")) {
		return errors.New("is not a resource type, such as aws_instance or aws_rds_*")
	}
	return nil
}

// checkAddressFits rejects a pattern that no address of these modes has.
func checkAddressFits(pattern addrs.Pattern, ruleModes []string) error {
	fits := func(mode string) bool { return addressFits(pattern, mode) }
	if slices.ContainsFunc(ruleModes, fits) {
		return nil
	}
	if other := slices.IndexFunc(Modes, fits); other >= 0 {
		return fmt.Errorf("can match only with mode = %q", Modes[other])
	}
	if example := modes[ruleModes[0]].example; example != "" {
		return fmt.Errorf("is not a whole address, such as %s or module.app.%[1]s", example)
	}
	return errors.New("cannot match, because a plan has no address")
}

// addressKeywords cannot be the type of a resource.
var addressKeywords = []string{"module", "data", "action", "provider", "var", "output", "ephemeral", "local", "check"}

func addressFits(pattern addrs.Pattern, modeName string) bool {
	names, isOpen := pattern.BlockNames()
	if modeName == PlanMode || len(names) == 0 {
		return modeName != PlanMode
	}
	keyword := ""
	if slices.Contains(addressKeywords, names[0]) {
		keyword = names[0]
	}
	mode := modes[modeName]
	return keyword == mode.keyword && len(names) <= mode.maxNames && (isOpen || len(names) >= mode.minNames)
}

// RootSelector is the roots argument of a rule or a waiver. Its patterns are nil if it is not set.
type RootSelector struct {
	Patterns hclfile.Patterns
	Source   hcl.Range
}

func decodeRootSelector(args *hclfile.Arguments) RootSelector {
	patterns := hclfile.Strings[hclfile.Pattern](args, "roots", func(string) error { return nil })
	if patterns == nil {
		return RootSelector{}
	}
	return RootSelector{patterns, args.Attributes["roots"].Expr.Range()}
}

func decodeProviders(args *hclfile.Arguments) []addrs.Provider {
	providers := hclfile.Strings[addrs.Provider](args, "provider", func(source string) error {
		parts := strings.Split(source, "/")
		isInvalid := func(part string) bool { return !addrs.IsName(strings.NewReplacer(".", "", ":", "").Replace(part)) }
		if len(parts) > 3 || slices.ContainsFunc(parts, isInvalid) || !addrs.IsName(parts[len(parts)-1]) {
			return errors.New("is not a provider's source address, such as hashicorp/aws")
		}
		return nil
	})
	for i, provider := range providers {
		providers[i] = addrs.ParseProvider(string(provider))
	}
	return providers
}

func decodeActions(args *hclfile.Arguments) (actions plan.Actions) {
	byName := maps.Collect(plan.Selectable())
	for _, name := range hclfile.Strings[string](args, "actions", oneOf(slices.Sorted(maps.Keys(byName)))) {
		actions |= byName[name]
	}
	return actions
}
