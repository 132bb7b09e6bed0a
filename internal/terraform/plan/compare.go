package plan

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
)

// Two plans are the same only if everything in them is, but for what this file leaves out. So a field that a later
// Terraform adds makes them differ. Terraform writes equal values as equal bytes, so no value is decoded, which could
// lose a difference.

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

// comparison collects the subjects of a plan, by the names that a message gives them.
type comparison struct {
	*Plan
	byName map[string]*subject
}

func (c comparison) add(name string, entry []byte, isSecret bool) {
	s := c.byName[name]
	if s == nil {
		s = &subject{}
		c.byName[name] = s
	}
	digest := sha256.Sum256(entry)
	s.entries = append(s.entries, digest[:])
	s.isSecret = s.isSecret || isSecret || c.Secrets().appearIn(string(entry))
}

func (p *Plan) subjects(options CompareOptions) map[string]*subject {
	c := comparison{p, map[string]*subject{}}
	for name, section := range p.sections {
		switch name {
		case "timestamp":
		case "planned_values": // It repeats the changes.
		case "checks": // The later plan is reviewed too, and more of its checks may be decided.
		case "prior_state", "relevant_attributes": // The changes show what matters of them, but for what addInputs adds.
		case "resource_drift":
			if options.RefreshOnly {
				c.addEach("the drift of ", section, p.Drift)
			}
		case "action_invocations":
			c.addEach("the invocation of ", section, p.ActionInvocations)
		case "resource_changes":
			c.addResourceChanges(section)
		case "output_changes":
			c.addOutputChanges(section)
		case "configuration":
			c.add("its configuration", appendInOrder(nil, section), false)
		case "variables":
			c.addVariables(options)
		default:
			c.add("its "+name, section, false)
		}
	}
	c.addInputs()
	return c.byName
}

func (c comparison) addEach(prefix string, section raw, resources []*Resource) {
	for i, entry := range section.elements() {
		c.add(prefix+resources[i].Address, entry, resources[i].sensitiveMask() != nil)
	}
}

// valueFields are the members of a change that describe the object, and not what is done to it.
var valueFields = []string{"before", "after", "after_unknown", "before_sensitive", "after_sensitive", "before_identity", "after_identity"}

func (c comparison) addResourceChanges(section raw) {
	for i, entry := range section.elements() {
		r := c.Resources[i]
		withoutValues := func() []byte {
			return append(without(entry, "change"), without(entry.member("change"), valueFields...)...)
		}
		switch id := r.before.member("id"); {
		case !r.NeedsApply():
			c.add(leftAlone, withoutValues(), false)
		case r.Does == Delete && id.text() != "":
			// A deletion is the same if the object is. Its other attributes move as the things around it are deleted.
			c.add("the change to "+r.Address, append(withoutValues(), id...), r.sensitiveMask() != nil)
		default:
			c.add("the change to "+r.Address, entry, r.sensitiveMask() != nil)
		}
	}
}

func (c comparison) addOutputChanges(section raw) {
	for name, entry := range section.members() {
		output := c.Outputs[string(name)]
		if output.Does == 0 {
			entry = without(entry, valueFields...)
		}
		c.add("the output "+string(name), entry, output.Does != 0 && parseMasks(output.sensitive[:]...) != nil)
	}
}

// addVariables leaves out the sensitive ones that reach no change, since credentials differ from job to job.
func (c comparison) addVariables(options CompareOptions) {
	declared := c.declaredVariables()
	for name, entry := range c.sections["variables"].members() {
		isSensitive := declared[string(name)].Sensitive
		if (!isSensitive || slices.Contains(options.AppliedSecrets, string(name))) && !slices.Contains(options.IgnoredVariables, string(name)) {
			c.add("the variable "+string(name), entry, isSensitive)
		}
	}
}

// appendInOrder encodes a part of a configuration with each list of references sorted. Terraform takes some of them
// from a Go map, as for a block that is written as an attribute.
func appendInOrder(encoded []byte, value raw) []byte {
	if !bytes.Contains(value, []byte(`"references"`)) || value[0] == '"' {
		return append(encoded, value...)
	}
	encoded = append(encoded, value[0])
	for _, element := range value.elements() {
		encoded = append(appendInOrder(encoded, element), ',')
	}
	for name, member := range value.members() {
		encoded = fmt.Appendf(encoded, "%q:", name)
		switch references := []string(nil); {
		case string(name) == "constant_value":
			encoded = append(encoded, member...)
		case string(name) == "references" && member[0] == '[' && member.decode(&references):
			slices.Sort(references)
			encoded = fmt.Appendf(encoded, "%q", references)
		default:
			encoded = appendInOrder(encoded, member)
		}
	}
	return append(encoded, ';')
}

// without encodes the members of an object but for the named ones.
func without(object raw, names ...string) (rest []byte) {
	for name, value := range object.members() {
		if !slices.Contains(names, string(name)) {
			rest = fmt.Appendf(rest, "%q:%s,", name, value)
		}
	}
	return rest
}
