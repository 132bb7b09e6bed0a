package roots

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// Record says where the rules of a plan run came from. It is stored with the plans.
type Record struct {
	project.Sources
	// Files holds every file that was read. It is null only in the record of a run that read nothing but Paths.
	Files []string `json:"files"`
	// NamedDigest identifies the files of Paths. A manifest before version 3 has none.
	NamedDigest string `json:"paths_digest,omitempty"`
}

// SavedRoot is a root as a plan run has stored it.
type SavedRoot struct {
	Name, Path string
	Declared   bool
	// After names other saved roots.
	After []string
}

// RecallRequest asks for the roots of a plan run again, in this checkout or another.
type RecallRequest struct {
	// Dir stands for the current directory. It is empty but in tests.
	Dir    string
	Record Record
	Roots  []SavedRoot
	// MovedRules, unless nil, is where the files of the plan's --rules are now.
	MovedRules []string
	// Filter marks the roots that it does not select as left out.
	Filter Filter
	// Invocation has the flags that terraform plan had.
	Invocation Invocation
}

// Recall returns one root for each saved one, in the saved order. One that is no longer declared has no Tree.
// The digest and the mode of the selection are not set.
func Recall(request RecallRequest) (*Selection, error) {
	sources := request.Record.Sources
	sources.Isolated = sources.Isolated || request.Record.Files == nil
	if request.MovedRules != nil {
		sources.Paths = request.MovedRules
	} else if err := checkFilesExist(request.Dir, slices.Concat(sources.Paths, request.Record.Files)); err != nil {
		return nil, err
	}
	e, err := newExplorer(request.Dir, sources)
	if err != nil {
		return nil, err
	}
	if was := request.Record.NamedDigest; request.MovedRules != nil && was != "" && was != e.project.NamedDigest() {
		return nil, errors.New("--rules names other rules than those that the plans were reviewed with\n" +
			"Give apply the same files, or plan again with these")
	}

	var roots []*Root
	for _, saved := range request.Roots {
		root, err := recallRoot(e, saved, request.Invocation.Env)
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
	known := filter(roots, func(root *Root) bool { return !root.IsDeclared() && root.Dir != "" })
	if slices.ContainsFunc(roots, (*Root).IsDeclared) {
		known = append(known, filter(e.catalog.all, (*Root).IsDeclared)...)
	}
	e.preparer.prepare(known, request.Invocation)
	if err := cmp.Or(e.project.CheckRulesAreCheckedOut(), e.checkCheckedOut(roots)); err != nil {
		return nil, err
	}
	if err := cmp.Or(checkUsable(roots), checkSharedStates(roots, known)); err != nil {
		return nil, err
	}
	inferOrder(slices.Concat(known, otherOwners(e, known, request.Invocation)))
	restoreOrder(roots, request.Roots)
	// A pattern may name roots that the plan run did not take, as under --changed-since.
	if request.Filter.check(Names(roots)) != nil {
		e.addOtherRoots(request.Invocation)
		if err := request.Filter.check(Names(slices.Concat(roots, e.catalog.all))); err != nil {
			return nil, err
		}
	}
	for _, root := range roots {
		root.IsLeftOut = !request.Filter.selects(root.Name)
	}

	selection := e.newSelection(roots, sources)
	selection.Known = max(len(known), len(roots))
	return selection, nil
}

// otherOwners returns the other roots whose states these may read, so that a second plan hides what the first did.
func otherOwners(e *explorer, known []*Root, invocation Invocation) []*Root {
	if !readsAnyState(known) {
		return nil
	}
	e.addOwners(known, invocation)
	isKnown := graph.Set(Names(known))
	others := filter(e.catalog.all, func(root *Root) bool { return !isKnown[root.Name] })
	e.preparer.prepare(filter(others, func(root *Root) bool { return root.Tree == nil }), invocation)
	return others
}

// checkFilesExist keeps an apply from going without the preflights and the rules of its plan.
func checkFilesExist(dir string, paths []string) error {
	for _, path := range paths {
		if _, err := os.Stat(hclfile.PathFrom(dir, path)); err != nil {
			return fmt.Errorf("the plans were reviewed with %s, which is not here\n"+
				"Run apply where plan ran, in the same checkout or another, or name the rules with --rules", path)
		}
	}
	return nil
}

// recallRoot finds a saved root again. One that is no longer declared has no folder.
func recallRoot(e *explorer, saved SavedRoot, env []string) (*Root, error) {
	root := &Root{Name: saved.Name, ID: idOf(saved.Name), Path: saved.Path, Workdir: cli.Workdir{Env: env}}
	root.files = e.project.Current
	dir, err := e.project.Canonical(filepath.FromSlash(saved.Path))
	switch {
	case err != nil && !saved.Declared:
		return nil, fmt.Errorf("cannot work on the root %q: there is no folder %s", saved.Name, saved.Path)
	case !saved.Declared:
		root.Dir = dir
	case e.catalog.byName[saved.Name] == nil && err == nil:
		if _, err := e.catalog.rootsIn(dir); err != nil {
			return nil, err
		}
	}
	if declared := e.catalog.byName[saved.Name]; saved.Declared && declared != nil && declared.IsDeclared() {
		root = declared
	} else if saved.Declared {
		return root, nil
	}
	root.files = nil
	if err := e.catalog.govern(root); err != nil {
		return nil, err
	}
	return root, e.policies.assign(root)
}

func restoreOrder(roots []*Root, saved []SavedRoot) {
	byName := map[string]*Root{}
	for _, root := range roots {
		byName[root.Name] = root
	}
	for i, root := range roots {
		for _, name := range saved[i].After {
			root.After = append(root.After, byName[name])
		}
	}
}

// portablePaths makes the paths below the current directory relative, so that they hold in another checkout.
func portablePaths(p *project.Project, paths []string) []string {
	paths = slices.Clone(paths)
	for i, path := range paths {
		if full, err := p.Canonical(path); err == nil && filepath.IsAbs(path) && project.Contains(p.Dir, full) {
			path = p.Show(full)
		}
		paths[i] = filepath.ToSlash(path)
	}
	return paths
}
