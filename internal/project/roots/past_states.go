package roots

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// formerConfiguration returns the changed configuration files, as git names them, that may have held another backend.
func (t *toucher) formerConfiguration() (files []string) {
	for _, change := range t.changes {
		if change.Added || !config.IsConfigFile(path.Base(change.Path)) {
			continue
		}
		module, err := t.loader.Module(filepath.Join(t.top, path.Dir(change.Path)), config.OpenTofu)
		if err != nil || change.Deleted || module.Backend == nil || t.paths.atOrAbove(module.Backend.File) != "" {
			files = append(files, change.Path)
		}
	}
	return files
}

// formerOwners returns the roots that the folders of those files were, but for the ones that are known already.
func (t *toucher) formerOwners(base baseTree, files []string, known []*Root) (former []*Root) {
	seen := map[string]bool{}
	for _, root := range known {
		seen[root.Dir] = true
	}
	for _, file := range files {
		now, then := filepath.Join(base.now, path.Dir(file)), filepath.Join(base.then, path.Dir(file))
		if seen[then] {
			continue
		}
		seen[then] = true
		t.addUnchangedFiles(now, then)
		for _, root := range t.byDir[now] {
			settings := root.Settings
			settings.Dir = then
			former = append(former, &Root{Name: root.Name, Settings: settings})
		}
		if had, _ := hasBackend(&t.loader, then); had && t.byDir[now] == nil {
			if has, _ := hasBackend(&t.loader, now); !has {
				former = append(former, &Root{Name: project.Relative(t.Base(), now), Settings: project.Settings{Dir: then}})
			}
		}
	}
	return former
}

// addUnchangedFiles completes a folder of which only the changed files were exported, or that has ignored ones.
func (t *toucher) addUnchangedFiles(now, then string) {
	names, _ := config.ConfigFiles(now)
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(then, name)); err != nil && t.paths.atOrAbove(filepath.Join(now, name)) == "" {
			content, _ := os.ReadFile(filepath.Join(now, name))
			// Without it the former state is unknown, or seems abandoned, which only selects more.
			_ = os.WriteFile(filepath.Join(then, name), content, 0o600)
		}
	}
}

// abandoned returns those former roots whose state no root has now. One that is still there counts only if both of its
// addresses are known.
func (t *toucher) abandoned(base baseTree, former []*Root, env []string) []*Root {
	for _, root := range former {
		// The export has no record of "workspace select".
		if present := t.byName[root.Name]; present != nil && root.Workspace == "" && present.Workspace == "" {
			root.Workspace = present.Place.SelectedWorkspace(present.OwnsDataDir)
		}
	}
	t.prepare(former, Invocation{Env: env})
	owned := map[stateAddress]bool{}
	for _, root := range t.all {
		owned[root.state] = root.state.isKnown()
	}
	for _, root := range former {
		root.state.key = base.pathNow(root.state.key)
	}
	return slices.DeleteFunc(former, func(root *Root) bool {
		present := t.byName[root.Name]
		isComparable := present == nil || root.unusable == nil && root.state.isKnown() && present.unusable == nil &&
			present.state.isKnown() && present.Tree.Module.Problems == nil
		return owned[root.state] || !isComparable
	})
}

// removedRoots warns of those abandoned roots that this run would have covered.
func (t *toucher) removedRoots(base baseTree, abandoned []*Root) (findings []result.Finding) {
	for _, root := range abandoned {
		dir := base.pathNow(root.Dir)
		excluded, _ := t.isExcluded(dir)
		isCovered := project.Contains(t.Dir, dir) || root.IsDeclared() && base.pathNow(root.declaration.File.Dir) == t.Dir
		message := "%s was a root at the merge base and is gone, so nothing manages the resources in its state. If any are left, bring it back and destroy them first."
		if t.byName[root.Name] != nil {
			message = "%s had another state at the merge base. Unless you have migrated that one, nothing manages its resources."
		}
		if isCovered && (root.IsDeclared() || !excluded) {
			findings = append(findings, t.warning(rules.RemovedRoot, root.Name, message, root.Name))
		}
	}
	return findings
}
