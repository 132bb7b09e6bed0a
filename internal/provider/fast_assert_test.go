package provider

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
)

// declining stands in for the framework behind the fast path, and answers nil.
type declining struct{ tfprotov6.ProviderServer }

func (declining) ValidateResourceConfig(context.Context, *tfprotov6.ValidateResourceConfigRequest) (_ *tfprotov6.ValidateResourceConfigResponse, _ error) {
	return
}

func (declining) ReadDataSource(context.Context, *tfprotov6.ReadDataSourceRequest) (_ *tfprotov6.ReadDataSourceResponse, _ error) {
	return
}

func (declining) PlanResourceChange(context.Context, *tfprotov6.PlanResourceChangeRequest) (_ *tfprotov6.PlanResourceChangeResponse, _ error) {
	return
}

// mostly returns the first value, and now and then any other.
func mostly(random *rand.Rand, values ...cty.Value) cty.Value {
	if random.IntN(5) > 0 {
		return values[0]
	}
	return values[random.IntN(len(values))]
}

func randomAssert(random *rand.Rand) map[string]cty.Value {
	text, noText, unknownText := cty.StringVal, cty.NullVal(cty.String), cty.UnknownVal(cty.String).Refine().StringPrefix("é").NewValue()
	entries := map[string]cty.Value{}
	for i := range random.IntN(4) {
		entry := cty.ObjectVal(map[string]cty.Value{
			"condition":     mostly(random, cty.True, cty.False, text("true"), text("false"), cty.NumberIntVal(1), cty.NullVal(cty.Bool), cty.DynamicVal),
			"error_message": mostly(random, text("No."), noText, unknownText, cty.NumberFloatVal(0.5), cty.EmptyTupleVal, cty.EmptyObjectVal),
			"severity":      mostly(random, noText, text("none"), text("fatal"), unknownText),
		})
		entries[fmt.Sprint(i)] = mostly(random, entry, cty.True, cty.DynamicVal, cty.MapVal(map[string]cty.Value{"holds": cty.True}))
	}
	block := map[string]cty.Value{
		"condition":     mostly(random, cty.NullVal(cty.Bool), cty.True, cty.UnknownVal(cty.Bool)),
		"checks":        mostly(random, cty.ObjectVal(entries), cty.DynamicVal, cty.NullVal(cty.Map(cty.Bool)), cty.EmptyTupleVal),
		"error_message": mostly(random, text("No."), text("Never."), noText, unknownText),
		"severity":      mostly(random, noText, text("warning"), text("fatal"), unknownText),
		"on_unknown":    mostly(random, noText, text("warning"), text("none")),
		"passed":        mostly(random, cty.NullVal(cty.Bool), cty.True),
		formerAttribute: mostly(random, cty.NullVal(cty.Bool), cty.True),
		"failed":        cty.NullVal(cty.List(cty.String)),
	}
	if random.IntN(2) == 0 {
		block["condition"] = mostly(random, cty.True, cty.False, cty.NullVal(cty.Bool), cty.UnknownVal(cty.Bool).RefineNotNull())
		block["checks"] = cty.NullVal(cty.DynamicPseudoType)
	}
	return block
}

func blockType(block map[string]cty.Value) cty.Type {
	types := maps.Clone(cty.ObjectVal(block).Type().AttributeTypes())
	if _, ok := types["checks"]; ok {
		types["checks"] = cty.DynamicPseudoType
	}
	return cty.Object(types)
}

// encode uses the encoder that Terraform does.
func encode(block map[string]cty.Value) *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{MsgPack: orPanic(ctymsgpack.Marshal(cty.ObjectVal(block), blockType(block)))}
}

func orPanic[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestFastPathAnswersAsTheFrameworkDoes(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	fast, framework := fastAssert{declining{}}, providerserver.NewProtocol6(&assertProvider{lifetime: ctx, kinds: kinds()})()
	orPanic(framework.ConfigureProvider(ctx, &tfprotov6.ConfigureProviderRequest{
		Config: encode(map[string]cty.Value{"max_severity": cty.StringVal("error"), "max_concurrency": cty.NullVal(cty.Number)}),
	}))
	answered := map[string]int{}
	compare := func(call string, block map[string]cty.Value, got, want *tfprotov6.DynamicValue, diags []*tfprotov6.Diagnostic) {
		answered[call]++
		decode := func(value *tfprotov6.DynamicValue) cty.Value {
			return orPanic(ctymsgpack.Unmarshal(value.MsgPack, blockType(block)))
		}
		if len(diags) > 0 || got != nil && !decode(got).RawEquals(decode(want)) {
			t.Fatalf("%s of %#v: the framework answers otherwise, with %d diagnostics", call, block, len(diags))
		}
	}

	random := rand.New(rand.NewPCG(5, 6))
	null := &tfprotov6.DynamicValue{MsgPack: []byte{0xc0}}
	stored := null
	for range 2000 {
		block := randomAssert(random)
		validate := &tfprotov6.ValidateResourceConfigRequest{TypeName: "assert", Config: encode(block)}
		if orPanic(fast.ValidateResourceConfig(ctx, validate)) != nil {
			compare("validate", block, nil, nil, orPanic(framework.ValidateResourceConfig(ctx, validate)).Diagnostics)
		}
		for _, prior := range []*tfprotov6.DynamicValue{null, stored} {
			plan := &tfprotov6.PlanResourceChangeRequest{TypeName: "assert", Config: encode(block), ProposedNewState: encode(block), PriorState: prior}
			if got := orPanic(fast.PlanResourceChange(ctx, plan)); got != nil {
				want := orPanic(framework.PlanResourceChange(ctx, plan))
				compare(fmt.Sprint("plan, new: ", prior == null), block, got.PlannedState, want.PlannedState, want.Diagnostics)
				state := orPanic(ctyjson.Marshal(orPanic(ctymsgpack.Unmarshal(got.PlannedState.MsgPack, blockType(block))), blockType(block)))
				load := &tfprotov6.UpgradeResourceStateRequest{TypeName: "assert", RawState: &tfprotov6.RawState{JSON: state}}
				stored = orPanic(newStateBlanker(ctx, framework, kinds()).UpgradeResourceState(ctx, load)).UpgradedState
			}
		}
		delete(block, "on_unknown")
		delete(block, formerAttribute)
		read := &tfprotov6.ReadDataSourceRequest{TypeName: "assert", Config: encode(block)}
		if got := orPanic(fast.ReadDataSource(ctx, read)); got != nil {
			want := orPanic(framework.ReadDataSource(ctx, read))
			compare("read", block, got.State, want.State, want.Diagnostics)
		}
	}
	for _, call := range []string{"validate", "plan, new: true", "plan, new: false", "read"} {
		if answered[call] < 50 {
			t.Errorf("the fast path answered %s only %d times", call, answered[call])
		}
	}
}
