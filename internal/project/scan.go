package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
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

// Scan lists dir and the folders below it, but for those that git ignores and those that tools fill. It follows no link.
// If git cannot say what it ignores, that is the error, and the folders include those.
func (p *Project) Scan(dir string) ([]Folder, error) {
	if scan, done := p.scans[dir]; done {
		return scan.folders, scan.err
	}
	var scan scanResult
	ignored := map[string]bool{}
	addIgnored := func(workTree string) {
		paths, err := git.Ignored(workTree)
		if err != nil {
			scan.err = err
		}
		for _, path := range paths {
			ignored[filepath.Join(workTree, path)] = true
		}
	}
	for level := []Folder{{Dir: dir}}; len(level) > 0; {
		parallel.Each(len(level), runtime.GOMAXPROCS(0), func(i int) { level[i].Entries, level[i].Err = os.ReadDir(level[i].Dir) })
		var next []Folder
		for _, folder := range level {
			if folder.Dir != dir && folder.Holds(".git") {
				// Another checkout, such as a second work tree of this repository, is another project.
				if top := p.WorkTree(dir); top != "" && p.WorkTree(folder.Dir) != top {
					continue
				}
				addIgnored(folder.Dir)
			}
			// Asking git takes a quarter of the time of a small review.
			if folder.Dir == dir && p.WorkTree(dir) != "" && slices.ContainsFunc(folder.Entries, isSearched) {
				addIgnored(dir)
			}
			scan.folders = append(scan.folders, folder)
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
	slices.SortFunc(scan.folders, func(a, b Folder) int { return strings.Compare(a.Dir, b.Dir) })
	p.scans[dir] = scan
	return scan.folders, scan.err
}

func isSearched(entry fs.DirEntry) bool {
	return entry.IsDir() && !IsToolFolder(entry.Name())
}

type scanResult struct {
	folders []Folder
	err     error
}

// IsToolFolder names the folders that hold other people's modules, even where git is not told to ignore them.
func IsToolFolder(name string) bool {
	return name == ".git" || name == ".terraform" || name == ".terragrunt-cache" || name == "node_modules"
}

// FoldersWithFiles returns the folders at or below dir that hold a tfassert.hcl.
func (p *Project) FoldersWithFiles(dir string) (dirs []string) {
	if p.isolated {
		return nil
	}
	// Without git's answer there are only more files to look at.
	folders, _ := p.Scan(dir)
	for _, folder := range folders {
		if folder.Holds(FileName) {
			dirs = append(dirs, folder.Dir)
		}
	}
	return dirs
}
