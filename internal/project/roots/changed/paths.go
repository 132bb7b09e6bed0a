package changed

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
)

// changedPaths holds what differs from the merge base, under every absolute path that leads to it.
// A changed path may be a submodule or a symlink, and then all below it has changed too.
type changedPaths struct {
	byPath map[string]git.Change
	sorted []string
	// readmes holds those of the paths that are READMEs.
	readmes []string
}

func newChangedPaths(diff Diff, symlinks symlinkIndex) changedPaths {
	c := changedPaths{byPath: map[string]git.Change{}}
	for _, change := range diff.changes {
		for _, path := range symlinks.waysTo(filepath.Join(diff.top, change.Path)) {
			c.byPath[path] = change
		}
	}
	c.sorted = slices.Sorted(maps.Keys(c.byPath))
	c.readmes = slices.DeleteFunc(slices.Clone(c.sorted), func(path string) bool { return !isReadme(path) })
	return c
}

// below returns the changed paths that lie below dir.
func (c changedPaths) below(dir string) []string {
	return pathsBelow(c.sorted, dir)
}

func pathsBelow(sorted []string, dir string) []string {
	prefix := strings.TrimSuffix(dir, string(filepath.Separator))
	start, _ := slices.BinarySearch(sorted, prefix+string(filepath.Separator))
	end, _ := slices.BinarySearch(sorted, prefix+string(filepath.Separator+1))
	return sorted[start:end]
}

// atOrAbove returns the changed path that is path or holds it, or "".
func (c changedPaths) atOrAbove(path string) string {
	for ; ; path = filepath.Dir(path) {
		if _, changed := c.byPath[path]; changed {
			return path
		} else if filepath.Dir(path) == path {
			return ""
		}
	}
}

// affecting returns a changed path that makes the file or folder at path another, or "".
func (c changedPaths) affecting(path string) string {
	if below := c.below(path); len(below) > 0 {
		return below[0]
	}
	return c.atOrAbove(path)
}

var readmeName = regexp.MustCompile(`(?i)^readme(\.(md|markdown|rst|txt|adoc))?$`)

func isReadme(path string) bool {
	return readmeName.MatchString(filepath.Base(path))
}

// inFolder returns a changed path in a folder, or "". It leaves out READMEs, and each subfolder for which isSeparate is
// true.
func (c changedPaths) inFolder(dir string, isSeparate func(dir string) bool) string {
	for _, path := range c.below(dir) {
		between := filepath.Dir(path)
		for between != dir && !isSeparate(between) {
			between = filepath.Dir(between)
		}
		if between == dir && !isReadme(path) {
			return path
		}
	}
	return c.atOrAbove(dir)
}

// matching returns a changed path that affects what a pattern matches, or "". An empty base stands for anywhere.
func (c changedPaths) matching(base string, matches func(path string) bool) string {
	candidates := c.sorted
	if base != "" {
		if changed := c.atOrAbove(base); changed != "" {
			return changed
		}
		candidates = c.below(base)
	}
	for _, changed := range candidates {
		// Git does not list what lies below a changed submodule or symlink.
		if matches(changed) || project.IsDir(changed) {
			return changed
		}
	}
	return ""
}

// changesNamesIn reports whether a listing of all that is below dir may have changed.
func (c changedPaths) changesNamesIn(dir string) bool {
	return c.atOrAbove(dir) != "" || slices.ContainsFunc(c.below(dir), func(path string) bool {
		return c.byPath[path].Added || c.byPath[path].Deleted || project.IsDir(path)
	})
}
