package plan_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

type attributes = map[string]cty.Value

func withChange(t *testing.T, change string) (*plan.Plan, *plan.Resource) {
	t.Helper()
	p := parse(t, document(`"resource_changes": [{"address": "t.a", "mode": "managed", "type": "t", "change": `+change+`}],
"prior_state": {"values": {"root_module": {"resources": [{"address": "t.a", "mode": "managed", "type": "t", "sensitive_values": {"in_state": true}}]}}},
"variables": {"secret": {"value": ["from a variable"]}, "open": {"value": "open"}},
"configuration": {"root_module": {"variables": {"secret": {"sensitive": true}, "open": {}}}}`))
	return p, p.Resources[0]
}

// checkValues decodes every value of a plan, whole and attribute by attribute.
func checkValues(t *testing.T, p *plan.Plan) {
	t.Helper()
	for _, r := range p.Resources {
		for _, side := range []plan.Side{plan.Before, plan.After} {
			whole := r.Value(side)
			p.Redact(whole)
			if whole.IsMarked() || !whole.Type().IsObjectType() {
				continue
			}
			for name, want := range whole.AsValueMap() {
				if got := r.Select(side, map[string]bool{name: true}); !got.RawEquals(cty.ObjectVal(attributes{name: want})) {
					t.Errorf("%s: selected %#v, but the whole has %#v", r.Address, got, want)
				}
			}
		}
	}
}

// randomValue returns a value, and how a plan writes it and its two masks.
func randomValue(random *rand.Rand, depth int) (value cty.Value, encoded, unknown, sensitive any) {
	unknown, sensitive = false, false
	kind := random.IntN(8)
	if depth == 0 {
		kind = 7
	} else if depth > 3 {
		kind %= 5
	}
	switch kind {
	case 0:
		value = cty.NullVal(cty.DynamicPseudoType)
	case 1:
		value, unknown = cty.DynamicVal, true
	case 2:
		truth := random.IntN(2) == 0
		value, encoded = cty.BoolVal(truth), truth
	case 3:
		text := []string{"0", "-1.25", "9007199254740993", "1e-30"}[random.IntN(4)]
		value, encoded = cty.MustParseNumberVal(text), json.Number(text)
	case 4:
		text := []string{"", "true", `"}]\`, "<é\n👍"}[random.IntN(4)]
		value, encoded = cty.StringVal(text), text
	case 5:
		var elements []cty.Value
		values, unknowns, sensitives := []any{}, []any{}, []any{}
		for range random.IntN(4) {
			element, v, u, s := randomValue(random, depth+1)
			elements, values, unknowns, sensitives = append(elements, element), append(values, v), append(unknowns, u), append(sensitives, s)
		}
		value, encoded, unknown, sensitive = cty.TupleVal(elements), values, unknowns, sensitives
	default:
		object, values, unknowns, sensitives := attributes{}, map[string]any{}, map[string]any{}, map[string]any{}
		for _, i := range random.Perm(5)[:random.IntN(5)] {
			name := []string{"a", "true", "", `<"\`, "0"}[i]
			if object[name], values[name], unknowns[name], sensitives[name] = randomValue(random, depth+1); unknowns[name] == true {
				delete(values, name)
			}
		}
		value, encoded, unknown, sensitive = cty.ObjectVal(object), values, unknowns, sensitives
	}
	if random.IntN(6) == 0 {
		value, _ = value.UnmarkDeep()
		value, sensitive = value.Mark(plan.Sensitive), true
	}
	return value, encoded, unknown, sensitive
}

func TestValuesAreMergedWithTheirMasks(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(4, 4))
	for i := range 1000 {
		want, after, unknown, sensitive := randomValue(random, 0)
		change, err := json.MarshalIndent(map[string]any{
			"after": after, "after_unknown": unknown, []string{"before_sensitive", "after_sensitive"}[i%2]: sensitive,
		}, "", " ")
		if err != nil {
			t.Fatal(err)
		}
		p, r := withChange(t, string(change))
		if got := r.Value(plan.After); !got.RawEquals(want) {
			t.Fatalf("%s\n got %#v\nwant %#v", change, got, want)
		}
		checkValues(t, p)
	}
}

func TestRedact(t *testing.T) {
	t.Parallel()
	p, r := withChange(t, `{"actions": ["update"], "before": {"was": "old", "reshaped": {"k": "x"}},
"after": {"was": "new", "copy": ["old"], "reshaped": "flat", "in_state": 7, "variable": "from a variable", "open": "open"},
"before_sensitive": {"was": true, "reshaped": {"k": true}}, "after_sensitive": {}}`)
	hidden := cty.DynamicVal.Mark(plan.Sensitive)
	want := cty.ObjectVal(attributes{
		"was": hidden, "copy": cty.TupleVal([]cty.Value{hidden}), "reshaped": hidden, "in_state": hidden, "variable": hidden, "open": cty.StringVal("open"),
	})
	if got := p.Redact(r.Value(plan.After)); !got.RawEquals(want) {
		t.Errorf("got %#v", got)
	}
}

func TestAnEndlessNumberIsUnknown(t *testing.T) {
	t.Parallel()
	for _, number := range []string{"1e99999999", "1e-99999999", "1e9999999999999999999", fmt.Sprintf("1%05000d", 0)} {
		if _, r := withChange(t, `{"after": `+number+`}`); r.Value(plan.After).IsKnown() {
			t.Errorf("%.20s is known", number)
		}
	}
}
