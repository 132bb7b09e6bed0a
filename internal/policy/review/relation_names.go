package review

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// checkRelations rejects a type or an argument in a relation that the plan shows to be misspelt. The relation would
// give an empty list for ever.
func checkRelations(rule *policy.Rule, in *input) error {
	for _, call := range rule.Calls() {
		if sample := in.types()[call.Type]; sample != nil && call.Argument != "" {
			if _, err := checkArgument(sample, call.Argument, in); err != nil {
				return in.errorAt(call.Syntax.Range(), err.Summary, err.Detail)
			}
		}
		if near := nearRelatedType(rule, call.Type, in); near != "" && isCertainTypo(call.Type, near) {
			detail := fmt.Sprintf("The plan has no %s. Did you mean %q?", call.Type, near)
			return in.errorAt(call.Syntax.Range(), "Unknown type", detail)
		}
	}
	return nil
}

// nearRelatedType returns the type in the plan that one in a relation may be meant for, or "".
func nearRelatedType(rule *policy.Rule, name string, in *input) string {
	if name == "" || !rule.MayHaveTypos() || in.types()[name] != nil || !hclfile.Pattern(name).Literal() {
		return ""
	}
	others := maps.Clone(in.types())
	for _, call := range rule.Calls() {
		delete(others, call.Type)
	}
	if rule.Types != nil {
		maps.DeleteFunc(others, func(_ string, sample *plan.Resource) bool { return rule.Types.Select(sample.Type) })
	}
	return suggest.Mistyped(name, maps.Keys(others))
}

// serviceAndRest splits a managed type, such as aws_s3_bucket_policy, after its service.
var serviceAndRest = regexp.MustCompile(`^([^._]*_[^_]*_)(.*)`)

var digits = regexp.MustCompile(`\d`)

// isCertainTypo reports whether two close types cannot both be real. Those that are differ in the service, as
// aws_lb_listener and aws_alb_listener do, in a digit, as for IPv4 and IPv6, or in the plural of a data source.
func isCertainTypo(name, near string) bool {
	a, b := serviceAndRest.FindStringSubmatch(name), serviceAndRest.FindStringSubmatch(near)
	if a == nil || b == nil {
		return false
	}
	return a[1] == b[1] && digits.ReplaceAllString(a[2], "") != digits.ReplaceAllString(b[2], "")
}

// checkArgument rejects a path that the resource's type does not have. It can tell that one is valid only from nested
// blocks that are there. The keys of a map are the user's, so any of them may be missing.
func checkArgument(resource *plan.Resource, path string, in *input) (isValid bool, _ *functions.FatalError) {
	if in.source.isSketch() {
		return true, nil
	}
	owner, names, steps := resource.Type, attributeNames(resource), strings.Split(path, ".")
	var block cty.Value
	for i, name := range steps {
		if len(names) > 0 && !slices.Contains(names, name) {
			detail := fmt.Sprintf("%s has no argument %q.%s", owner, name, suggest.Sentence(name, slices.Values(names)))
			return false, &functions.FatalError{Summary: "Unknown argument", Detail: detail}
		}
		if i == len(steps)-1 {
			break
		}
		if i == 0 {
			block, _ = resource.Select(currentSide(resource), map[string]bool{name: true}).UnmarkDeep()
		}
		blocks := expr.Field(block, name)
		if !expr.IsTuple(blocks) || blocks.LengthInt() == 0 || !expr.IsObject(blocks.Index(cty.Zero)) {
			return false, nil
		}
		block = blocks.Index(cty.Zero)
		owner, names = owner+"."+name, slices.Collect(maps.Keys(block.Type().AttributeTypes()))
	}
	return true, nil
}
