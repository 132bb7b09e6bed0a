package roots

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
)

// chooser turns the arguments of a command into roots.
type chooser struct {
	project     *project.Project
	catalog     *catalog
	discovery   *discovery
	discoverAll bool
	// current holds the roots that the files in and above the current directory declare.
	current []*Root
	chosen  []*Root
}

// choose returns the roots that the arguments stand for, each once.
func choose(e *explorer, request Request) ([]*Root, error) {
	var err error
	c := &chooser{
		project: e.project, catalog: e.catalog, discovery: e.discovery,
		discoverAll: request.All, current: slices.Clone(e.catalog.all),
	}
	if len(request.Arguments) == 0 {
		err = c.chooseBelow(e.project.Dir, e.catalog.workingDir)
	}
	for _, argument := range request.Arguments {
		if err := c.chooseArgument(argument); err != nil {
			return nil, err
		}
	}
	return c.chosen, err
}

// take chooses roots. The spellings are the paths, perhaps through symlinks, by which they were reached.
func (c *chooser) take(roots []*Root, reason string, spellings ...string) error {
	for _, root := range roots {
		if root.Reasons == nil {
			root.Reasons = []string{reason}
			c.chosen = append(c.chosen, root)
		}
		if err := c.catalog.govern(root, spellings...); err != nil {
			return err
		}
	}
	return nil
}

func (c *chooser) chooseArgument(argument string) error {
	named := withNameOrLabel(c.current, argument)
	dir, err := c.project.Canonical(argument)
	isFolder := err == nil && argument != "" && project.IsDir(dir)
	isOfNamedRoot := slices.ContainsFunc(named, func(root *Root) bool { return root.Dir == dir })
	isOtherRoot := isFolder && !isOfNamedRoot && project.HasConfiguration(dir)
	switch {
	case named != nil && isOtherRoot:
		return fmt.Errorf("%s is both a folder with .tf files and the name of a root in %s\n"+
			"For the folder write ./%[1]s, and for the root --only %[1]s", argument, named[0].Path)
	case named != nil:
		return c.take(named, "was named")
	case isFolder:
		return c.chooseFolder(dir, hclfile.PathFrom(c.catalog.workingDir, argument))
	case err == nil && argument != "":
		return fmt.Errorf("%s is a file, but a root is a folder\n"+
			"If the shell expanded a pattern, quote the pattern", argument)
	case strings.ContainsAny(argument, "*?["):
		return c.choosePattern(argument)
	}
	return fmt.Errorf("there is no folder %s, nor a root of that name.%s",
		argument, suggest.Sentence(argument, slices.Values(Names(c.current))))
}

// withNameOrLabel returns the root of that name, or else all that a block with that label declares.
func withNameOrLabel(declared []*Root, name string) (found []*Root) {
	for _, root := range declared {
		if root.Name == name {
			return []*Root{root}
		}
		if root.declaration.Label == name {
			found = append(found, root)
		}
	}
	return found
}

// choosePattern expands a pattern, since not every shell does.
func (c *chooser) choosePattern(pattern string) error {
	if strings.Contains(pattern, "**") {
		return fmt.Errorf("%s: ** would also match the modules below a root\n"+
			"Give --all, or a pattern for each depth, such as envs/* envs/*/*", pattern)
	}
	if err := c.checkPatternIsComplete(pattern); err != nil {
		return err
	}
	matches, err := filepath.Glob(absolutePattern(c.project.Dir, pattern))
	if err != nil {
		return fmt.Errorf("%s: %w", pattern, err)
	}
	matches = slices.DeleteFunc(matches, func(match string) bool {
		return !project.IsDir(match) || !c.discoverAll && !project.HasConfiguration(match)
	})
	if len(matches) == 0 {
		return fmt.Errorf("%s matches no folder with .tf files", pattern)
	}
	for _, match := range matches {
		dir, err := c.project.Canonical(match)
		if err == nil {
			err = c.chooseFolder(dir, match)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// absolutePattern starts a pattern at dir, in whose own name no character is special.
func absolutePattern(dir, pattern string) string {
	if filepath.IsAbs(pattern) {
		return filepath.Clean(pattern)
	}
	escaped := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(dir)
	return filepath.Join(escaped, pattern)
}

// chooseFolder takes the roots of a folder itself or, if it is no root, those below it.
func (c *chooser) chooseFolder(dir, spelling string) error {
	if c.discoverAll || !project.HasConfiguration(dir) {
		return c.chooseBelow(dir, spelling)
	}
	roots, err := c.catalog.rootsIn(dir)
	if err != nil {
		return err
	}
	return c.take(roots, "its folder was named", spelling)
}

// chooseBelow takes what a run without arguments in that folder stands for.
func (c *chooser) chooseBelow(dir, spelling string) error {
	files, err := c.project.Governing(dir)
	if err == nil {
		err = c.catalog.addFiles(files)
	}
	if err != nil {
		return err
	}
	var declared []*Root
	discovers := c.discoverAll
	for _, file := range files {
		discovers = discovers || file.Discovery != nil && project.Contains(file.Dir, dir)
		for _, root := range c.catalog.byFile[file] {
			if file.Dir == dir || project.Contains(dir, root.Dir) || project.Contains(dir, root.declaration.Dir) {
				declared = append(declared, root)
			}
		}
	}
	var discovered []*Root
	if discovers {
		c.discovery.start = dir
		c.discovery.refusal = cmp.Or(c.discovery.refusal, c.discovery.checkSearchIsComplete(dir))
		if discovered, err = c.discovery.rootsBelow(dir); err != nil {
			return err
		}
	}

	switch {
	case len(declared)+len(discovered) > 0:
		return errors.Join(c.take(declared, "is declared", spelling), c.take(discovered, "was discovered", spelling))
	case c.discoverAll || discovers && !project.HasConfiguration(dir):
		c.discovery.refusal = cmp.Or(c.discovery.refusal, fmt.Errorf("no folder at or below %s has a backend or cloud block\n"+
			"Name the roots' folders, or declare root blocks in %s", c.project.Show(dir), project.FileName))
		return nil
	case project.HasConfiguration(dir):
		return c.chooseFolder(dir, spelling)
	}
	return fmt.Errorf("the folder %s holds no .tf files, and no root is declared in or below it\n"+
		"Name a folder that does, give --all, or declare root blocks in %s", c.project.Show(dir), project.FileName)
}
