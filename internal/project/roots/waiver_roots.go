package roots

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
)

// checkWaiversNameRoots rejects a waiver without roots in a file that governs several, since they may use the same
// addresses. The project's roots count whether or not they are chosen, so a run of one agrees with a run of all.
func (e *explorer) checkWaiversNameRoots(files []*project.File, chosen []*Root) error {
	lacksRoots := func(waiver *policy.Waiver) bool {
		// The address of a removed root is its name, which roots could no longer match.
		return waiver.Roots.Patterns == nil && (waiver.Rule != policy.RemovedRoot || waiver.Addresses == nil)
	}
	for _, file := range files {
		if !slices.ContainsFunc(file.Waivers, lacksRoots) {
			continue
		}
		names := e.someRootsUnder(file, chosen)
		if len(names) < 2 {
			continue
		}
		var diags hcl.Diagnostics
		for _, waiver := range file.Waivers {
			if lacksRoots(waiver) {
				diags = append(diags, hclfile.Problem(waiver.Source, "Waiver without roots",
					"This file governs several roots, such as %s and %s, which may use the same addresses. "+
						`Say where the waiver applies, with roots = ["NAME"] or roots = ["*"].`, names[0], names[1]))
			}
		}
		return file.Error(diags...)
	}
	return nil
}

// someRootsUnder returns the names of roots that a file governs: at least two, if there are that many.
// It adds nothing to the catalog, and a mistake in a file that does not govern this run is no error.
func (e *explorer) someRootsUnder(file *project.File, chosen []*Root) []string {
	names, dirs := map[string]bool{}, map[string]bool{}
	for _, root := range chosen {
		if slices.Contains(root.files, file) {
			names[root.Name], dirs[root.Dir] = true, true
		}
	}
	// A job that only reviews may start in "/" or a home directory, which is no project to search.
	_, noFile := os.Stat(filepath.Join(file.Dir, project.FileName))
	isProject := e.project.WorkTree(file.Dir) != "" || noFile == nil && filepath.Dir(file.Dir) != file.Dir
	declaring := e.catalog.filesOf(chosen)
	var folders []project.Folder
	if isProject {
		others, _ := e.project.FilesWithRoots(file.Dir)
		declaring = append(declaring, others...)
		folders, _ = e.project.Scan(file.Dir)
	}

	for _, other := range append(declaring, file) {
		for _, root := range other.Roots {
			dir, _ := e.project.Canonical(root.Dir)
			if file.IsAtOrAbove(other) || project.Contains(file.Dir, dir) {
				names[root.Name], dirs[dir] = true, true
			}
		}
	}
	for _, folder := range folders {
		if len(names) > 1 || dirs[folder.Dir] || !project.HoldsConfiguration(folder.Entries) {
			continue
		}
		if excluded, _ := e.discovery.isExcluded(folder.Dir); excluded {
			continue
		}
		if isRoot, _ := e.discovery.hasBackend(folder.Dir); isRoot {
			names[e.catalog.nameOf(folder.Dir)] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}
