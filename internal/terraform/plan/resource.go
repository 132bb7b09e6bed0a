package plan

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// Resource is one object of a resource instance, and what the plan does to it.
type Resource struct {
	Address string
	// Deposed tells apart the objects that an interrupted replacement left at this address.
	Deposed string
	// PreviousAddress is set if the plan moves the resource.
	PreviousAddress string
	// Module is the address of the module instance, and empty in the root module.
	Module           string
	Mode, Type, Name string
	Provider         addrs.Provider
	// Reason is Terraform's action_reason.
	Reason string
	// DependsOn is set for an object that the plan deletes. It holds addresses without instance keys.
	DependsOn []string
	// TriggeredBy is the resource whose action_trigger makes an invocation, and empty for one by -invoke.
	TriggeredBy string
	// Unplanned is set if only the prior state has the object, as outside -target, or after -refresh-only.
	Unplanned bool
	Change

	// omitsNulls is set in a sketch.
	omitsNulls bool
}

// Exists reports whether the object is its resource's current one after apply.
func (r *Resource) Exists() bool {
	if r.Deposed != "" {
		return false
	}
	// An object that is gone from both the configuration and the real world is a no-op with no value.
	stays := !r.Does.Any(Delete|Forget) && string(r.after) != "null"
	return stays || r.Does.Any(Create|Read)
}

// ReadInCheckBlock reports whether this is a data source that Terraform has read, and reads again during apply
// only because it stands in a check block.
func (r *Resource) ReadInCheckBlock() bool {
	return r.Reason == "read_because_check_nested"
}

// NeedsApply reports whether the resource is a reason to apply the plan.
func (r *Resource) NeedsApply() bool {
	var changes result.Changes
	r.count(&changes)
	return changes.Any()
}

func (r *Resource) count(changes *result.Changes) {
	add := func(counter *int, actions Actions) {
		if r.Does.Any(actions) {
			*counter++
		}
	}
	switch r.Mode {
	case addrs.Ephemeral:
	case addrs.Data:
		if !r.ReadInCheckBlock() {
			add(&changes.Read, Read|Unrecognized)
		}
	default:
		add(&changes.Create, Create)
		add(&changes.Update, Update|Unrecognized)
		add(&changes.Delete, Delete)
		add(&changes.Forget, Forget)
		add(&changes.Import, Import)
		add(&changes.Move, Move)
	}
}

func (r *Resource) summary() result.ResourceChange {
	actions := slices.DeleteFunc(
		r.ActionNames(), func(name string) bool { return name == "no-op" || name == "replace" },
	)
	return result.ResourceChange{Address: r.Address, Actions: actions}
}

// changedAttributes names the top-level attributes that an update changes.
func (r *Resource) changedAttributes() (names []string) {
	before, _ := r.Value(Before).UnmarkDeep()
	after, _ := r.Value(After).UnmarkDeep()
	if !before.Type().IsObjectType() || !after.Type().IsObjectType() {
		return nil
	}
	earlier := before.AsValueMap()
	for name, value := range after.AsValueMap() {
		if was, had := earlier[name]; !had || !was.RawEquals(value) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Value decodes the whole object. A plan carries no schema, so maps are objects, lists and sets are tuples, and
// null and unknown values have no type.
func (r *Resource) Value(side Side) cty.Value {
	value, unknown := r.side(side)
	return value.Cty(rawjson.ParseMasks(unknown), r.SensitiveMask())
}

// Select is [Resource.Value] without the attributes that are not named.
func (r *Resource) Select(side Side, names map[string]bool) cty.Value {
	object, encodedUnknown := r.side(side)
	unknown, sensitive := rawjson.ParseMasks(encodedUnknown), r.SensitiveMask()
	isObject := !object.IsNull() && object[0] == '{'
	if !isObject || unknown.CoversAll() || sensitive.CoversAll() {
		return object.Cty(unknown, sensitive)
	}
	attributes := make(map[string]cty.Value, len(names))
	for encodedName, value := range object.Members() {
		if names[string(encodedName)] {
			name := string(encodedName)
			attributes[name] = value.Cty(unknown.Part(name), sensitive.Part(name))
			if len(attributes) == len(names) {
				break
			}
		}
	}
	for name := range names {
		if _, found := attributes[name]; !found && (r.omitsNulls || unknown.Part(name) != nil) {
			attributes[name] = rawjson.Value(nil).Cty(unknown.Part(name), sensitive.Part(name))
		}
	}
	return cty.ObjectVal(attributes)
}

// IsUnknown reports whether a part of an attribute, or for "" of any attribute, is known only after apply.
func (r *Resource) IsUnknown(attribute string) bool {
	unknown := rawjson.ParseMasks(r.afterUnknown)
	return unknown != nil && (attribute == "" || unknown.CoversAll() || unknown.Part(attribute) != nil)
}

// SensitiveMask says which parts of the object are sensitive, on either side.
func (r *Resource) SensitiveMask() *rawjson.Mask {
	sensitive := r.Change.SensitiveMask()
	// terraform_data repeats its input without the masks.
	if r.Type == "terraform_data" && sensitive.Part("input") != nil {
		for _, encoded := range r.sensitive {
			sensitive.ExtendPart("output", encoded.Member("input"))
		}
	}
	return sensitive
}

func (r *Resource) forSecrets() secrets.Resource {
	return secrets.Resource{
		Address: r.Address, Module: r.Module, Type: r.Type, Name: r.Name,
		Change:       secrets.Change{Before: r.before, After: r.after, Sensitive: r.SensitiveMask()},
		AfterUnknown: r.afterUnknown,
		Updated:      r.Does.Any(Update), Replaced: r.Does.Any(Replace), Deleted: r.Does.Any(Delete),
		DependsOn: r.DependsOn,
	}
}
