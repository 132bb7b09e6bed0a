package roots

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// scopeOf says which rules files were read for the roots, and which were not but may have been meant to be.
func (e *explorer) scopeOf(roots []*Root) (scope result.Scope) {
	if top := e.project.WorkTree(e.project.Dir); top != "" {
		scope.WorkingDir = project.Relative(top, e.project.Dir)
	}
	for _, file := range e.catalog.filesOf(roots) {
		scope.RulesFiles = append(scope.RulesFiles, file.Paths...)
		for _, used := range file.Packs {
			scope.Packs = append(scope.Packs, used.Name)
		}
	}
	scope.Packs = slices.Compact(slices.Sorted(slices.Values(scope.Packs)))
	slices.Sort(scope.RulesFiles)
	scope.RulesFiles = slices.Compact(scope.RulesFiles)

	var dirs, ungoverned []string
	for _, root := range roots {
		dirs = append(dirs, root.Dir)
		if !slices.ContainsFunc(root.files, wasRead) {
			ungoverned = append(ungoverned, cmp.Or(root.Name, "one without a name"))
		}
	}
	if ungoverned != nil && scope.RulesFiles != nil {
		scope.Notes = append(scope.Notes, "No rules file governs these roots: "+firstFew(ungoverned)+".")
	}
	if idle := e.filesWithoutRoots(scope.RulesFiles); idle != nil {
		scope.Notes = append(scope.Notes, "No root is in or below the folder of "+firstFew(idle)+", so the rules there govern nothing.")
	}
	inSubfolders, misnamed := e.project.UnreadInFolders(e.catalog.filesOf(roots))
	if inSubfolders != nil {
		scope.Notes = append(scope.Notes, "Subfolders of rules are not read, so these were not: "+firstFew(inSubfolders)+".")
	}
	if misnamed != nil {
		scope.Notes = append(scope.Notes, "Only .hcl files are read, so the rules in these were not: "+firstFew(misnamed)+".")
	}
	for _, path := range e.project.MisnamedFiles(dirs) {
		scope.Notes = append(scope.Notes, path+" was not read: a rules file must be named "+project.FileName+".")
	}
	return scope
}

// filesWithoutRoots returns the rules files that the search for roots has met, and that can govern none, such as one in
// a child module. The run may still have read one through an include.
func (e *explorer) filesWithoutRoots(read []string) (idle []string) {
	if e.discovery.start == "" {
		return nil
	}
	hasRoot := map[string]bool{}
	addFolders := func(dir string) {
		for ; !hasRoot[dir]; dir = filepath.Dir(dir) {
			hasRoot[dir] = true
		}
	}
	for _, root := range e.catalog.all {
		addFolders(root.Dir)
		if root.IsDeclared() {
			addFolders(root.declaration.File.Dir)
		}
	}
	for file := range e.catalog.byFile {
		isSearched := project.Contains(e.discovery.start, file.Dir)
		if isSearched && file.Rules != nil && wasRead(file) && !hasRoot[file.Dir] && !slices.Contains(read, file.Paths[0]) {
			idle = append(idle, file.Paths[0])
		}
	}
	slices.Sort(idle)
	return idle
}
