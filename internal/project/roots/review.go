package roots

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
)

// ReviewRequest asks which roots some plans are of.
type ReviewRequest struct {
	// Dir stands for the current directory. It is empty but in tests.
	Dir     string
	Sources project.Sources
	// Name is that of --root, or "".
	Name string
	// Folders holds the folder of each plan, and "" for a plan that is in none.
	Folders []string
}

// ForReview gives the root of each plan, with its name, its policy and, if that is known, its folder.
// The name is empty if neither the request nor the plan's folder gives one. Only the roots, the scope and the
// unselected policies are set.
func ForReview(request ReviewRequest) (*Selection, error) {
	c, err := openCatalog(request.Dir, request.Sources)
	if err != nil {
		return nil, err
	}
	var roots []*Root
	for _, folder := range request.Folders {
		root, err := c.rootOfPlan(folder, request.Name)
		if err == nil {
			err = c.setPolicy(root)
		}
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
	// A job that only reviews may have no checkout, and then any name may be that of a root.
	if len(c.all) > 0 {
		if err := c.checkPatterns(c.filesOf(roots)); err != nil {
			return nil, err
		}
	}
	return &Selection{Roots: roots, Scope: c.scopeOf(roots), Unselected: c.policiesOutside(roots)}, nil
}

// rootOfPlan returns a copy, since the plan's own folder adds to what governs it.
func (c *catalog) rootOfPlan(folder, name string) (*Root, error) {
	planDir := c.Dir
	if dir, err := c.Canonical(folder); err == nil {
		planDir = dir
	}
	if err := c.visit(planDir); err != nil {
		return nil, err
	}
	var candidates []*Root
	var err error
	switch {
	case name != "":
		candidates, err = c.rootsNamed(name, planDir)
	case folder != "" && hasConfiguration(planDir):
		candidates, err = c.rootsIn(planDir)
	}
	if err != nil {
		return nil, err
	}

	root := Root{Name: name}
	if len(candidates) == 1 {
		root = *candidates[0]
	} else if name != "" && len(candidates) > 1 {
		return nil, fmt.Errorf("several roots have the folder %s, such as %s\nGive --root the name of one", name, candidates[0].Name)
	}
	governed := append([]*Root{{Settings: project.Settings{Dir: planDir}}}, candidates...)
	if dir, err := c.Canonical(name); name != "" && candidates == nil && err == nil && isDir(dir) {
		governed = append(governed, &Root{Settings: project.Settings{Dir: dir}})
	}
	root.files = nil
	for _, other := range governed {
		if err := c.govern(other, hclfile.PathFrom(c.workingDir, folder), hclfile.PathFrom(c.workingDir, name)); err != nil {
			return nil, err
		}
		root.addFiles(other.files)
	}
	if candidates == nil {
		return &root, c.refuseLowerFiles(&root, planDir)
	}
	return &root, nil
}

// refuseLowerFiles is given the root of a plan whose folder is not known, and refuses to pass over a file that may govern it.
func (c *catalog) refuseLowerFiles(root *Root, planDir string) error {
	top := c.Base()
	if hasConfiguration(planDir) {
		top = planDir
	} else if c.WorkTree(top) == "" && c.Current[0].Paths == nil {
		return nil // Nothing says that this folder is a project, and it may be a whole home directory.
	}
	for _, dir := range c.FoldersWithFiles(top) {
		files, err := c.Governing(dir)
		if err != nil || slices.ContainsFunc(files, func(file *project.File) bool { return file.Rules != nil && !slices.Contains(root.files, file) }) {
			subject := "neither the plan nor its folder says which root it is of"
			if root.Name != "" {
				subject = fmt.Sprintf("there is no root %q", root.Name)
			}
			return fmt.Errorf("%s, so it is not known whether %s governs it\nName it with --root NAME, which can be the root's folder, or choose the rules with --isolated --rules",
				subject, c.Show(filepath.Join(dir, project.FileName)))
		}
	}
	return nil
}

// rootsNamed returns the roots that --root stands for. Without root blocks, it may be a label that stands for none.
func (c *catalog) rootsNamed(name, planDir string) ([]*Root, error) {
	if hasConfiguration(planDir) {
		// The file that declares the name may not govern the plan's folder.
		if err := c.addDeclarationsElsewhere(planDir); err != nil {
			return nil, err
		}
	}
	if root := c.byName[name]; root != nil {
		return []*Root{root}, nil
	}
	for _, base := range []string{c.Base(), c.Dir} {
		if dir, err := c.Canonical(hclfile.PathFrom(base, name)); err == nil && hasConfiguration(dir) {
			return c.rootsIn(dir)
		}
	}
	if len(c.all) > 0 {
		return nil, fmt.Errorf("no root block declares a root named %q.%s", name, suggest.Sentence(name, slices.Values(Names(c.all))))
	}
	return nil, c.refuseLabelAmongFolders(name)
}

// refuseLabelAmongFolders finds a mistyped name: the rules go by folders that are here, and this is none, nor named in them.
func (c *catalog) refuseLabelAmongFolders(name string) error {
	var folders []string
	for _, file := range c.Current {
		for _, rule := range file.Rules {
			for _, pattern := range c.patterns.patternsOf(rule.Roots, file) {
				if pattern.Match(name) {
					return nil
				}
				for dir := range c.patterns.foldersOf(pattern) {
					folders = append(folders, project.Relative(c.Base(), dir))
				}
			}
		}
	}
	if folders == nil {
		return nil
	}
	return fmt.Errorf("there is no root %q.%s\nThe rules name roots by their folders, such as %s", name, suggest.Sentence(name, slices.Values(folders)), slices.Min(folders))
}
