// This file is kept out of the module, whose go.mod would otherwise require the upstream validators, and so upgrade them
// in every provider that imports ours. The release tests run it in a copy.

package validators_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework-validators/dynamicvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/resourcevalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderassert/terraform-provider-assert/validators"
)

// TestComparisonWithUpstream works out each row of the page's tables, and looks for it there.
func TestComparisonWithUpstream(t *testing.T) {
	t.Parallel()
	read := func(name string) string {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	page := read("../docs/reference/validators.md")
	expect := func(format string, args ...any) {
		t.Helper()
		if text := fmt.Sprintf(format, args...); !strings.Contains(page, text) {
			t.Errorf("the page lacks: %s", text)
		}
	}
	_, requirement, _ := strings.Cut(read("go.mod"), "terraform-plugin-framework-validators ")
	expect("terraform-plugin-framework-validators %s", strings.Fields(requirement)[0])

	abc, typedNull := exprs("a", "b", "c"), tftypes.NewValue(tftypes.String, nil)
	onAll := func(v validator.Describer) on { return on{"a": v, "b": v, "c": v} }
	for _, test := range []struct {
		situation    string
		theirs, ours on
		config       object
	}{
		{"`ConflictsWith`: a literal and a null variable",
			on{"a": stringvalidator.ConflictsWith(expr("b"))}, on{"a": validators.ConflictsWith(expr("b"))},
			object{"a": "v"}},
		{"`ConflictsWith`: a literal and a variable that is not known yet",
			on{"a": stringvalidator.ConflictsWith(expr("b"))}, on{"a": validators.ConflictsWith(expr("b"))},
			object{"a": "v", "b": unknown}},
		{"`ConflictsWith`: a literal, and a typed null in a dynamic attribute",
			on{"a": stringvalidator.ConflictsWith(expr("dynamic"))}, on{"a": validators.ConflictsWith(expr("dynamic"))},
			object{"a": "v", "dynamic": typedNull}},
		{"`ConflictsWith`: a literal, and a typed unknown in a dynamic attribute",
			on{"a": stringvalidator.ConflictsWith(expr("dynamic"))}, on{"a": validators.ConflictsWith(expr("dynamic"))},
			object{"a": "v", "dynamic": tftypes.NewValue(tftypes.String, unknown)}},
		{"`AtLeastOneOf`: only a typed null in a dynamic attribute",
			on{"dynamic": dynamicvalidator.AtLeastOneOf(expr("a"))}, on{"dynamic": validators.AtLeastOneOf(expr("a"))},
			object{"dynamic": typedNull}},
		{"`AtLeastOneOf` on the child of an omitted single block",
			on{"block.x": stringvalidator.AtLeastOneOf(expr("<.y"))}, on{"block.x": validators.AtLeastOneOf(expr("<.y"))},
			object{}},
		{"`ExactlyOneOf` on the child of an omitted single block",
			on{"block.x": stringvalidator.ExactlyOneOf(expr("<.y"))}, on{"block.x": validators.ExactlyOneOf(expr("<.y"))},
			object{}},
		{"`ExactlyOneOf`: the one set attribute is reached by two expressions",
			on{"a": stringvalidator.ExactlyOneOf(exprs("list.*.x", "list.0.x")...)}, on{"a": validators.ExactlyOneOf(exprs("list.*.x", "list.0.x")...)},
			object{"list": list{object{"x": "v"}}}},
		{"`AlsoRequires` an index past the end of a list",
			on{"a": stringvalidator.AlsoRequires(expr("list.1"))}, on{"a": validators.AlsoRequires(expr("list.1"))},
			object{"a": "v", "list": list{object{}}}},
		{"`ConflictsWith` on each of three attributes, all set",
			onAll(stringvalidator.ConflictsWith(abc...)), onAll(validators.ConflictsWith(abc...)),
			object{"a": "v", "b": "v", "c": "v"}},
		{"`ExactlyOneOf` on each of three attributes, none set",
			onAll(stringvalidator.ExactlyOneOf(abc...)), onAll(validators.ExactlyOneOf(abc...)),
			object{}},
	} {
		expect("| %s | %d | %d |", test.situation, len(nested(test.theirs).validate(t, test.config)), len(nested(test.ours).validate(t, test.config)))
	}

	for _, v := range []validator.Describer{stringvalidator.AtLeastOneOf(expr("<.y")), validators.AtLeastOneOf(expr("<.y"))} {
		expect("`%s`", strings.TrimPrefix(nested(on{"object.x": v}).validate(t, object{"object": object{}})[0], "object.x: "))
	}

	summary := func(v resource.ConfigValidator, config object) string {
		r := nested(nil)
		r.whole = []resource.ConfigValidator{v}
		diagnostics, err := r.send(config)
		if err != nil || len(diagnostics) != 1 {
			t.Fatal(diagnostics, err)
		}
		return diagnostics[0].Summary
	}
	for _, config := range []object{{}, {"a": "v", "b": "v"}} {
		if theirs, ours := summary(resourcevalidator.ExactlyOneOf(abc...), config), summary(validators.ExactlyOneOf(abc...), config); ours != theirs {
			t.Errorf("the summary for %v is %q, and upstream's is %q", config, ours, theirs)
		}
	}

	together := nested(nil)
	together.whole = []resource.ConfigValidator{resourcevalidator.RequiredTogether(abc...)}
	upstream := map[string]*testResource{
		"AllOrNoneOf":   together,
		"AlsoRequires":  nested(on{"a": stringvalidator.AlsoRequires(abc[1:]...)}),
		"AtLeastOneOf":  nested(on{"a": stringvalidator.AtLeastOneOf(abc[1:]...)}),
		"ConflictsWith": nested(on{"a": stringvalidator.ConflictsWith(abc[1:]...)}),
		"ExactlyOneOf":  nested(on{"a": stringvalidator.ExactlyOneOf(abc[1:]...)}),
	}
	for _, c := range constructors() {
		if upstream[c.name] == nil {
			continue
		}
		var certain, theirs, ours int
		for _, row := range product(slices.Repeat([][]any{{nil, "v", unknown}}, 3)...) {
			if config := (object{"a": row[0], "b": row[1], "c": row[2]}); c.alwaysFails(row) {
				certain++
				theirs += min(1, len(upstream[c.name].validate(t, config)))
				ours += min(1, len(nested(on{"a": c.new(abc[1:]...)}).validate(t, config)))
			}
		}
		expect("| `%s` | %d | %d | %d |", c.name, certain, theirs, ours)
	}
}

func BenchmarkUpstreamWildcards(b *testing.B) {
	benchmarkLists(b, "once over all", on{"a": stringvalidator.ExactlyOneOf(expr("list.*.y"))}, 1000, 10000)
	benchmarkLists(b, "each with a sibling", on{"list.y": stringvalidator.AtLeastOneOf(expr("<.x"))}, 100, 1000)
}
