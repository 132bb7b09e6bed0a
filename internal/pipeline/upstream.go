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
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

// upstream is the roots that come before one root in a plan run. None of them is applied yet, so this root's plan may
// read outputs that are about to change, or fail on something that is about to be created.
type upstream struct {
	// root is the one that is being planned.
	root    *roots.Root
	earlier []earlierRoot
}

// earlierRoot is a root whose job has ended.
type earlierRoot struct {
	root *roots.Root
	// isWaiting is set if it has no plan, because it waits for another root itself.
	isWaiting bool
	pending   *pendingApply
}

// reads yields each terraform_remote_state that reads the state of an earlier root, with that root.
func (u upstream) reads(yield func(roots.StateRead, earlierRoot) bool) {
	for _, read := range u.root.Reads {
		i := slices.IndexFunc(u.earlier, func(e earlierRoot) bool { return e.root == read.Owner })
		if i >= 0 && !yield(read, u.earlier[i]) {
			return
		}
	}
}

// mayChangeOutputs names the roots whose apply may change an output that this one reads.
func (u upstream) mayChangeOutputs() (names []string) {
	for read, owner := range u.reads {
		isRead := func(output string) bool { return readsOutput(read, output) }
		if owner.isWaiting || slices.ContainsFunc(owner.pending.changedOutputs, isRead) {
			names = append(names, owner.root.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// outgoingSecrets returns the secrets that the pending applies take out of outputs.
func (u upstream) outgoingSecrets() (values []cty.Value) {
	for _, earlier := range u.earlier {
		values = append(values, earlier.pending.outgoingSecrets...)
	}
	return values
}

// reasonToWait says which pending apply would fix the errors of a plan. It returns "" unless every error
// is explained in that way, so that a mistake in the root itself still fails.
func (u upstream) reasonToWait(errs cli.Diagnostics) (reason string) {
	if len(u.earlier) == 0 {
		return ""
	}
	evaluation := eval.New(u.root.Tree)
	for _, e := range errs {
		if isRepeat(e, errs) {
			continue
		}
		owner, missing := u.missingState(e)
		if owner == nil {
			owner, missing = u.missingResource(e, evaluation)
		}
		if owner == nil {
			owner, missing = u.changingOutput(e.Address, u.positionOf(e))
		}
		if owner == nil {
			return ""
		}
		reason = fmt.Sprintf("It cannot be planned until %s is applied, since it reads %s.", owner.Name, missing)
	}
	return reason
}

// reasonToReviewLater is [upstream.reasonToWait] for the findings that block a plan.
func (u upstream) reasonToReviewLater(findings []result.Finding) (reason string) {
	for _, finding := range findings {
		owner, output := u.changingOutput(finding.Address, config.Position{})
		if owner == nil {
			return ""
		}
		reason = fmt.Sprintf("It cannot be reviewed until %s is applied. For now the rule %s blocks it, but it reads %s.",
			owner.Name, finding.Rule, output)
	}
	return reason
}

// changingOutput finds the root that is about to change an output on which a block, or the expression on a line, rests.
func (u upstream) changingOutput(address string, at config.Position) (_ *roots.Root, what string) {
	if len(u.mayChangeOutputs()) == 0 {
		return nil, ""
	}
	tree, err := eval.WithInstalled(u.root.Tree, u.root.DataDir())
	if err != nil {
		return nil, ""
	}
	reads := tree.AllFeedersOf(address, at).Reads
	for read, owner := range u.reads {
		for _, steps := range reads[addrs.WithoutKeys(read.Address)] {
			steps = append(slices.Clip(steps), "", "")
			isRead := func(output string) bool { return steps[0] == "" || steps[1] == "" || steps[1] == output }
			if i := slices.IndexFunc(owner.pending.changedOutputs, isRead); i >= 0 {
				return owner.root, "the changing output " + owner.pending.changedOutputs[i]
			} else if owner.isWaiting {
				return owner.root, "outputs that may change"
			}
		}
	}
	return nil, ""
}

func (u upstream) positionOf(e cli.Diagnostic) config.Position {
	if e.Range == nil {
		return config.Position{}
	}
	return config.Position{File: u.root.Workdir.Path(e.Range.Filename), Line: e.Range.Start.Line}
}

// missingState finds the root that is about to create the remote state, or the output, that an error is about.
func (u upstream) missingState(e cli.Diagnostic) (_ *roots.Root, missing string) {
	for read, owner := range u.reads {
		isFirst, added := owner.pending.isFirst, owner.pending.addedOutputs
		if owner.isWaiting {
			// Without a plan, its state and each output that it declares may be still to come.
			isFirst, added = true, slices.Collect(maps.Keys(owner.root.Tree.Module.Outputs))
		}
		// Diagnostics have no codes, so this one is known by its text.
		if isFirst && read.MayBeAt(e.Address) && e.Summary == "Unable to find remote state" {
			return owner.root, "that root's state"
		}
		for _, name := range added {
			isAboutOutput := e.Highlight() == "."+name || e.Highlight() == "["+strconv.Quote(name)+"]"
			if isAboutOutput && readsOutput(read, name) {
				return owner.root, "the new output " + name
			}
		}
	}
	return nil, ""
}

// missingResource finds the root that is about to create what a data source, or a file function, could not read.
func (u upstream) missingResource(e cli.Diagnostic, evaluation *eval.Evaluation) (_ *roots.Root, missing string) {
	resourceType, arguments := u.failedDataSource(e, evaluation)
	files := u.missingFiles(e, evaluation)
	if resourceType == "local_file" {
		// The same name can be another file in another root.
		resourceType, files = "", []string{u.root.Workdir.Path(stringAt(arguments, "filename"))}
	}
	for _, owner := range u.earlier {
		for _, created := range owner.pending.created {
			file := owner.root.Workdir.Path(stringAt(created.values, "filename"))
			createsFile := created.Type == "local_file" && slices.Contains(files, file)
			if createsFile || created.Type == resourceType && hasValues(created.values, arguments) {
				return owner.root, "the new " + created.Address
			}
		}
	}
	return nil, ""
}

// failedDataSource returns the type and the arguments of the data source that an error is about, if any.
// The error of one of its conditions has another line, and does not count.
func (u upstream) failedDataSource(e cli.Diagnostic, evaluation *eval.Evaluation) (string, cty.Value) {
	block := u.root.Tree.Resource(e.Address)
	if block == nil || e.Range == nil {
		return "", cty.NilVal
	}
	isLookup := block.Mode == addrs.Data && !gate.IsType(block.Type)
	if !isLookup || e.Range.Start.Line != block.Position.Line {
		return "", cty.NilVal
	}
	module, _ := u.root.Tree.Find(e.Address)
	for _, instance := range evaluation.Arguments(module, block.Block) {
		if instance.Address == e.Address {
			arguments, _ := instance.Arguments.UnmarkDeep()
			return block.Type, arguments
		}
	}
	return "", cty.NilVal
}

// missingFiles returns the files that the line of an error names, and that do not exist.
func (u upstream) missingFiles(e cli.Diagnostic, evaluation *eval.Evaluation) (files []string) {
	if e.Summary != "Invalid function argument" {
		return nil
	}
	at := u.positionOf(e)
	for _, path := range evaluation.Paths() {
		if _, err := os.Stat(path.Pattern.Base); path.Position == at && path.Pattern.IsLiteral() && err != nil {
			files = append(files, path.Pattern.Base)
		}
	}
	return files
}

func readsOutput(read roots.StateRead, output string) bool {
	return read.AllOutputs || slices.Contains(read.Outputs, output)
}

// isRepeat recognises the second error that OpenTofu gives for each remote state that fails.
func isRepeat(e cli.Diagnostic, errs cli.Diagnostics) bool {
	address, found := strings.CutSuffix(e.Summary, ": Unable to read remote state")
	return found && slices.ContainsFunc(errs, func(first cli.Diagnostic) bool { return first.Address == address })
}

// hasValues reports whether an object has each of the wanted values, at any depth. It is false if none is wanted.
func hasValues(object, wanted cty.Value) bool {
	hasKeys := func(v cty.Value) bool { return v.Type().IsObjectType() || v.Type().IsMapType() }
	switch {
	case !isSet(object) || !isSet(wanted):
		return false
	case !hasKeys(object) || !hasKeys(wanted):
		return object.RawEquals(wanted)
	}
	has := object.AsValueMap()
	for key, value := range wanted.AsValueMap() {
		if own, ok := has[key]; !ok || !hasValues(own, value) {
			return false
		}
	}
	return wanted.LengthInt() > 0
}

// stringAt returns an attribute of an object, or "" if that is no known string.
func stringAt(object cty.Value, name string) string {
	value, err := cty.GetAttrPath(name).Apply(object)
	if err == nil && isSet(value) && value.Type() == cty.String {
		return value.AsString()
	}
	return ""
}

func isSet(value cty.Value) bool {
	return value.IsKnown() && !value.IsNull()
}
