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
// unselected waivers are set.
func ForReview(request ReviewRequest) (*Selection, error) {
	e, err := newExplorer(request.Dir, request.Sources)
	if err != nil {
		return nil, err
	}
	var roots []*Root
	for _, folder := range request.Folders {
		root, err := rootOfPlan(e, folder, request.Name)
		if err == nil {
			err = e.policies.assign(root)
		}
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
	if err := e.project.CheckRulesAreCheckedOut(); err != nil {
		return nil, err
	}
	// A job that only reviews may have no checkout, and then any name may be that of a root.
	if len(e.catalog.all) > 0 {
		if err := e.policies.checkPatterns(e.catalog.filesOf(roots)); err != nil {
			return nil, err
		}
	}
	if err := e.checkWaiversNameRoots(e.catalog.filesOf(roots), nil); err != nil {
		return nil, err
	}
	return &Selection{Roots: roots, Scope: e.scopeOf(roots), Unselected: e.waiversForOtherRoots(roots)}, nil
}

// rootOfPlan returns the root that a plan is of. It is a copy, since the plan's own folder adds to what governs it.
func rootOfPlan(e *explorer, folder, name string) (*Root, error) {
	planDir := e.project.Dir
	if dir, err := e.project.Canonical(folder); err == nil {
		planDir = dir
	}
	if err := e.catalog.visit(planDir); err != nil {
		return nil, err
	}
	var candidates []*Root
	var err error
	switch {
	case name != "":
		candidates, err = rootsNamed(e, name, planDir)
	case folder != "" && project.HasConfiguration(planDir):
		candidates, err = e.catalog.rootsIn(planDir)
	}
	if err != nil {
		return nil, err
	}

	root := Root{Name: name}
	if len(candidates) == 1 {
		root = *candidates[0]
	} else if name != "" && len(candidates) > 1 {
		return nil, fmt.Errorf("several roots have the folder %s, such as %s\nGive --root the name of one",
			name, candidates[0].Name)
	}
	governed := append([]*Root{{Settings: project.Settings{Dir: planDir}}}, candidates...)
	isLabel := name != "" && candidates == nil
	if dir, err := e.project.Canonical(name); isLabel && err == nil && project.IsDir(dir) {
		governed = append(governed, &Root{Settings: project.Settings{Dir: dir}})
	}
	root.files = nil
	spellings := []string{hclfile.PathFrom(e.catalog.workingDir, folder), hclfile.PathFrom(e.catalog.workingDir, name)}
	for _, other := range governed {
		if err := e.catalog.govern(other, spellings...); err != nil {
			return nil, err
		}
		root.addFiles(other.files)
	}
	if candidates == nil {
		return &root, checkNoLowerRules(e, &root, planDir)
	}
	return &root, nil
}

// checkNoLowerRules takes the root of a plan whose folder is not known, and rejects it if a lower file may govern it.
func checkNoLowerRules(e *explorer, root *Root, planDir string) error {
	top := e.project.Base()
	if project.HasConfiguration(planDir) {
		top = planDir
	} else if !e.isInProject() {
		return nil // Nothing says that this folder is a project, and it may be a whole home directory.
	}
	if err := e.project.RefuseAbsent(e.project.AbsentFiles(top), "the rules in it may govern the plan"); err != nil {
		return err
	}
	wouldBeSkipped := func(file *project.File) bool { return file.Rules != nil && !slices.Contains(root.files, file) }
	for _, dir := range e.project.FoldersWithFiles(top) {
		files, err := e.project.Governing(dir)
		if err != nil || slices.ContainsFunc(files, wouldBeSkipped) {
			subject := "neither the plan nor its folder says which root it is of"
			if root.Name != "" {
				subject = fmt.Sprintf("there is no root %q", root.Name)
			}
			return fmt.Errorf("%s, so it is not known whether %s governs it\n"+
				"Name it with --root NAME, which can be the root's folder, or choose the rules with --isolated --rules",
				subject, e.project.Show(filepath.Join(dir, project.FileName)))
		}
	}
	return nil
}

// rootsNamed returns the roots that --root stands for. Without root blocks, it may be a label that stands for none.
func rootsNamed(e *explorer, name, planDir string) ([]*Root, error) {
	if project.HasConfiguration(planDir) {
		// The file that declares the name may not govern the plan's folder.
		if err := e.catalog.addDeclarationsElsewhere(planDir); err != nil {
			return nil, err
		}
	}
	if root := e.catalog.byName[name]; root != nil {
		return []*Root{root}, nil
	}
	for _, base := range []string{e.project.Base(), e.project.Dir} {
		if dir, err := e.project.Canonical(hclfile.PathFrom(base, name)); err == nil && project.HasConfiguration(dir) {
			return e.catalog.rootsIn(dir)
		}
	}
	if len(e.catalog.all) > 0 {
		return nil, fmt.Errorf("no root block declares a root named %q.%s",
			name, suggest.Sentence(name, slices.Values(Names(e.catalog.all))))
	}
	return nil, checkRootNameTypo(e, name)
}

// checkRootNameTypo rejects a --root that no rule names, if the rules name roots by folders that are here.
// The rules for the root that was meant would otherwise be skipped.
func checkRootNameTypo(e *explorer, name string) error {
	var folders []string
	for _, file := range e.project.Current {
		for _, rule := range file.Rules {
			for _, pattern := range e.policies.patterns.patternsOf(rule.Roots, file) {
				if pattern.text.Match(name) {
					return nil
				}
				for dir := range e.policies.patterns.foldersOf(pattern) {
					folders = append(folders, e.catalog.nameOf(dir))
				}
			}
		}
	}
	if folders == nil {
		return nil
	}
	return fmt.Errorf("there is no root %q.%s\nThe rules name roots by their folders, such as %s",
		name, suggest.Sentence(name, slices.Values(folders)), slices.Min(folders))
}
