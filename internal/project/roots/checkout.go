package roots

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots/changed"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// This file rejects a run for which a sparse checkout or a missing submodule hides a root, or a part of one.

// folderOf returns the folder that lacks something: a submodule's own, or the one around a file.
func folderOf(absent git.Absent) string {
	if absent.IsSubmodule {
		return absent.Path
	}
	return filepath.Dir(absent.Path)
}

func mayBeOfRoot(absent git.Absent) bool {
	name := filepath.Base(absent.Path)
	return absent.IsSubmodule || name == project.FileName || config.IsConfigFile(name)
}

// firstAbsentRoot returns the first missing path at or below dir in which a search could find a root, if there is one.
func (d *discovery) firstAbsentRoot(dir string) (project.Absences, error) {
	absences, err := d.project.Absences(dir)
	for _, absent := range absences.At(dir).Where(mayBeOfRoot) {
		if slices.ContainsFunc(strings.Split(project.Relative(dir, absent.Path), "/"), project.IsToolFolder) {
			continue
		}
		if excluded, err := d.isExcluded(folderOf(absent)); err != nil || !excluded {
			return project.Absences{absent}, err
		}
	}
	return nil, err
}

// checkSearchIsComplete rejects a search for roots below dir that cannot see them all. Even an unchanged root counts,
// since only its files can tell whether a change touches it.
func (d *discovery) checkSearchIsComplete(dir string) error {
	missing, err := d.firstAbsentRoot(dir)
	if err != nil {
		return err
	}
	if err := d.project.RefuseAbsent(missing, "the search for roots covers it"); err != nil {
		return fmt.Errorf("%w\nOr name the folders to search, or exclude this one in a discover block", err)
	}
	return nil
}

// checkPatternIsComplete rejects a pattern of folders that would match a missing one.
func (c *chooser) checkPatternIsComplete(pattern string) error {
	absences, err := c.project.Absences(c.project.Dir)
	if err != nil {
		return err
	}
	wanted := strings.Split(filepath.ToSlash(absolutePattern(c.project.Dir, pattern)), "/")
	missing := absences.Where(mayBeOfRoot).Where(func(absent git.Absent) bool {
		names := strings.Split(filepath.ToSlash(folderOf(absent)), "/")
		if len(names) > len(wanted) && !c.discoverAll || len(names) < len(wanted) && !absent.IsSubmodule {
			return false
		}
		for i := range min(len(names), len(wanted)) {
			if matches, _ := filepath.Match(wanted[i], names[i]); !matches {
				return false
			}
		}
		return true
	})
	return c.project.RefuseAbsent(missing, "the pattern "+pattern+" covers it")
}

// checkCheckedOut takes prepared roots. Terraform would plan to delete what a missing file declares, or lists.
func (e *explorer) checkCheckedOut(roots []*Root) error {
	for _, root := range roots {
		if root.Dir == "" {
			continue // A saved root that is no longer declared.
		}
		absences, err := e.project.Absences(root.Dir)
		if len(absences) > 0 {
			err = e.project.RefuseAbsent(e.absentParts(root, absences), "the root "+root.Name+" may read it")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *explorer) absentParts(root *Root, absences project.Absences) project.Absences {
	resolve := e.preparer.symlinks.Resolve
	missing := absences.In(resolve(root.Dir), isReadUnasked)
	if root.unusable != nil {
		return missing
	}
	for node := range root.Tree.All() {
		if node.LocalDir != "" {
			missing = append(missing, absences.In(resolve(node.LocalDir), config.IsConfigFile)...)
		}
	}
	for _, file := range slices.Concat(root.plannedWith(), root.Tree.Root.VariableFiles()) {
		missing = append(missing, absences.At(resolve(file))...)
	}
	var patterns []pathpattern.Pattern
	for _, read := range root.evaluation.Paths() {
		patterns = append(patterns, read.Pattern)
	}
	if root.IsDeclared() {
		for _, watched := range root.declaration.Watch {
			patterns = append(patterns, pathpattern.FromWildcards(watched))
		}
	}
	for _, pattern := range patterns {
		if pattern.Base == "" {
			// Of a path that could be anywhere, the root's own folder is the likely place.
			pattern.Base = root.Dir
		}
		base := resolve(pattern.Base)
		missing = append(missing, absences.At(base).Where(func(absent git.Absent) bool {
			return absent.IsSubmodule || pattern.Matches(pattern.Base+strings.TrimPrefix(absent.Path, base))
		})...)
	}
	return missing
}

// checkChangesAreCheckedOut rejects a change in a missing root at or below the current directory, which would seem to
// be gone.
func (e *explorer) checkChangesAreCheckedOut(diff changed.Diff) error {
	absences, err := e.project.Absences(e.project.Dir)
	if err != nil || len(absences) == 0 {
		return err
	}
	isChanged := map[string]bool{}
	for _, path := range diff.Paths() {
		path = filepath.Join(e.preparer.symlinks.Resolve(filepath.Dir(path)), filepath.Base(path))
		isChanged[path], isChanged[filepath.Dir(path)] = true, true
	}
	missing := absences.At(e.project.Dir).Where(func(absent git.Absent) bool {
		if !mayBeOfRoot(absent) || !isChanged[folderOf(absent)] {
			return false
		}
		excluded, _ := e.discovery.isExcluded(folderOf(absent))
		return !excluded
	})
	return e.project.RefuseAbsent(missing, "it may be of a root that has changed")
}
