package changed

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
)

// symlinkIndex holds the symlinks of a work tree, by the path that each one names.
type symlinkIndex struct {
	byTarget map[string][]string
	targets  []string
}

// findSymlinks takes those in the folders, and the tracked ones, which may lie in a folder that is not searched.
func findSymlinks(diff Diff, folders []project.Folder, resolver *project.Symlinks) symlinkIndex {
	var symlinks []string
	for _, name := range diff.symlinks {
		symlinks = append(symlinks, filepath.Join(diff.top, name))
	}
	for _, folder := range folders {
		for _, entry := range folder.Entries {
			if entry.Type()&fs.ModeSymlink != 0 {
				symlinks = append(symlinks, filepath.Join(folder.Dir, entry.Name()))
			}
		}
	}
	slices.Sort(symlinks)

	l := symlinkIndex{byTarget: map[string][]string{}}
	for _, symlink := range slices.Compact(symlinks) {
		text, err := os.Readlink(symlink)
		if err != nil {
			continue
		}
		named := hclfile.PathFrom(filepath.Dir(symlink), text)
		// The two differ if the way leads through another symlink, and a change of either counts.
		for _, target := range slices.Compact([]string{named, resolver.Resolve(named)}) {
			l.byTarget[target] = append(l.byTarget[target], symlink)
		}
	}
	l.targets = slices.Sorted(maps.Keys(l.byTarget))
	return l
}

// waysTo returns path, and the others that reach it or something below it through symlinks.
// Each symlink counts once.
func (l symlinkIndex) waysTo(path string) []string {
	ways := []string{path}
	followed := map[string]bool{}
	follow := func(target, rest string) {
		if !followed[target] {
			followed[target] = true
			for _, symlink := range l.byTarget[target] {
				ways = append(ways, symlink+rest)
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
