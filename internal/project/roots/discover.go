package roots

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// discovery finds the folders that are roots without a root block: those with a backend or cloud block.
type discovery struct {
	project *project.Project
	catalog *catalog
	loader  *config.Loader

	// start is the folder below which the run's roots were chosen by discovery, or "".
	start string
	// unreadable holds the folders that may or may not be roots.
	unreadable []unreadableFolder
	// terragrunt holds the folders below start that have a terragrunt.hcl, and no root.
	terragrunt []string
	// refusal says why the roots that were discovered must not be planned, though they can be listed.
	refusal error
	// excluded holds the answers of [discovery.isExcluded].
	excluded map[string]bool
}

// searchResult is what the folders at and below one folder hold.
type searchResult struct {
	// withFiles holds the folders that have a tfassert.hcl, and withBackends those with a backend or cloud block.
	withFiles, withBackends []string
	withTerragrunt          []string
	// unreadable holds the folders that may or may not have one.
	unreadable []unreadableFolder
}

type unreadableFolder struct {
	dir string
	err error
}

// search looks at and below dir. It skips what git ignores, and what a discover block excludes.
func (d *discovery) search(dir string) (searchResult, error) {
	folders, err := d.project.Scan(dir)
	if err != nil {
		return searchResult{}, fmt.Errorf("cannot tell which folders git ignores: %w", err)
	}
	var s searchResult
	var candidates []project.Folder
	for _, folder := range folders {
		hasFile, hasTerragrunt := folder.Holds(project.FileName), folder.Holds("terragrunt.hcl")
		if !hasFile && !hasTerragrunt && folder.Err == nil && !project.HoldsConfiguration(folder.Entries) {
			continue
		}
		if excluded, err := d.isExcluded(folder.Dir); err != nil {
			return searchResult{}, err
		} else if excluded {
			continue
		}
		if hasFile {
			s.withFiles = append(s.withFiles, folder.Dir)
		}
		if hasTerragrunt {
			s.withTerragrunt = append(s.withTerragrunt, folder.Dir)
		}
		candidates = append(candidates, folder)
	}

	found, errs := make([]bool, len(candidates)), make([]error, len(candidates))
	parallel.Each(len(candidates), runtime.GOMAXPROCS(0), func(i int) {
		found[i], errs[i] = d.hasBackend(candidates[i].Dir)
	})
	for i, folder := range candidates {
		if found[i] {
			s.withBackends = append(s.withBackends, folder.Dir)
		} else if errs[i] != nil {
			s.unreadable = append(s.unreadable, unreadableFolder{folder.Dir, errs[i]})
		}
	}
	return s, nil
}

// isExcluded reports whether a discover block excludes a folder, or one above it. It asks the files from the top down,
// so that one in an excluded folder is not even read.
func (d *discovery) isExcluded(dir string) (bool, error) {
	parent := filepath.Dir(dir)
	isInProject := project.Contains(d.project.Base(), dir) || project.Contains(d.project.WorkTree(d.project.Dir), dir)
	if excluded, done := d.excluded[dir]; done || parent == dir || !isInProject {
		return excluded, nil
	}
	excluded, err := d.isExcluded(parent)
	askers := []string{parent, dir}
	if dir == d.project.WorkTree(dir) {
		askers = askers[1:] // No file governs a work tree from outside.
	}
	for _, asker := range askers {
		isOutside := !project.Contains(d.project.Base(), asker) && d.project.WorkTree(asker) == ""
		if excluded || err != nil || isOutside {
			continue
		}
		var files []*project.File
		files, err = d.project.Governing(asker)
		excluded = slices.ContainsFunc(files, func(file *project.File) bool { return file.Excludes(dir) })
	}
	d.excluded[dir] = excluded
	return excluded, err
}

var backendHeader = regexp.MustCompile(`\bbackend\s+["\w]|\bcloud\s*\{|"(backend|cloud)"\s*:`)

// hasBackend reports whether either product finds a backend or cloud block in a folder. One that has a syntax error is
// taken to have one if its text seems to, so that its plan fails. Otherwise the error says why it cannot be told.
func (d *discovery) hasBackend(dir string) (bool, error) {
	var parseErr error
	for _, product := range []config.Product{config.Terraform, config.OpenTofu} {
		module, err := d.loader.Module(dir, product)
		_, isEmpty := errors.AsType[*config.EmptyFolderError](err)
		if isEmpty || errors.Is(err, fs.ErrNotExist) && !project.IsDir(dir) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		if module.Backend != nil {
			return true, nil
		}
		for _, problem := range module.Problems {
			if text, _ := hclfile.Read(problem.Position.File, problem.Position.File); backendHeader.Match(text) {
				return true, nil
			}
			problem.Position.File = filepath.Base(problem.Position.File)
			parseErr = problem
		}
	}
	return false, parseErr
}

// rootsBelow returns the roots at or below a folder: the declared ones, and each other folder with a backend.
func (d *discovery) rootsBelow(dir string) ([]*Root, error) {
	s, err := d.search(dir)
	if err != nil {
		return nil, err
	}
	for _, dir := range s.withFiles {
		if err := d.catalog.visit(dir); err != nil {
			return nil, err
		}
	}
	for _, dir := range s.withBackends {
		if _, err := d.catalog.rootsIn(dir); err != nil {
			return nil, err
		}
	}
	d.unreadable = append(d.unreadable, s.unreadable...)
	if dir == d.start {
		d.terragrunt = append(d.terragrunt, slices.DeleteFunc(s.withTerragrunt, d.catalog.hasRootIn)...)
	}
	return filter(d.catalog.all, func(root *Root) bool {
		isDeclaredBelow := root.IsDeclared() && project.Contains(dir, root.declaration.File.Dir)
		return project.Contains(dir, root.Dir) || isDeclaredBelow
	}), nil
}
