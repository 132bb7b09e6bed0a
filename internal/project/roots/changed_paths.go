package roots

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
)

// changedPaths holds what differs from the merge base, under every absolute path that leads to it.
// A changed path may be a submodule or a link, and then all below it has changed too.
type changedPaths struct {
	byPath map[string]git.Change
	sorted []string
}

func newChangedPaths(top string, changes []git.Change, folders []project.Folder, resolver *linkResolver) changedPaths {
	links := findLinks(folders, resolver)
	c := changedPaths{byPath: map[string]git.Change{}}
	for _, change := range changes {
		if slices.ContainsFunc(strings.Split(change.Path, "/"), project.IsToolFolder) {
			continue
		}
		for _, path := range links.waysTo(filepath.Join(top, change.Path)) {
			c.byPath[path] = change
		}
	}
	c.sorted = slices.Sorted(maps.Keys(c.byPath))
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

// links holds the symbolic links of a work tree, by the path that each one names.
type links struct {
	byTarget map[string][]string
	targets  []string
}

func findLinks(folders []project.Folder, resolver *linkResolver) links {
	l := links{byTarget: map[string][]string{}}
	for _, folder := range folders {
		for _, entry := range folder.Entries {
			if entry.Type()&fs.ModeSymlink == 0 {
				continue
			}
			link := filepath.Join(folder.Dir, entry.Name())
			text, _ := os.Readlink(link)
			named := hclfile.PathFrom(folder.Dir, text)
			// The two differ if the way leads through another link, and a change of either counts.
			for _, target := range slices.Compact([]string{named, resolver.resolve(named)}) {
				l.byTarget[target] = append(l.byTarget[target], link)
			}
		}
	}
	l.targets = slices.Sorted(maps.Keys(l.byTarget))
	return l
}

// waysTo returns path, and the others that reach it or something below it through links. Each link counts once.
func (l links) waysTo(path string) []string {
	ways := []string{path}
	followed := map[string]bool{}
	follow := func(target, rest string) {
		if !followed[target] {
			followed[target] = true
			for _, link := range l.byTarget[target] {
				ways = append(ways, link+rest)
			}
		}
	}
	for i := 0; i < len(ways) && len(l.targets) > 0; i++ {
		for target := ways[i]; filepath.Dir(target) != target; target = filepath.Dir(target) {
			follow(target, ways[i][len(target):])
		}
		for _, target := range pathsBelow(l.targets, ways[i]) {
			follow(target, "")
		}
	}
	return ways
}
