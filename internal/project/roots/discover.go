package roots

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/parallel"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// survey is what the folders at and below one folder hold.
type survey struct {
	// withFiles holds the folders that have a tfassert.hcl, and withBackends those that have a backend or cloud block.
	withFiles, withBackends []string
	// unreadable holds the folders that may or may not have one.
	unreadable []unreadableFolder
}

type unreadableFolder struct {
	dir string
	err error
}

// survey passes over what git ignores, and what a discover block excludes.
func (c *catalog) survey(dir string) (survey, error) {
	folders, err := c.Scan(dir)
	if err != nil {
		return survey{}, fmt.Errorf("cannot tell which folders git ignores: %w", err)
	}
	var s survey
	var candidates []project.Folder
	for _, folder := range folders {
		hasFile := folder.Holds(project.FileName)
		if !hasFile && folder.Err == nil && !holdsConfiguration(folder.Entries) {
			continue
		}
		if excluded, err := c.isExcluded(folder.Dir); err != nil {
			return survey{}, err
		} else if excluded {
			continue
		}
		if hasFile {
			s.withFiles = append(s.withFiles, folder.Dir)
		}
		candidates = append(candidates, folder)
	}

	found, errs := make([]bool, len(candidates)), make([]error, len(candidates))
	parallel.Each(len(candidates), runtime.GOMAXPROCS(0), func(i int) { found[i], errs[i] = hasBackend(&c.loader, candidates[i].Dir) })
	for i, folder := range candidates {
		if found[i] {
			s.withBackends = append(s.withBackends, folder.Dir)
		} else if errs[i] != nil {
			s.unreadable = append(s.unreadable, unreadableFolder{folder.Dir, errs[i]})
		}
	}
	return s, nil
}

// isExcluded asks the files from the top down, so that one in an excluded folder is not even read.
func (c *catalog) isExcluded(dir string) (bool, error) {
	if excluded, done := c.excluded[dir]; done || filepath.Dir(dir) == dir || !project.Contains(c.Base(), dir) && !project.Contains(c.WorkTree(c.Dir), dir) {
		return excluded, nil
	}
	excluded, err := c.isExcluded(filepath.Dir(dir))
	for _, from := range []string{filepath.Dir(dir), dir} {
		if excluded || err != nil || from != dir && dir == c.WorkTree(dir) || !project.Contains(c.Base(), from) && c.WorkTree(from) == "" {
			continue
		}
		var files []*project.File
		files, err = c.Governing(from)
		excluded = slices.ContainsFunc(files, func(file *project.File) bool { return excludes(file, dir) })
	}
	c.excluded[dir] = excluded
	return excluded, err
}

func excludes(file *project.File, dir string) bool {
	return file.Discovery != nil && project.Contains(file.Dir, dir) && slices.ContainsFunc(file.Discovery.Exclude, func(pattern hclfile.Pattern) bool {
		return hclfile.Pattern(path.Clean(filepath.ToSlash(string(pattern)))).Match(project.Relative(file.Dir, dir))
	})
}

var backendHeader = regexp.MustCompile(`\bbackend\s+["\w]|\bcloud\s*\{|"(backend|cloud)"\s*:`)

// hasBackend reports whether either product finds a backend or cloud block in a folder. One that has a syntax error is
// taken to have one if its text seems to, so that its plan fails. Otherwise the error says why it cannot be told.
func hasBackend(loader *config.Loader, dir string) (bool, error) {
	var parseErr error
	for _, product := range []config.Product{config.Terraform, config.OpenTofu} {
		module, err := loader.Module(dir, product)
		if _, isEmpty := errors.AsType[*config.EmptyFolderError](err); isEmpty || errors.Is(err, fs.ErrNotExist) && !isDir(dir) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		if module.Backend != nil {
			return true, nil
		}
		for _, problem := range module.Problems {
			if text, _ := hclfile.Read(problem.File, problem.File); backendHeader.Match(text) {
				return true, nil
			}
			problem.File = filepath.Base(problem.File)
			parseErr = problem
		}
	}
	return false, parseErr
}

// discover returns the roots at or below a folder: those that a root block declares, and each other folder with a backend.
func (c *catalog) discover(dir string) ([]*Root, error) {
	s, err := c.survey(dir)
	if err != nil {
		return nil, err
	}
	for _, dir := range s.withFiles {
		if err := c.visit(dir); err != nil {
			return nil, err
		}
	}
	for _, dir := range s.withBackends {
		if _, err := c.rootsIn(dir); err != nil {
			return nil, err
		}
	}
	c.unreadable = append(c.unreadable, s.unreadable...)
	return slices.DeleteFunc(slices.Clone(c.all), func(root *Root) bool {
		isDeclaredBelow := root.IsDeclared() && project.Contains(dir, root.declaration.File.Dir)
		return !project.Contains(dir, root.Dir) && !isDeclaredBelow
	}), nil
}

// addOtherRoots makes the rest of the project's roots known and prepares them, but selects none.
func (c *catalog) addOtherRoots(invocation Invocation) {
	top := cmp.Or(c.WorkTree(c.Dir), c.Dir)
	// A container may start in "/", which is no project to search.
	if filepath.Dir(top) == top {
		c.lacksOtherRoots = true
		return
	}
	prepared := len(c.all)
	_, err := c.discover(top)
	c.prepare(c.all[prepared:], invocation)
	// Another team's mistake does not stop this run.
	c.lacksOtherRoots = err != nil
}
