package pipeline

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// awaits says which pending apply would mend the errors of a plan. It returns "" unless every error
// is explained in that way, so that a mistake in the root itself still fails.
func (j *job) awaits(errs cli.Diagnostics) (reason string) {
	if len(j.after) == 0 {
		return ""
	}
	evaluation := j.root.Tree.Evaluate()
	for _, e := range errs {
		if isEcho(e, errs) {
			continue
		}
		owner, missing := j.awaitedState(e)
		if owner == nil {
			owner, missing = j.awaitedResource(e, evaluation)
		}
		if owner == nil {
			return ""
		}
		reason = fmt.Sprintf("It cannot be planned until %s is applied, since it reads %s.", owner.root.Name, missing)
	}
	return reason
}

// isEcho recognises the second error that OpenTofu gives for each remote state that fails.
func isEcho(e cli.Diagnostic, errs cli.Diagnostics) bool {
	address, found := strings.CutSuffix(e.Summary, ": Unable to read remote state")
	return found && slices.ContainsFunc(errs, func(first cli.Diagnostic) bool { return first.Address == address })
}

// awaitedState finds the root that is about to make the remote state, or the output of one, that an error misses.
func (j *job) awaitedState(e cli.Diagnostic) (owner *job, missing string) {
	for _, read := range j.upstreamReads() {
		isFirst, added := read.owner.pending.isFirst, read.owner.pending.addedOutputs
		if read.owner.outcome.Status == result.Waiting {
			// Without a plan, its state and each output that it declares may be still to come.
			isFirst, added = true, slices.Collect(maps.Keys(read.owner.root.Tree.Module.Outputs))
		}
		if isFirst && isInstance(e.Address, read.Address) && e.Summary == "Unable to find remote state" {
			return read.owner, "that root's state"
		}
		for _, name := range added {
			if step := e.Highlight(); read.includes(name) && (step == "."+name || step == "["+strconv.Quote(name)+"]") {
				return read.owner, "the new output " + name
			}
		}
	}
	return nil, ""
}

// isInstance compares Terraform's address with one from the source, in which any key will do for [*].
func isInstance(address, fromSource string) bool {
	return address == fromSource || strings.Contains(fromSource, "[*]") && addrs.WithoutKeys(address) == addrs.WithoutKeys(fromSource)
}

// awaitedResource finds the root that is about to create what a data source, or a function of files, could not read.
func (j *job) awaitedResource(e cli.Diagnostic, evaluation *config.Evaluation) (owner *job, missing string) {
	resourceType, arguments := j.failedLookup(e, evaluation)
	files := j.missingFiles(e, evaluation)
	if resourceType == "local_file" {
		// The same name can be another file in another root.
		resourceType, files = "", []string{j.root.Place.Path(stringAt(arguments, "filename"))}
	}
	earlier := j.earlier()
	for _, root := range j.run.selection.Roots {
		if owner = earlier[root]; owner == nil {
			continue
		}
		for _, created := range owner.pending.created {
			makesFile := created.Type == "local_file" && slices.Contains(files, root.Place.Path(stringAt(created.values, "filename")))
			if makesFile || created.Type == resourceType && holds(created.values, arguments) {
				return owner, "the new " + created.Address
			}
		}
	}
	return nil, ""
}

// failedLookup returns the type and the arguments of the data source that an error is about, if it is about one.
// The error of one of its conditions is not.
func (j *job) failedLookup(e cli.Diagnostic, evaluation *config.Evaluation) (resourceType string, arguments cty.Value) {
	block := j.root.Tree.Resource(e.Address)
	if block == nil || block.Mode != addrs.Data || gate.IsType(block.Type) || e.Range == nil || e.Range.Start.Line != block.Line {
		return "", cty.NilVal
	}
	module, _ := j.root.Tree.Find(e.Address)
	for _, instance := range evaluation.Arguments(module, block.Block) {
		if instance.Address == e.Address {
			arguments, _ = instance.Arguments.UnmarkDeep()
			return block.Type, arguments
		}
	}
	return "", cty.NilVal
}

// missingFiles returns those that the line of an error names, and that do not exist.
func (j *job) missingFiles(e cli.Diagnostic, evaluation *config.Evaluation) (files []string) {
	if e.Range == nil || e.Summary != "Invalid function argument" {
		return nil
	}
	at := config.Position{File: j.root.Place.Path(e.Range.Filename), Line: e.Range.Start.Line}
	for _, path := range evaluation.Paths() {
		if _, err := os.Stat(path.Base); path.Position == at && !path.IsPattern() && err != nil {
			files = append(files, path.Base)
		}
	}
	return files
}

// holds reports whether an object has each of the wanted values, of which there must be some, at any depth of keys.
func holds(object, wanted cty.Value) bool {
	hasKeys := func(v cty.Value) bool { return v.Type().IsObjectType() || v.Type().IsMapType() }
	switch {
	case !object.IsKnown() || !wanted.IsKnown() || object.IsNull() || wanted.IsNull():
		return false
	case !hasKeys(object) || !hasKeys(wanted):
		return object.RawEquals(wanted)
	}
	has := object.AsValueMap()
	for key, value := range wanted.AsValueMap() {
		if own, ok := has[key]; !ok || !holds(own, value) {
			return false
		}
	}
	return wanted.LengthInt() > 0
}

// stringAt returns an attribute of an object, or "" if that is no known string.
func stringAt(object cty.Value, name string) string {
	value, err := cty.GetAttrPath(name).Apply(object)
	if err != nil || !value.IsKnown() || value.IsNull() || value.Type() != cty.String {
		return ""
	}
	return value.AsString()
}
