package compare

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// What a data source has read can reach an apply without showing in the changes: through a value that is known only
// after apply, or through a provisioner. Comparing all that was read would make a root outdated by every output of
// its upstream roots, so the references are followed as far as the plan shows them. It shows no locals, so the
// source says what lies beyond.

// DataReads keeps the data sources among some references, which are given as the steps after each block's address.
// A path ends before its first computed step, which is "".
func DataReads(references map[string][][]string) map[string][][]string {
	reads := map[string][][]string{}
	for block, paths := range references {
		if !strings.HasPrefix(addrs.Parse(block).Block, addrs.Data+".") {
			continue
		}
		for _, path := range paths {
			if computed := slices.Index(path, ""); computed >= 0 {
				path = path[:computed]
			}
			reads[block] = append(reads[block], append([]string{}, path...))
		}
		slices.SortFunc(reads[block], slices.Compare)
		reads[block] = slices.CompactFunc(reads[block], slices.Equal)
	}
	return reads
}

// inputs finds what such values may be computed from.
type inputs struct {
	plan     *plan.Plan
	subjects subjects
	// read holds the data sources that were read during the plan, by block.
	read map[string][]*plan.Resource
	// followed holds the references that were added, with their modules.
	followed map[string]bool
	// tellsAbsence compares a key that an object lacks as just that. Without it, all of the object is compared.
	tellsAbsence bool
}

func addInputs(all subjects, dataReads map[string][][]string) {
	in := inputs{plan: all.plan, subjects: all, read: map[string][]*plan.Resource{}, followed: map[string]bool{}}
	for _, r := range in.plan.Resources {
		if r.Mode == addrs.Data && r.Does == 0 {
			in.read[addrs.WithoutKeys(r.Address)] = append(in.read[addrs.WithoutKeys(r.Address)], r)
		}
	}
	hasUnknownActions := slices.ContainsFunc(in.plan.ActionInvocations, (*plan.Resource).HasUnknowns)
	in.tellsAbsence = dataReads != nil
	switch {
	case len(in.read) == 0:
	case dataReads != nil:
		// The plan comes first, since it tells the arguments that are unknown from those that the changes show.
		// It does not show where a provisioner connects to.
		if slices.ContainsFunc(in.plan.Resources, in.isProvisioned) || hasUnknownActions || !in.followUnknowns() {
			in.addReads(dataReads)
		}
	case !in.followProvisioners() || hasUnknownActions:
		for block := range in.read {
			in.addRead(block, nil)
		}
	case !in.followUnknowns():
		// Terraform lists the attributes that feed its changes.
		// Version 1.15 stops at one without a fixed type, such as outputs.
		for _, relevant := range in.plan.Sections()["relevant_attributes"].Elements() {
			in.addRead(addrs.WithoutKeys(relevant.Member("resource").Text()), relevant.Member("attribute").Elements())
		}
	}
}

func (in inputs) isProvisioned(r *plan.Resource) bool {
	block := in.plan.Configuration().Block(r.Address)
	return block != nil && r.Does.Any(plan.Create) && len(block.Provisioners) > 0
}

// followProvisioners adds the data that provisioners read, and reports whether it could follow every reference.
// A provisioner that runs at a deletion reads only its own resource.
func (in inputs) followProvisioners() (complete bool) {
	complete = true
	for _, r := range in.plan.Resources {
		if block := in.plan.Configuration().Block(r.Address); block != nil && r.Does.Any(plan.Create) {
			for _, provisioner := range block.Provisioners {
				for _, argument := range provisioner.Arguments {
					complete = in.follow(block.Module, argument) && complete
				}
			}
		}
	}
	return complete
}

// followUnknowns adds the data that unknown values are computed from, and reports whether it could follow every
// reference.
func (in inputs) followUnknowns() (complete bool) {
	configuration := in.plan.Configuration()
	if len(configuration.Modules) == 0 {
		return false
	}
	complete = true
	for _, output := range configuration.Modules[0].Outputs {
		if change := in.plan.Outputs[output.Name]; change != nil && change.HasUnknowns() {
			complete = in.follow(output.Module, output.Expression) && complete
		}
	}
	for _, r := range in.plan.Resources {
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
			isPlainArgument := argument != nil && len(argument.Blocks) == 0
			mayBeDynamic := !part.CoversAll() && !isPlainArgument
			complete = in.follow(block.Module, argument) && !mayBeDynamic && complete
		}
	}
	return complete
}

// follow adds the data that an expression names. It returns false if the expression may also reach data indirectly.
func (in inputs) follow(m *plan.Module, e *plan.Expression) (complete bool) {
	complete = true
	previous := ""
	for _, reference := range e.AllReferences() {
		isShorterForm := strings.HasPrefix(previous, reference+".") || strings.HasPrefix(previous, reference+"[")
		previous = reference
		switch addrs.FirstStep(reference) {
		case "local", "module":
			complete = false
		case "each":
			complete = complete && reference == "each.key"
		case "var":
			complete = complete && m.Parent == nil
		case "data":
			if !isShorterForm {
				block, path := splitDataReference(reference)
				in.addRead(m.Prefix()+block, path)
			}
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
		case !addrs.IsKey(step):
			path = append(path, rawjson.Value(strconv.Quote(step)))
		case path != nil:
			path = append(path, rawjson.Value(strings.Trim(step, "[]")))
		}
	}
	return block, path
}

func (in inputs) addReads(reads map[string][][]string) {
	for block, paths := range reads {
		for _, names := range paths {
			var path []rawjson.Value
			for _, name := range names {
				quoted, _ := jsontext.AppendQuote(nil, name)
				path = append(path, quoted)
			}
			in.addRead(block, path)
		}
	}
}

func (in inputs) addRead(block string, path []rawjson.Value) {
	key := fmt.Sprintf("%s %s", block, path)
	if in.followed[key] {
		return
	}
	in.followed[key] = true
	for _, r := range in.read[block] {
		entry := append([]byte(key), in.valueAt(r.JSON(plan.After), path)...)
		in.subjects.add("what "+r.Address+" has read", entry, r.SensitiveMask() != nil)
	}
}

// valueAt follows a path of keys and indexes as far as it leads.
func (in inputs) valueAt(r rawjson.Value, path []rawjson.Value) rawjson.Value {
	for i, step := range path {
		var next rawjson.Value
		if index, err := strconv.Atoi(string(step)); err != nil {
			next = r.Member(step.Text())
			if next == nil && in.tellsAbsence && step.Text() != "" && bytes.HasPrefix(r, []byte("{")) {
				return fmt.Appendf(nil, "%d steps lead to nothing", i+1)
			}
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
