package project

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// Folder is a folder with its entries, or with the error that kept it from being listed.
type Folder struct {
	Dir     string
	Entries []fs.DirEntry
	Err     error
}

// Holds reports whether the folder has an entry of that name.
func (f Folder) Holds(name string) bool {
	return slices.ContainsFunc(f.Entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}

func isSearched(entry fs.DirEntry) bool {
	return entry.IsDir() && !IsToolFolder(entry.Name())
}

// IsToolFolder names the folders that hold other people's modules, even where git is not told to ignore them.
func IsToolFolder(name string) bool {
	return name == ".git" || name == ".terraform" || name == ".terragrunt-cache" || name == "node_modules"
}

// scan is [Project.Scan]. It lists the folders of each level side by side.
func scan(dir string, workTreeOf func(dir string) string) (folders []Folder, gitErr error) {
	ignored := map[string]bool{}
	addIgnored := func(workTree string) {
		paths, err := git.Ignored(workTree)
		if err != nil {
			gitErr = err
		}
		for _, path := range paths {
			ignored[filepath.Join(workTree, path)] = true
		}
	}
	for level := []Folder{{Dir: dir}}; len(level) > 0; {
		parallel.Each(len(level), runtime.GOMAXPROCS(0), func(i int) {
			level[i].Entries, level[i].Err = os.ReadDir(level[i].Dir)
		})
		var next []Folder
		for _, folder := range level {
			if folder.Dir != dir && folder.Holds(".git") {
				// Another checkout, such as a second work tree of this repository, is another project.
				if top := workTreeOf(dir); top != "" && workTreeOf(folder.Dir) != top {
					continue
				}
				addIgnored(folder.Dir)
			}
			// Asking git takes a quarter of the time of a small review.
			if folder.Dir == dir && workTreeOf(dir) != "" && slices.ContainsFunc(folder.Entries, isSearched) {
				addIgnored(dir)
			}
			folders = append(folders, folder)
			for _, entry := range folder.Entries {
				if !isSearched(entry) {
					continue
				}
				if child := filepath.Join(folder.Dir, entry.Name()); !ignored[child] {
					next = append(next, Folder{Dir: child})
				}
			}
		}
		level = next
	}
	slices.SortFunc(folders, func(a, b Folder) int { return strings.Compare(a.Dir, b.Dir) })
	return folders, gitErr
}

// HasConfiguration reports whether a folder has .tf files. One that may not be read counts as having some, so that it
// fails and is not skipped.
func HasConfiguration(dir string) bool {
	files, err := config.FileNames(dir)
	return len(files) > 0 || os.IsPermission(err)
}

// HoldsConfiguration is [HasConfiguration] for a folder that has been listed.
func HoldsConfiguration(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !entry.IsDir() && config.IsConfigFile(entry.Name())
	})
}

// isSubmodule goes by the .git file of a submodule, which names a folder below "modules" in the repository of
// its superproject.
func isSubmodule(dir string) bool {
	pointer, _ := regularfile.Read(filepath.Join(dir, ".git"))
	return bytes.Contains(pointer, []byte("/modules/")) && filepath.Base(filepath.Dir(string(pointer))) != "worktrees"
}
