package ruletest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// outcome is what a test compares of a finding.
type outcome struct {
	rule, address string
	status        result.FindingStatus
}

func (o outcome) String() string {
	text := o.rule + " fails"
	if o.status == result.Unknown {
		text = o.rule + " is unknown"
	}
	if o.address != "" {
		text += " for " + o.address
	}
	return text
}

func (t *Test) decodeExpectations(block *hcl.Block, args *hclfile.Arguments) {
	t.only = hclfile.Strings[string](args, "rules", func(string) error { return nil })
	for _, name := range t.only {
		t.named = append(t.named, mention{name, args.Attributes["rules"].Expr.Range()})
	}
	if args.Attributes["expect"] == nil && args.Attributes["expect_unknown"] == nil {
		args.Diags = append(args.Diags,
			hclfile.BlockProblem(block, "Missing expect", "Say which findings the test expects. For none, write expect = {}."))
	}
	t.expected = map[outcome]bool{}
	t.decodeExpected(args, "expect", result.Fail)
	t.decodeExpected(args, "expect_unknown", result.Unknown)
}

func (t *Test) decodeExpected(args *hclfile.Arguments, argument string, status result.FindingStatus) {
	const shape = "must give each rule a list of addresses, or true for a finding that has no address"
	problems := len(args.Diags)
	byRule, isSet := args.Value(argument)
	if !isSet || !isObject(byRule) {
		if args.Attributes[argument] != nil && len(args.Diags) == problems {
			args.Reject(argument, shape)
		}
		return
	}
	for key, value := range byRule.Elements() {
		rule := key.AsString()
		t.named = append(t.named, mention{rule, placeOfKey(args.Attributes[argument].Expr, rule)})
		addresses := []string{""}
		if !value.RawEquals(cty.True) && (value.IsNull() || !hclfile.StoreValue(value, &addresses)) {
			args.Reject(argument, shape)
		}
		if t.only != nil && !slices.Contains(t.only, rule) {
			args.Reject(argument, "names %q, which the rules argument leaves out", rule)
		}
		for _, address := range addresses {
			t.expected[outcome{rule, address, status}] = true
		}
	}
}

// placeOfKey returns the place of the whole expression if that does not spell the key out.
func placeOfKey(object hcl.Expression, key string) hcl.Range {
	pairs, _ := hcl.ExprMap(object)
	for _, pair := range pairs {
		if name, _ := pair.Key.Value(nil); name.RawEquals(cty.StringVal(key)) {
			return pair.Key.Range()
		}
	}
	return object.Range()
}

// Policy returns the rules that the test runs, or a problem for each rule that it names and that does not exist.
// Waivers and baselines are left out, so that a test's result depends only on the rules.
func (t *Test) Policy(all policy.Policy) (selected policy.Policy, diags hcl.Diagnostics) {
	names := policy.BuiltInRules()
	for _, rule := range slices.Concat(all.Rules, all.OtherRootsRules) {
		names = append(names, rule.Name)
	}
	for _, named := range t.named {
		if !slices.Contains(names, named.rule) {
			hint := cmp.Or(suggest.Sentence(named.rule, slices.Values(names)),
				" If it is in a file that does not govern this folder, give --rules.")
			diags = append(diags, hclfile.Problem(named.source, "Unknown rule", "No rule is named %q.%s", named.rule, hint))
		}
	}
	for _, rule := range all.Rules {
		if t.runs(rule.Name) {
			selected.Rules = append(selected.Rules, rule)
		}
	}
	return selected, diags
}

func (t *Test) runs(rule string) bool {
	return t.only == nil || slices.Contains(t.only, rule)
}

// Compare returns the lines that say how the findings differ from the expected ones.
func (t *Test) Compare(findings []result.Finding) (differences []string) {
	missing := maps.Clone(t.expected)
	for _, finding := range findings {
		found := outcome{finding.Rule, finding.Address, finding.Status}
		if delete(missing, found); t.expected[found] || !t.runs(finding.Rule) {
			continue
		}
		differences = append(differences,
			fmt.Sprintf("Unexpected: %s. %s", found, strings.TrimPrefix(finding.Message, finding.Address+": ")))
		for _, value := range finding.Values {
			differences = append(differences, fmt.Sprintf("  %s is %s", value.Expression, value.Value))
		}
	}
	var absent []string
	for expected := range missing {
		absent = append(absent, fmt.Sprintf("Missing: %s.", expected))
	}
	slices.Sort(absent)
	return append(differences, absent...)
}

// expectsFailureOf reports whether the test, if it passes, has made the rule fail.
func (t *Test) expectsFailureOf(rule string) bool {
	for expected := range t.expected {
		if expected.rule == rule && expected.status == result.Fail {
			return true
		}
	}
	return false
}
