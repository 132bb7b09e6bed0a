package roots

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
)

// checkSharedStates rejects a selected root whose state is also that of another known root. Each would delete what
// the other creates. Two states of one name count as one, unless they are known to be on different servers.
func checkSharedStates(selected, known []*Root) error {
	isSelected := graph.Set(selected)
	earlier := map[string][]*Root{}
	for _, root := range filter(known, hasState) {
		name := root.state.Name()
		if name == "" {
			name = backendInputs(root)
		}
		for _, other := range earlier[name] {
			answer := root.state.Compare(other.state)
			if answer == backend.Different || !isSelected[root] && !isSelected[other] {
				continue
			}
			advice := "Give each its own backend key or workspace"
			if root.lacksWorkspace() && other.lacksWorkspace() {
				advice = "Both are in the default workspace, for which their prefixes do not count. " +
					"Give each its workspace in a root block, as tfassert roots shows"
			} else if answer == backend.CannotTell && root.state.IsNamed() {
				advice += ". If they are in different clouds or on different servers, say so in both backends"
			}
			return fmt.Errorf("the roots %s and %s would share one state, "+
				"and each would delete the other's resources\n%s",
				other.Name, root.Name, advice)
		}
		earlier[name] = append(earlier[name], root)
	}
	return nil
}

// neighbours returns the project's roots that the run has not come across, if one may share a state with a selected
// root. They are prepared without our environment and flags: a pipeline that plans one folder in each job gives each
// job its own workspace or backend settings.
func (e *explorer) neighbours(selected, known []*Root, invocation Invocation) (neighbours []*Root) {
	top := e.top()
	namesItsState := func(root *Root) bool { return root.backend.Type != "" && root.state.IsNamed() }
	if e.discovery.start == top || filepath.Dir(top) == top || !slices.ContainsFunc(selected, namesItsState) {
		return nil
	}
	// Another team's mistake does not stop this run.
	_, _ = e.discovery.rootsBelow(top)
	isKnown := graph.Set(known)
	for _, root := range e.catalog.all {
		if !isKnown[root] {
			neighbours = append(neighbours, &Root{Name: root.Name, ID: root.ID, Path: root.Path, Settings: root.Settings})
		}
	}
	e.preparer.prepare(neighbours, Invocation{Finder: invocation.Finder})
	return filter(neighbours, namesItsState)
}

// hasState is false for a root that Terraform would reject before it touches any state.
func hasState(root *Root) bool {
	if root.evaluation == nil || root.Tree.Module.Problems != nil {
		return false
	}
	return root.state.IsNamed() || root.OwnsDataDir || !root.backend.LacksSetting()
}

// backendInputs identifies all that a state's name may be made from. The same inputs give the same state, even if we
// cannot tell which.
func backendInputs(root *Root) string {
	if !root.backend.Settings.AreKnown() {
		return digest.Of(root.backend.Digest(), root.backend.Workspace, root.Environment,
			root.Dir, root.VariableFlags(), root.BackendSettings)
	}
	environment := maps.Clone(root.Environment)
	maps.DeleteFunc(environment, func(name, _ string) bool { return strings.HasPrefix(name, "TF_VAR_") })
	return digest.Of(root.backend.Digest(), root.backend.Workspace, environment)
}

// describeUncheckedStates names the selected roots that [checkSharedStates] could not tell apart from another root.
func describeUncheckedStates(selected, known []*Root) []string {
	unchecked := filter(selected, func(root *Root) bool {
		if root.state.IsNamed() || !hasState(root) || root.backend.LacksSetting() {
			return false
		}
		return slices.ContainsFunc(known, func(other *Root) bool {
			return other != root && other.evaluation != nil && root.state.Compare(other.state) != backend.Different
		})
	})
	if len(unchecked) == 0 {
		return nil
	}
	names := strings.Join(slices.Sorted(slices.Values(Names(unchecked))), ", ")
	return []string{"It cannot be told where these roots keep their states, " +
		"so they may share one with another root: " + names + "."}
}
