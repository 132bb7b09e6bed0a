package roots

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// chooser turns the arguments of a command into roots.
type chooser struct {
	*catalog
	discoverAll bool
	// current holds the roots that the files in and above the current directory declare.
	current []*Root
	chosen  []*Root
}

// choose returns the roots that the arguments stand for, each once.
func (c *catalog) choose(request Request) ([]*Root, error) {
	var err error
	ch := &chooser{catalog: c, discoverAll: request.All, current: slices.Clone(c.all)}
	if len(request.Arguments) == 0 {
		err = ch.chooseBelow(c.Dir, c.workingDir)
	}
	for _, argument := range request.Arguments {
		if err := ch.chooseArgument(argument); err != nil {
			return nil, err
		}
	}
	return ch.chosen, err
}

func (ch *chooser) take(roots []*Root, reason string, spellings ...string) error {
	for _, root := range roots {
		if root.Reasons == nil {
			root.Reasons = []string{reason}
			ch.chosen = append(ch.chosen, root)
		}
		if err := ch.govern(root, spellings...); err != nil {
			return err
		}
	}
	return nil
}

func (ch *chooser) chooseArgument(argument string) error {
	named := withNameOrLabel(ch.current, argument)
	dir, err := ch.Canonical(argument)
	isFolder := err == nil && argument != "" && isDir(dir)
	switch {
	case named != nil && isFolder && hasConfiguration(dir) && !slices.ContainsFunc(named, func(root *Root) bool { return root.Dir == dir }):
		return fmt.Errorf("%s is both a folder with .tf files and the name of a root in %s\nFor the folder write ./%[1]s, and for the root --only %[1]s",
			argument, named[0].Path)
	case named != nil:
		return ch.take(named, "was named")
	case isFolder:
		return ch.chooseFolder(dir, hclfile.PathFrom(ch.workingDir, argument))
	case err == nil && argument != "":
		return fmt.Errorf("%s is a file, but a root is a folder\nIf the shell expanded a pattern, quote the pattern", argument)
	case strings.ContainsAny(argument, "*?["):
		return ch.choosePattern(argument)
	}
	return errors.New("there is no folder " + argument + ", nor a root of that name." + suggest.Sentence(argument, slices.Values(Names(ch.current))))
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
func (ch *chooser) choosePattern(pattern string) error {
	if strings.Contains(pattern, "**") {
		return fmt.Errorf("%s: ** would also match the modules below a root\nGive --all, or a pattern for each depth, such as envs/* envs/*/*", pattern)
	}
	matches, err := glob(ch.Dir, pattern)
	if err != nil {
		return fmt.Errorf("%s: %w", pattern, err)
	}
	matches = slices.DeleteFunc(matches, func(match string) bool { return !isDir(match) || !ch.discoverAll && !hasConfiguration(match) })
	if len(matches) == 0 {
		return fmt.Errorf("%s matches no folder with .tf files", pattern)
	}
	for _, match := range matches {
		dir, err := ch.Canonical(match)
		if err == nil {
			err = ch.chooseFolder(dir, match)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// glob takes the characters of dir as they are.
func glob(dir, pattern string) ([]string, error) {
	if filepath.IsAbs(pattern) {
		return filepath.Glob(filepath.Clean(pattern))
	}
	return filepath.Glob(filepath.Join(strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(dir), pattern))
}

// chooseFolder takes the roots of a folder itself or, if it is no root, those below it.
func (ch *chooser) chooseFolder(dir, spelling string) error {
	if ch.discoverAll || !hasConfiguration(dir) {
		return ch.chooseBelow(dir, spelling)
	}
	roots, err := ch.rootsIn(dir)
	if err != nil {
		return err
	}
	return ch.take(roots, "its folder was named", spelling)
}

// chooseBelow takes what a run without arguments in that folder stands for.
func (ch *chooser) chooseBelow(dir, spelling string) error {
	files, err := ch.Governing(dir)
	if err == nil {
		err = ch.addFiles(files)
	}
	if err != nil {
		return err
	}
	var declared []*Root
	discovers := ch.discoverAll
	for _, file := range files {
		discovers = discovers || file.Discovery != nil && project.Contains(file.Dir, dir)
		for _, root := range ch.byFile[file] {
			if file.Dir == dir || project.Contains(dir, root.Dir) || project.Contains(dir, root.declaration.Dir) {
				declared = append(declared, root)
			}
		}
	}
	var discovered []*Root
	if discovers {
		ch.discovered = dir
		if discovered, err = ch.discover(dir); err != nil {
			return err
		}
	}

	switch {
	case len(declared)+len(discovered) > 0:
		return errors.Join(ch.take(declared, "is declared", spelling), ch.take(discovered, "was discovered", spelling))
	case ch.discoverAll || discovers && !hasConfiguration(dir):
		return fmt.Errorf("no folder at or below %s has a backend or cloud block\nName the roots' folders, or declare root blocks in %s", ch.Show(dir), project.FileName)
	case hasConfiguration(dir):
		return ch.chooseFolder(dir, spelling)
	}
	return fmt.Errorf("the folder %s holds no .tf files, and no root is declared in or below it\n"+
		"Name a folder that does, give --all, or declare root blocks in %s", ch.Show(dir), project.FileName)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// hasConfiguration is also true of a folder that cannot be read, so that it fails and is not passed over.
func hasConfiguration(dir string) bool {
	files, err := config.ConfigFiles(dir)
	return len(files) > 0 || os.IsPermission(err)
}
