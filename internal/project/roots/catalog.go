package roots

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
)

// catalog is the one place that makes a root, so that a root is the same however it was reached.
type catalog struct {
	project *project.Project
	// workingDir is the current directory as the user reached it, perhaps through a symlink.
	workingDir string

	// all holds the roots that the run knows of, selected or not: those of every file that it has met, and the
	// undeclared ones that it was given or has found.
	all    []*Root
	byName map[string]*Root
	byDir  map[string][]*Root
	byFile map[*project.File][]*Root
}

// newCatalog starts with the roots that are declared in and above the current directory.
func newCatalog(p *project.Project, dir string) (*catalog, error) {
	workingDir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	c := &catalog{
		project:    p,
		workingDir: workingDir,
		byName:     map[string]*Root{},
		byDir:      map[string][]*Root{},
		byFile:     map[*project.File][]*Root{},
	}
	return c, c.addFiles(p.Current)
}

func (c *catalog) hasRootIn(dir string) bool {
	return c.byDir[dir] != nil
}

// nameOf returns the name that an undeclared root has in that folder.
func (c *catalog) nameOf(dir string) string {
	return project.Relative(c.project.Base(), dir)
}

// undeclaredRoot returns the root that a folder would be, without adding it.
func (c *catalog) undeclaredRoot(dir string) *Root {
	return &Root{Name: c.nameOf(dir), Settings: project.Settings{Dir: dir}}
}

// addFiles makes the roots that the files declare. A file comes after those above it.
func (c *catalog) addFiles(files []*project.File) error {
	for _, file := range files {
		if _, done := c.byFile[file]; done {
			continue
		}
		roots := make([]*Root, len(file.Roots))
		for i, declaration := range file.Roots {
			roots[i] = &Root{Name: declaration.Name, Settings: declaration.Settings, declaration: declaration}
			if dir, err := c.project.Canonical(declaration.Dir); err == nil {
				roots[i].Dir = dir
			}
			if err := c.add(roots[i]); err != nil {
				return err
			}
		}
		for _, root := range roots {
			for _, upstream := range root.declaration.DependsOn {
				root.upstream = append(root.upstream, c.byName[upstream.Name])
			}
		}
		c.byFile[file] = roots
	}
	return nil
}

func (c *catalog) add(root *Root) error {
	if other := c.byName[root.Name]; other != nil {
		return c.nameConflict(other, root)
	}
	root.ID = idOf(root.Name)
	root.Path = c.project.Show(root.Dir)
	c.all = append(c.all, root)
	c.byName[root.Name] = root
	c.byDir[root.Dir] = append(c.byDir[root.Dir], root)
	return nil
}

func (c *catalog) nameConflict(first, second *Root) error {
	if !first.IsDeclared() {
		first, second = second, first
	}
	if second.IsDeclared() {
		return second.declaration.File.Error(project.DuplicateRoot(first.declaration, second.declaration))
	}
	return fmt.Errorf("%s names both the root that is declared at %s, in the folder %s, and the folder %s\n"+
		"Rename the root block, or declare the folder under another name",
		first.Name, hclfile.Place(first.declaration.Source), first.Path, c.project.Show(second.Dir))
}

// visit makes the roots of the files that govern a folder.
func (c *catalog) visit(dir string) error {
	files, err := c.project.Governing(dir)
	if err != nil {
		return err
	}
	return c.addFiles(files)
}

// rootsIn returns the roots of a folder with .tf files: the declared ones, or else one without settings.
func (c *catalog) rootsIn(dir string) ([]*Root, error) {
	if err := c.visit(dir); err != nil {
		return nil, err
	}
	if !c.hasRootIn(dir) {
		if err := c.addDeclarationsElsewhere(dir); err != nil {
			return nil, err
		}
	}
	if !c.hasRootIn(dir) {
		if err := c.add(c.undeclaredRoot(dir)); err != nil {
			return nil, err
		}
	}
	return c.byDir[dir], nil
}

// addDeclarationsElsewhere adds the files that declare a root in a folder which they do not govern.
func (c *catalog) addDeclarationsElsewhere(dir string) error {
	files, err := c.project.FilesDeclaring(dir)
	for _, file := range files {
		if c.project.WorkTree(file.Dir) == "" {
			return c.project.Untrusted(filepath.Join(file.Dir, project.FileName))
		}
		if err := c.visit(file.Dir); err != nil {
			return err
		}
	}
	return err
}

// govern finds the files that govern a root: those above its folder, above its declaration, and above each symlink
// through which the folder was reached.
func (c *catalog) govern(root *Root, spellings ...string) error {
	dirs := []string{root.Dir}
	if root.IsDeclared() {
		dirs = append(dirs, root.declaration.File.Dir)
		spellings = append(spellings, root.declaration.Dir)
	}
	for _, spelling := range spellings {
		// The root's folder is canonical, and so is any path that it starts with.
		if !project.Contains(spelling, root.Dir) {
			dirs = append(dirs, c.foldersOfSymlinks(spelling, root.Dir)...)
		}
	}
	files, err := c.project.Governing(dirs...)
	if err != nil {
		return err
	}
	root.addFiles(files)
	return c.addFiles(files)
}

// foldersOfSymlinks returns the project's folders that hold a symlink along an absolute path to target.
func (c *catalog) foldersOfSymlinks(path, target string) (dirs []string) {
	for ; filepath.Dir(path) != path; path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			continue
		}
		dir, err := c.project.Canonical(filepath.Dir(path))
		top := c.project.WorkTree(target)
		isInProject := top != "" && project.Contains(top, dir) || project.Contains(c.project.Dir, dir)
		if err == nil && isInProject {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// filesOf returns the files that govern the current directory or any of the roots, each once.
func (c *catalog) filesOf(roots []*Root) []*project.File {
	files := slices.Clone(c.project.Current)
	seen := map[*project.File]bool{}
	for _, root := range roots {
		for _, file := range root.files[len(c.project.Current):] {
			if !seen[file] {
				seen[file] = true
				files = append(files, file)
			}
		}
	}
	return files
}
