package roots

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots/changed"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// mergeBase compares the project with what it was at the merge base, for what the working tree alone cannot tell.
type mergeBase struct {
	present  *explorer
	detector *changed.Detector
	tree     *changed.BaseTree

	// redefined gives the reason for each root whose declaration or rules have changed.
	redefined map[*Root]string
	// abandoned holds the roots of the merge base whose state no root has now, and findings reports them.
	abandoned []*Root
	findings  []result.Finding
	// moved holds the findings about roots that have left a rule behind. Each has its root's name for an address.
	moved []result.Finding
	// edits names the rules, waivers and baselines that differ.
	edits []string
	notes []string
}

const newDeclaration = "its declaration is new, or changed"

// compareWithMergeBase exports files only if a rules file or what it reads has changed, or a root may have had another
// state. For most commits that is not so.
func compareWithMergeBase(e *explorer, detector *changed.Detector, chosen []*Root, request Request) (*mergeBase, error) {
	m := &mergeBase{present: e, detector: detector, redefined: map[*Root]string{}}
	m.noteEditedBaselines(chosen)
	backendFiles := detector.FormerBackendFiles(&e.preparer.loader)
	rulesMayDiffer := detector.MayChangeRules(e.catalog.filesOf(chosen))
	needsOtherFiles := false
	for _, root := range chosen {
		if root.unusable != nil {
			continue
		}
		block := root.Tree.Module.Backend
		if block == nil || !block.UsesVariables() && root.BackendFiles == nil && root.InitFlags.Values("-backend-config") == nil {
			continue
		}
		// More than its backend block says where its state is.
		if detector.ChangesAny(slices.Concat(root.plannedWith(), root.Tree.Root.VariableFiles())) {
			backendFiles = append(backendFiles, block.Position.File)
		}
		isInRoot := func(file string) bool { return filepath.Dir(file) == root.Dir }
		needsOtherFiles = needsOtherFiles || slices.ContainsFunc(backendFiles, isInRoot)
	}
	var err error
	switch {
	case rulesMayDiffer || needsOtherFiles:
		m.tree, err = detector.Export(nil)
	case backendFiles != nil:
		m.tree, err = detector.Export(backendFiles)
	default:
		return m, nil
	}
	if err != nil {
		return nil, err
	}
	defer m.tree.Close()

	var former []*Root
	if rulesMayDiffer {
		former = m.compareDeclarations(chosen, request.Sources)
	}
	former = append(former, m.formerRootsOf(backendFiles, former)...)
	m.findAbandoned(former, request.Invocation)
	m.reportAbandoned()
	return m, m.findMoved(former, chosen)
}

// compareDeclarations reads the project as it was, and notes which of the chosen roots are redefined. If it cannot be
// read, all are. It returns the former roots that are gone, or are declared in another way.
func (m *mergeBase) compareDeclarations(chosen []*Root, sources project.Sources) []*Root {
	sources.Paths = slices.Clone(sources.Paths)
	for i, path := range sources.Paths {
		if full, err := m.present.project.Canonical(path); err == nil {
			sources.Paths[i] = m.tree.PathThen(full)
			// A pipeline may check its rules out into an ignored folder, which the merge base lacks.
			if _, err := os.Stat(sources.Paths[i]); err != nil && !m.detector.ChangesAny([]string{full}) {
				sources.Paths[i] = full
			}
		}
	}
	past, err := newExplorer(m.tree.PathThen(m.present.project.Dir), sources)
	if err != nil {
		for _, root := range chosen {
			m.redefined[root] = "the rules files of the merge base cannot be read, so it may have changed"
		}
		m.edits = append(m.edits, unreadableRules)
		return nil
	}
	m.noteEditedRules(past.project, chosen)
	m.reportExcluded(past)
	for _, dir := range m.detector.FoldersOfRulesFiles() {
		// A mistake in a file shows in the roots that it governs.
		_ = past.catalog.visit(m.tree.PathThen(dir))
		_ = m.present.catalog.visit(dir)
	}

	isDeclaredAlike := func(a, b *Root) bool {
		return a.declarationDigest(m.tree.PathNow) == b.declarationDigest(m.tree.PathNow)
	}
	for _, root := range chosen {
		switch former := m.counterpart(past, root); {
		case former == nil || !isDeclaredAlike(former, root):
			m.redefined[root] = newDeclaration
		case !slices.Equal(past.policies.fingerprints(former), m.present.policies.fingerprints(root)):
			m.redefined[root] = "its rules changed"
		}
	}
	return filter(past.catalog.all, func(former *Root) bool {
		if root := m.present.catalog.byName[former.Name]; root != nil {
			return !isDeclaredAlike(former, root)
		}
		return former.IsDeclared()
	})
}

