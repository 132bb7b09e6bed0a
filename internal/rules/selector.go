package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// decodeSelectors refuses one that can match nothing in the rule's modes.
func decodeSelectors(args *hclfile.Arguments, rule *Rule) {
	if names := hclfile.Strings[string](args, "mode", checkMode); len(names) > 0 {
		rule.Modes = names
		rule.statesMode = true
	} else if names != nil {
		rule.Modes = modeNames // The mistake is reported, and no other follows from it.
	}
	rule.Types = hclfile.Strings[hclfile.Pattern](args, "type", checkType)
	rule.Addresses = hclfile.Strings[hclfile.Pattern](args, "address", func(pattern string) error {
		return cmp.Or(checkAddress(pattern), checkAddressFits(pattern, rule.Modes))
	})
	rule.Roots = decodeRootSelector(args)
	rule.Providers = decodeProviders(args)
	rule.Actions = decodeActions(args)
	if len(args.Diags) > 0 && len(rule.Modes) == len(modeNames) {
		return
	}
	for _, name := range rule.Modes {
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

func checkMode(name string) error {
	if !slices.Contains(modeNames, name) {
		return fmt.Errorf("is not %s", hclfile.Alternatives(name, modeNames))
	}
	return nil
}

func isName(text, alsoAllowed string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("_-"+alsoAllowed, r)
	})
}

func checkType(pattern string) error {
	if !isName(pattern, "*") {
		return errors.New("is not a resource type, such as aws_instance or aws_rds_*")
	}
	return nil
}

func checkAddress(pattern string) error {
	for step := range addrs.Steps(pattern) {
		key, isKey := strings.CutPrefix(step, "[")
		if isKey && !strings.ContainsAny(key, `"*`) && strings.TrimLeft(key, "0123456789") != "]" {
			return errors.New(`has a key without quotes. Write it as in "aws_instance.web[\"a\"]"`)
		}
		if !isKey && !isName(step, `*"]`) {
			return errors.New("is not an address, such as aws_instance.web or module.db.*")
		}
	}
	return nil
}

// checkAddressFits refuses a pattern that no address of these modes has.
func checkAddressFits(pattern string, ruleModes []string) error {
	fits := func(name string) bool { return addressFits(pattern, name) }
	if slices.ContainsFunc(ruleModes, fits) {
		return nil
	}
	if other := slices.IndexFunc(modeNames, fits); other >= 0 {
		return fmt.Errorf("can match only with mode = %q", modeNames[other])
	}
	if example := modes[ruleModes[0]].example; example != "" {
		return fmt.Errorf("is not a whole address, such as %s or module.app.%[1]s", example)
	}
	return errors.New("cannot match, because a plan has no address")
}

// addressKeywords cannot be the type of a resource.
var addressKeywords = []string{"module", "data", "action", "provider", "var", "output", "ephemeral", "local", "check"}

func addressFits(pattern, modeName string) bool {
	// A wildcard can stand for any number of steps, so only the names before the first one tell.
	start, _, hasWildcard := strings.Cut(pattern, "*")
	names := strings.Split(addrs.WithoutKeys(start), ".")
	if hasWildcard && !strings.HasSuffix(start, "[") && !strings.HasSuffix(start, "]") {
		names = strings.Split(addrs.WithoutKeys(start+"x"), ".")
		names = names[:len(names)-1]
	}
	for len(names) >= 2 && names[0] == "module" {
		names = names[2:]
	}
	mode := modes[modeName]
	switch {
	case modeName == planMode:
		return false
	case len(names) == 0 || hasWildcard && names[0] == "module":
		return true
	case mode.keyword != "" && names[0] != mode.keyword, mode.keyword == "" && slices.Contains(addressKeywords, names[0]):
		return false
	}
	return len(names) <= mode.maxSteps && (hasWildcard || len(names) >= mode.minSteps)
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

func decodeProviders(args *hclfile.Arguments) []plan.Provider {
	providers := hclfile.Strings[plan.Provider](args, "provider", func(source string) error {
		parts := strings.Split(source, "/")
		if len(parts) > 3 || slices.Contains(parts, "") || !isName(source, "/.:") || !isName(parts[len(parts)-1], "") {
			return errors.New("is not a provider's source address, such as hashicorp/aws")
		}
		return nil
	})
	for i, provider := range providers {
		providers[i] = plan.ParseProvider(string(provider))
	}
	return providers
}

func decodeActions(args *hclfile.Arguments) (actions plan.Actions) {
	byName := maps.Collect(plan.Selectable())
	for _, name := range hclfile.Strings[string](args, "actions", func(name string) error {
		if byName[name] == 0 {
			return fmt.Errorf("is not %s", hclfile.Alternatives(name, slices.Sorted(maps.Keys(byName))))
		}
		return nil
	}) {
		actions |= byName[name]
	}
	return actions
}
