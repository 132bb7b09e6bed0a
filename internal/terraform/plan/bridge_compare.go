package plan

import (
	"bytes"
	"cmp"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// This file keeps Plan.Fingerprint, Fingerprint and CompareOptions working until their callers use package compare.
// That package imports this one, so aliases cannot do it.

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
	s.isSecret = s.isSecret || isSecret || c.Secrets().AppearIn(string(entry))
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

func (c comparison) addEach(prefix string, section rawjson.Value, resources []*Resource) {
	for i, entry := range section.Elements() {
		c.add(prefix+resources[i].Address, entry, resources[i].SensitiveMask() != nil)
	}
}

// valueFields are the members of a change that describe the object, and not what is done to it.
var valueFields = []string{"before", "after", "after_unknown", "before_sensitive", "after_sensitive", "before_identity", "after_identity"}

func (c comparison) addResourceChanges(section rawjson.Value) {
	for i, entry := range section.Elements() {
		r := c.Resources[i]
		withoutValues := func() []byte {
			return append(without(entry, "change"), without(entry.Member("change"), valueFields...)...)
		}
		switch id := r.before.Member("id"); {
		case !r.NeedsApply():
			c.add(leftAlone, withoutValues(), false)
		case r.Does == Delete && id.Text() != "":
			// A deletion is the same if the object is. Its other attributes move as the things around it are deleted.
			c.add("the change to "+r.Address, append(withoutValues(), id...), r.SensitiveMask() != nil)
		default:
			c.add("the change to "+r.Address, entry, r.SensitiveMask() != nil)
		}
	}
}

func (c comparison) addOutputChanges(section rawjson.Value) {
	for name, entry := range section.Members() {
		output := c.Outputs[string(name)]
		if output.Does == 0 {
			entry = without(entry, valueFields...)
		}
		c.add("the output "+string(name), entry, output.Does != 0 && output.SensitiveMask() != nil)
	}
}

// addVariables leaves out the sensitive ones that reach no change, since credentials differ from job to job.
func (c comparison) addVariables(options CompareOptions) {
	declared := c.declaredVariables()
	for name, entry := range c.sections["variables"].Members() {
		isSensitive := declared[string(name)].Sensitive
		if (!isSensitive || slices.Contains(options.AppliedSecrets, string(name))) && !slices.Contains(options.IgnoredVariables, string(name)) {
			c.add("the variable "+string(name), entry, isSensitive)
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

// What a data source has read can reach an apply without showing in the changes: through a value that is known only
// after apply, or through a provisioner. Comparing all that was read would make a root outdated by every output of
// its upstream roots, so the references are followed as far as the plan shows them.

// inputs finds what such values may be computed from.
type inputs struct {
	comparison
	// read holds the data sources that were read during the plan, by block.
	read map[string][]*Resource
	// followed holds the references that were added, with their modules.
	followed map[string]bool
}

func (c comparison) addInputs() {
	in := inputs{c, map[string][]*Resource{}, map[string]bool{}}
	for _, r := range c.Resources {
		if r.Mode == addrs.Data && r.Does == 0 {
			in.read[addrs.WithoutKeys(r.Address)] = append(in.read[addrs.WithoutKeys(r.Address)], r)
		}
	}
	switch {
	case len(in.read) == 0:
	case !in.followProvisioners() || slices.ContainsFunc(c.ActionInvocations, (*Resource).HasUnknowns):
		for block := range in.read {
			in.addRead(block, nil)
		}
	case !in.followUnknowns():
		// Terraform lists the attributes that feed its changes, though 1.15 stops at one without a fixed type, such as outputs.
		for _, relevant := range c.sections["relevant_attributes"].Elements() {
			in.addRead(addrs.WithoutKeys(relevant.Member("resource").Text()), relevant.Member("attribute").Elements())
		}
	}
}

// followProvisioners reports whether it could follow every reference. One that runs at a deletion reads only its own resource.
func (in inputs) followProvisioners() (complete bool) {
	complete = true
	for _, r := range in.Resources {
		if block := in.Configuration().Block(r.Address); block != nil && r.Does.Any(Create) {
			for _, provisioner := range block.Provisioners {
				for _, argument := range provisioner.Arguments {
					complete = in.follow(block.Module, argument) && complete
				}
			}
		}
	}
	return complete
}

// followUnknowns reports whether it could follow every reference.
func (in inputs) followUnknowns() (complete bool) {
	configuration := in.Configuration()
	if len(configuration.Modules) == 0 {
		return false
	}
	complete = true
	for _, output := range configuration.Modules[0].Outputs {
		if change := in.Outputs[output.Name]; change != nil && change.HasUnknowns() {
			complete = in.follow(output.Module, output.Expression) && complete
		}
	}
	for _, r := range in.Resources {
		block, unknown := configuration.Block(r.Address), r.UnknownMask()
		if unknown == nil || !r.NeedsApply() {
			continue
		}
		if block == nil || unknown.CoversAll() {
			complete = false
			continue
		}
		for name, part := range unknown.Parts() {
			// The configuration leaves out dynamic blocks, so they may be behind any attribute that is partly known.
			argument := block.Arguments[name]
			complete = in.follow(block.Module, argument) && (part.CoversAll() || argument != nil && len(argument.Blocks) == 0) && complete
		}
	}
	return complete
}

// follow adds the data that an expression names, and reports whether it can reach no other.
func (in inputs) follow(m *Module, e *Expression) (complete bool) {
	complete = true
	previous := ""
	for _, reference := range e.AllReferences() {
		isShorterForm := strings.HasPrefix(previous, reference+".") || strings.HasPrefix(previous, reference+"[")
		previous = reference
		switch first, _, _ := strings.Cut(reference, "."); {
		case first == "local" || first == "module" || first == "each" && reference != "each.key" || first == "var" && m.Parent != nil:
			complete = false
		case first == "data" && !isShorterForm:
			block, path := splitDataReference(reference)
			in.addRead(m.Prefix()+block, path)
		}
	}
	return complete
}

// splitDataReference returns the block that a reference names, and the path within each of its instances.
func splitDataReference(reference string) (block string, path []rawjson.Value) {
	const stepsOfABlock = 3 // data, the type and the name
	count := 0
	for step, end := range addrs.Steps(reference) {
		switch count++; {
		case count <= stepsOfABlock:
			block = reference[:end]
		case !strings.HasPrefix(step, "["):
			path = append(path, rawjson.Value(strconv.Quote(step)))
		case path != nil:
			path = append(path, rawjson.Value(strings.Trim(step, "[]")))
		}
	}
	return block, path
}

func (in inputs) addRead(block string, path []rawjson.Value) {
	key := fmt.Sprintf("%s %s", block, path)
	if in.followed[key] {
		return
	}
	in.followed[key] = true
	for _, r := range in.read[block] {
		in.add("what "+r.Address+" has read", append([]byte(key), valueAt(r.after, path)...), r.SensitiveMask() != nil)
	}
}

// valueAt follows a path of keys and indexes as far as it leads.
func valueAt(r rawjson.Value, path []rawjson.Value) rawjson.Value {
	for _, step := range path {
		var next rawjson.Value
		if index, err := strconv.Atoi(string(step)); err != nil {
			next = r.Member(step.Text())
		} else if elements := r.Elements(); index >= 0 && index < len(elements) {
			next = elements[index]
		}
		if next == nil {
			break
		}
		r = next
	}
	return r
}

// Fingerprint identifies all that a plan would do, so that a later plan can be compared with it.
// It may be stored where the plan's secrets may not.
type Fingerprint struct {
	CompareOptions
	Salt string `json:"salt"`
	// Whole decides whether two plans are the same. It covers secrets, so it is slow to compute, as the hash of a password is.
	Whole string `json:"whole"`
	// Subjects only serves to say what differs. It has a digest for each, or none if the subject holds a secret.
	Subjects map[string]string `json:"subjects"`
}

// CompareOptions say what a plan's JSON does not.
type CompareOptions struct {
	// RefreshOnly is set if recording the drift is what the plan is for.
	RefreshOnly bool `json:"refresh_only,omitempty"`
	// IgnoredVariables are the ephemeral ones.
	IgnoredVariables []string `json:"ignored_variables,omitempty"`
	// AppliedSecrets are the sensitive variables that the changes may be computed from.
	AppliedSecrets []string `json:"applied_secrets,omitempty"`
}

// Fingerprint is replaced by compare.Take. It takes a plan that was read from JSON. Any other gives one from which every plan differs.
func (p *Plan) Fingerprint(options CompareOptions) Fingerprint {
	return p.fingerprint(options, rand.Text())
}

func (p *Plan) fingerprint(options CompareOptions, salt string) Fingerprint {
	f := Fingerprint{CompareOptions: options, Salt: salt, Subjects: map[string]string{}}
	if p.sections == nil {
		return f
	}
	var all []byte
	subjects := p.subjects(options)
	for _, name := range slices.Sorted(maps.Keys(subjects)) {
		digest, isSecret := subjects[name].digest(), subjects[name].isSecret
		all = fmt.Appendf(all, "%q %s\n", name, digest)
		const enoughToTellApart = 16
		if f.Subjects[name] = digest[:enoughToTellApart]; isSecret {
			f.Subjects[name] = ""
		}
	}
	const rounds = 100_000
	whole, err := pbkdf2.Key(sha256.New, string(all), []byte(salt), rounds, sha256.Size)
	if err == nil {
		f.Whole = hex.EncodeToString(whole)
	}
	return f
}

// Difference returns "" if a later plan does the same as the one that was reviewed.
// Otherwise it returns a clause that says what differs, without any value.
func (f Fingerprint) Difference(later *Plan) string {
	other := later.fingerprint(f.CompareOptions, f.Salt)
	switch {
	case f.Whole == "" || other.Whole == "":
		return "it cannot be compared with the reviewed plan"
	case f.Whole == other.Whole:
		return ""
	}
	var differing, secret []string
	names := slices.AppendSeq(slices.Collect(maps.Keys(f.Subjects)), maps.Keys(other.Subjects))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		reviewed, wasReviewed := f.Subjects[name]
		planned, isPlanned := other.Subjects[name]
		if wasReviewed == isPlanned && (reviewed == "" || planned == "") {
			secret = append(secret, name)
		} else if reviewed != planned || wasReviewed != isPlanned {
			differing = append(differing, name)
		}
	}
	// A resource that gains or loses a change also leaves or joins the rest.
	if len(differing) > 1 {
		differing = slices.DeleteFunc(differing, func(name string) bool { return name == leftAlone })
	}
	const mostNamed = 3
	if differing != nil {
		return "it differs from the reviewed plan in " + logtext.List(differing, "and", mostNamed)
	}
	return "it differs from the reviewed plan in " + cmp.Or(logtext.List(secret, "or", mostNamed), "a sensitive value")
}