// counterpart returns what a root was at the merge base, with its policy, or nil.
func (m *mergeBase) counterpart(past *explorer, root *Root) *Root {
	dir := m.tree.PathThen(root.Dir)
	if root.IsDeclared() {
		_ = past.catalog.visit(m.tree.PathThen(root.declaration.File.Dir))
	} else if excluded, _ := past.discovery.isExcluded(dir); excluded {
		return nil
	} else if _, err := past.catalog.rootsIn(dir); err != nil {
		return nil
	}
	former := past.catalog.byName[root.Name]
	if former == nil || past.catalog.govern(former) != nil || past.policies.assign(former) != nil {
		return nil
	}
	return former
}

// formerRootsOf returns the roots that the folders of the files were, but for those that are already known.
func (m *mergeBase) formerRootsOf(files []string, known []*Root) (former []*Root) {
	seen := map[string]bool{}
	for _, root := range known {
		seen[root.Dir] = true
	}
	for _, file := range files {
		now := filepath.Dir(file)
		then := m.tree.PathThen(now)
		if seen[then] {
			continue
		}
		seen[then] = true
		m.tree.AddUnchangedFiles(now)
		for _, root := range m.present.catalog.byDir[now] {
			settings := root.Settings
			settings.Dir = then
			former = append(former, &Root{Name: root.Name, Settings: settings})
		}
		if had, _ := m.present.discovery.hasBackend(then); had && !m.present.catalog.hasRootIn(now) {
			if has, _ := m.present.discovery.hasBackend(now); !has {
				root := m.present.catalog.undeclaredRoot(now)
				root.Dir = then
				former = append(former, root)
			}
		}
	}
	return former
}

// findAbandoned keeps those former roots whose state no root has now. A root that is still there counts only if both
// its former and its present state are known.
func (m *mergeBase) findAbandoned(former []*Root, invocation Invocation) {
	byName := m.present.catalog.byName
	for _, root := range former {
		// The export has no record of "workspace select".
		if present := byName[root.Name]; present != nil && root.Workspace == "" && present.Workspace == "" {
			root.Workspace = present.Workdir.SelectedWorkspace(present.OwnsDataDir)
		}
	}
	invocation.formerPath = m.tree.PathThen
	m.present.preparer.prepare(former, invocation)
	owners := byStateName(m.present.catalog.all)
	for _, root := range former {
		if file := root.state.LocalFile(); file != "" {
			root.state = root.state.WithLocalFile(m.tree.PathNow(file))
		}
		// The readers of a state that may still be owned are selected through that owner, whose files have changed.
		mayBeOwned := slices.ContainsFunc(owners[root.state.Name()], func(owner *Root) bool {
			return owner.state.Compare(root.state) != backend.Different
		})
		present := byName[root.Name]
		isComparable := present == nil || root.state.IsNamed() && present.state.IsNamed() && hasState(present)
		if isComparable && !mayBeOwned {
			m.abandoned = append(m.abandoned, root)
		}
	}
}

// reportAbandoned reports those abandoned roots that this run would have covered.
func (m *mergeBase) reportAbandoned() {
	currentDir := m.present.project.Dir
	for _, root := range m.abandoned {
		dir := m.tree.PathNow(root.Dir)
		excluded, _ := m.present.discovery.isExcluded(dir)
		isCovered := project.Contains(currentDir, dir) && !excluded
		if root.IsDeclared() {
			isCovered = project.Contains(currentDir, dir) || m.tree.PathNow(root.declaration.File.Dir) == currentDir
		}
		if !isCovered {
			continue
		}
		waive := fmt.Sprintf("waive %s with address = %q.", policy.RemovedRoot, root.Name)
		message := root.Name + " was a root at the merge base and is gone, " +
			"so nothing manages what is left in its state. Destroy that first, and then " + waive
		if m.present.catalog.byName[root.Name] != nil {
			message = root.Name + " had another state at the merge base. " +
				"Correct its backend or, once you have moved that state, " + waive
		}
		m.findings = append(m.findings, m.removed(root.Name, message, root.Tree))
	}
}

// removed returns the finding for a root that nothing manages now. It is only a warning if the root was already empty.
func (m *mergeBase) removed(name, message string, former *config.Tree) result.Finding {
	finding := m.present.policies.warning(policy.RemovedRoot, name, message)
	if former == nil || former.MayManageResources() {
		finding.Severity = gate.Error
	}
	return finding
}

// removedAmong returns the findings about the former roots that this run would have taken. --only does not leave out
// a root that is gone if a selected root is new, since that may be the same one renamed.
func (m *mergeBase) removedAmong(filter Filter, selected []*Root) []result.Finding {
	if m.findings == nil {
		return nil
	}
	added := m.detector.AddedFiles()
	mayBeRenamed := slices.ContainsFunc(selected, func(root *Root) bool {
		hasNewBackend := root.Tree != nil && root.Tree.Module.Backend != nil &&
			slices.Contains(added, root.Tree.Module.Backend.Position.File)
		return m.redefined[root] == newDeclaration || hasNewBackend
	})
	return slices.DeleteFunc(slices.Clone(m.findings), func(f result.Finding) bool {
		if isGone := m.present.catalog.byName[f.Address] == nil; isGone && mayBeRenamed {
			return !Filter{Except: filter.Except}.selects(f.Address)
		}
		return !filter.selects(f.Address)
	})
}
