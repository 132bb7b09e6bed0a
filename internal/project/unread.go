package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
)

// This file finds what looks like rules and was not read, so that a report can say so.

var misspeltFileName = regexp.MustCompile(`(?i)^\.?tf[-_]?asserts?(\.hcl(\.txt|\.hcl|\.json)?|\.tf|\.hlc|\.txt)\s*$`)

// MisnamedFiles returns the files in and above the folders that seem to be meant as a tfassert.hcl, but are not read.
// All of their rules would be skipped without a word.
func (p *Project) MisnamedFiles(dirs []string) []string {
	if p.isolated {
		return nil
	}
	var found []string
	seen := map[string]bool{}
	for _, dir := range append(slices.Clip(dirs), p.Dir) {
		for more := dir != ""; more && !seen[dir]; {
			seen[dir] = true
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				path := filepath.Join(dir, entry.Name())
				if !entry.IsDir() && seemsMisnamed(path) && !p.hasRead(path) {
					found = append(found, p.Show(path))
				}
			}
			dir, more = p.parentInProject(dir)
			more = more && (p.WorkTree(dir) != "" || Contains(p.Dir, dir))
		}
	}
	slices.Sort(found)
	return found
}

// seemsMisnamed asks what a file holds only if its name is less clearly a mistake.
func seemsMisnamed(path string) bool {
	name := filepath.Base(path)
	isClose := strings.HasPrefix(name, "tfassert") || suggest.Closest(name, slices.Values([]string{FileName})) != ""
	return misspeltFileName.MatchString(name) || isClose && name != FileName && holdsRules(path)
}

func (p *Project) hasRead(path string) bool {
	identity, _ := canonical(path)
	files, _ := p.Governing(filepath.Dir(path))
	return slices.ContainsFunc(files, func(file *File) bool { return file.identities[identity] != "" })
}

// UnreadInFolders returns the files with rules that were not read in the folders of --rules, of include and of packs:
// those that lie one level below, and those whose names do not end in .hcl.
func (p *Project) UnreadInFolders(files []*File) (inSubfolders, misnamed []string) {
	folders, isRead := slices.Clone(p.namedFolders), map[string]bool{}
	for _, file := range files {
		folders = append(folders, file.folders...)
		for identity := range file.identities {
			isRead[identity] = true
		}
		for _, pack := range file.Packs {
			isRead[pack.Dir] = true
		}
	}
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		found, _ := fs.Glob(os.DirFS(folder), "[^.]*/*")
		for _, name := range found {
			path, _ := canonical(filepath.Join(folder, name))
			if base := filepath.Base(name); policy.IsRulesFile(base) && base != FileName && !isRead[path] && !isRead[filepath.Dir(path)] {
				inSubfolders = append(inSubfolders, p.Show(path))
			}
		}
		found, _ = fs.Glob(os.DirFS(folder), "[^.]*")
		for _, name := range found {
			path, _ := canonical(filepath.Join(folder, name))
			if !isRead[path] && !policy.IsRulesFile(name) && !policy.IsTestFile(name) && holdsRules(path) {
				misnamed = append(misnamed, p.Show(path))
			}
		}
	}
	return inSubfolders, misnamed
}

// holdsRules reports whether a file is HCL with a rule or a pack at its top.
func holdsRules(path string) bool {
	source, _ := hclfile.Read(path, path)
	file, problems := hclfile.Parse(source, path)
	return !problems.HasErrors() && slices.ContainsFunc(file.Body.(*hclsyntax.Body).Blocks, func(block *hclsyntax.Block) bool {
		return slices.Contains([]string{policy.Forbid, policy.Require, policy.Assert, "pack"}, block.Type)
	})
}
