package compare

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// Stored fingerprints depend on every byte that this package digests, and on the names of the subjects.

// subject is one thing in which two plans can differ. The order of its entries does not count.
type subject struct {
	entries  [][]byte
	isSecret bool
}

func (s *subject) digest() string {
	slices.SortFunc(s.entries, bytes.Compare)
	digest := sha256.Sum256(bytes.Join(s.entries, nil))
	return hex.EncodeToString(digest[:])
}

const leftAlone = "the resources that it leaves alone"

// subjects holds the subjects of a plan, by the names that a message gives them.
type subjects struct {
	plan   *plan.Plan
	byName map[string]*subject
}

func (all subjects) add(name string, entry []byte, isSecret bool) {
	s := all.byName[name]
	if s == nil {
		s = &subject{}
		all.byName[name] = s
	}
	digest := sha256.Sum256(entry)
	s.entries = append(s.entries, digest[:])
	s.isSecret = s.isSecret || isSecret || all.plan.Secrets().AppearIn(string(entry))
}

func subjectsOf(p *plan.Plan, options Options) map[string]*subject {
	all := subjects{plan: p, byName: map[string]*subject{}}
	for name, section := range p.Sections() {
		switch name {
		case "timestamp":
		case "planned_values": // It repeats the changes.
		case "checks": // The later plan is reviewed too, and more of its checks may be decided.
		case "prior_state", "relevant_attributes": // The changes show what matters of them. See addInputs for the rest.
		case "resource_drift":
			if options.RefreshOnly {
				all.addEach("the drift of ", section, p.Drift)
			}
		case "action_invocations":
			all.addEach("the invocation of ", section, p.ActionInvocations)
		case "resource_changes":
			all.addResourceChanges(section)
		case "output_changes":
			all.addOutputChanges(section)
		case "configuration":
			all.add("its configuration", appendInOrder(nil, section), false)
		case "variables":
			all.addVariables(options)
		default:
			all.add("its "+name, section, false)
		}
	}
	addInputs(all, options.DataReads)
	return all.byName
}

func (all subjects) addEach(prefix string, section rawjson.Value, resources []*plan.Resource) {
	for i, entry := range section.Elements() {
		all.add(prefix+resources[i].Address, entry, resources[i].SensitiveMask() != nil)
	}
}

// valueFields are the members of a change that describe the object, and not what is done to it.
var valueFields = []string{
	"before", "after", "after_unknown", "before_sensitive", "after_sensitive", "before_identity", "after_identity",
}

func (all subjects) addResourceChanges(section rawjson.Value) {
	for i, entry := range section.Elements() {
		r := all.plan.Resources[i]
		withoutValues := func() []byte {
			return append(without(entry, "change"), without(entry.Member("change"), valueFields...)...)
		}
		switch id := r.JSON(plan.Before).Member("id"); {
		case !r.NeedsApply():
			all.add(leftAlone, withoutValues(), false)
		case r.Does == plan.Delete && id.Text() != "":
			// A deletion is the same if the object is. Its other attributes move as the things around it are deleted.
			all.add("the change to "+r.Address, append(withoutValues(), id...), r.SensitiveMask() != nil)
		default:
			all.add("the change to "+r.Address, entry, r.SensitiveMask() != nil)
		}
	}
}

func (all subjects) addOutputChanges(section rawjson.Value) {
	for name, entry := range section.Members() {
		output := all.plan.Outputs[string(name)]
		if output.Does == 0 {
			entry = without(entry, valueFields...)
		}
		all.add("the output "+string(name), entry, output.Does != 0 && output.SensitiveMask() != nil)
	}
}

// addVariables leaves out the sensitive ones that reach no change, since credentials differ from job to job.
func (all subjects) addVariables(options Options) {
	sensitive := all.plan.SensitiveVariables()
	for name, entry := range all.plan.Sections()["variables"].Members() {
		name := string(name)
		isCredential := sensitive[name] && !slices.Contains(options.AppliedSecrets, name)
		if !isCredential && !slices.Contains(options.IgnoredVariables, name) {
			all.add("the variable "+name, entry, sensitive[name])
		}
	}
}

// appendInOrder encodes a part of a configuration with each list of references sorted. Terraform takes some of them
// from a Go map, as for a block that is written as an attribute.
func appendInOrder(encoded []byte, value rawjson.Value) []byte {
	if !bytes.Contains(value, []byte(`"references"`)) || value[0] == '"' {
		return append(encoded, value...)
	}
	encoded = append(encoded, value[0])
	for _, element := range value.Elements() {
		encoded = append(appendInOrder(encoded, element), ',')
	}
	for name, member := range value.Members() {
		encoded = fmt.Appendf(encoded, "%q:", name)
		switch references := []string(nil); {
		case string(name) == "constant_value":
			encoded = append(encoded, member...)
		case string(name) == "references" && member[0] == '[' && member.Decode(&references):
			slices.Sort(references)
			encoded = fmt.Appendf(encoded, "%q", references)
		default:
			encoded = appendInOrder(encoded, member)
		}
	}
	return append(encoded, ';')
}

// without encodes the members of an object but for the named ones.
func without(object rawjson.Value, names ...string) (rest []byte) {
	for name, value := range object.Members() {
		if !slices.Contains(names, string(name)) {
			rest = fmt.Appendf(rest, "%q:%s,", name, value)
		}
	}
	return rest
}
