package project

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
)

// Absences holds the tracked paths that a sparse checkout or a missing submodule keeps off the disk, in order.
type Absences []git.Absent

// Absences returns those of the work tree that holds dir. Outside git there are none.
func (p *Project) Absences(dir string) (Absences, error) {
	top := p.WorkTree(dir)
	if top == "" {
		return nil, nil
	}
	return p.absences.Try(top, func() (Absences, error) {
		absent, err := git.NotCheckedOut(top)
		if err != nil {
			return nil, fmt.Errorf("cannot tell which files the checkout leaves out: %w", err)
		}
		slices.SortFunc(absent, func(a, b git.Absent) int { return strings.Compare(a.Path, b.Path) })
		return absent, nil
	})
}

func (a Absences) search(path string) (int, bool) {
	return slices.BinarySearchFunc(a, path, func(absent git.Absent, path string) int {
		return strings.Compare(absent.Path, path)
	})
}

// At returns what is missing of the file or folder at path: itself, a submodule that holds it, or what lies below it.
func (a Absences) At(path string) Absences {
	for above := path; len(a) > 0 && filepath.Dir(above) != above; above = filepath.Dir(above) {
		if i, found := a.search(above); found {
			return a[i : i+1]
		}
	}
	prefix := strings.TrimSuffix(path, separator)
	start, _ := a.search(prefix + separator)
	end, _ := a.search(prefix + string(filepath.Separator+1))
	return a[start:end]
}

// In returns the missing files of a folder whose names are wanted, or a missing submodule that holds the folder.
func (a Absences) In(dir string, isWanted func(name string) bool) Absences {
	return a.At(dir).Where(func(absent git.Absent) bool {
		return Contains(absent.Path, dir) || filepath.Dir(absent.Path) == dir && isWanted(filepath.Base(absent.Path))
	})
}

// Where returns those for which keep is true.
func (a Absences) Where(keep func(git.Absent) bool) (kept Absences) {
	for _, absent := range a {
		if keep(absent) {
			kept = append(kept, absent)
		}
	}
	return kept
}

// RefuseAbsent returns an error about the first of some missing paths, or nil if there are none. The need is a clause
// that says why the run cannot do without it.
func (p *Project) RefuseAbsent(missing Absences, need string) error {
	if len(missing) == 0 {
		return nil
	}
	path := p.Show(missing[0].Path)
	if missing[0].IsSparse {
		return fmt.Errorf("the sparse checkout leaves out %s, but %s\n"+
			"Check it out with git sparse-checkout add, or everything with git sparse-checkout disable", path, need)
	}
	return fmt.Errorf("the submodule %s is not checked out, but %s\n"+
		"Check it out with git submodule update --init --recursive", path, need)
}

// CheckRulesAreCheckedOut returns an error if the checkout lacks a file that would add to the rules or the
// declarations of the folders that the project was asked about.
func (p *Project) CheckRulesAreCheckedOut() error {
	checked := map[*File]bool{nil: true}
	for _, dir := range slices.Sorted(maps.Keys(p.nearest)) {
		absences, err := p.Absences(dir)
		if err != nil {
			return err
		}
		if missing := absences.At(filepath.Join(dir, FileName)); len(missing) > 0 && !p.isolated {
			return p.RefuseAbsent(missing, "the rules in it apply to this run")
		}
		for file := p.nearest[dir].file; !checked[file]; file = file.Above {
			checked[file] = true
			if err := p.checkInputsAreCheckedOut(file); err != nil {
				return err
			}
		}
	}
	for _, top := range slices.Sorted(maps.Keys(p.filesWithRoots)) {
		if err := p.RefuseAbsent(p.absentDeclarations(top), "it may declare a root of this run"); err != nil {
			return err
		}
	}
	return nil
}

// checkInputsAreCheckedOut looks in the work tree of each file that was read, since --rules may name another.
func (p *Project) checkInputsAreCheckedOut(file *File) error {
	tops := map[string]bool{}
	for path := range file.identities {
		tops[p.WorkTree(filepath.Dir(path))] = true
	}
	delete(tops, "")
	for _, top := range slices.Sorted(maps.Keys(tops)) {
		absences, err := p.Absences(top)
		if len(absences) > 0 {
			err = p.RefuseAbsent(p.absentInputs(file, absences), "the rules of this run may read it")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// absentInputs returns what is missing of the files and folders that a file includes or reads.
func (p *Project) absentInputs(file *File, absences Absences) (missing Absences) {
	for path := range file.identities {
		if filepath.Base(path) != FileName {
			// Its whole folder may be included.
			missing = append(missing, absences.In(filepath.Dir(path), policy.IsRulesFile)...)
		}
	}
	inputs := p.InputsOf(file)
	for _, path := range slices.Concat(inputs.Files, inputs.Folders) {
		missing = append(missing, absences.At(path)...)
	}
	if inputs.Anything {
		missing = append(missing, absences.At(file.Dir).Where(func(a git.Absent) bool { return a.IsSparse })...)
	}
	slices.SortFunc(missing, func(a, b git.Absent) int { return strings.Compare(a.Path, b.Path) })
	return missing
}

// AbsentFiles returns each tfassert.hcl at or below dir that the checkout leaves out.
func (p *Project) AbsentFiles(dir string) Absences {
	if p.isolated {
		return nil
	}
	// CheckRulesAreCheckedOut returns the error.
	absences, _ := p.Absences(dir)
	return absences.At(dir).Where(func(absent git.Absent) bool { return filepath.Base(absent.Path) == FileName })
}

// absentDeclarations returns the missing files of a work tree that may have root blocks, since those can name any
// folder. It reads them from the commit, and returns all if it cannot.
func (p *Project) absentDeclarations(top string) Absences {
	files := p.AbsentFiles(top)
	if len(files) == 0 {
		return nil
	}
	copies, err := os.MkdirTemp("", "tfassert-sparse")
	if err != nil {
		return files
	}
	defer func() { _ = os.RemoveAll(copies) }()
	var names []string
	for _, file := range files {
		names = append(names, Relative(top, file.Path))
	}
	if git.Export(top, "HEAD", copies, names) != nil {
		return files
	}
	return files.Where(func(file git.Absent) bool {
		copied := filepath.Join(copies, Relative(top, file.Path))
		_, err := os.Stat(copied) // A symlink's target is not among the copies.
		return err != nil || mayDeclareRoots(copied)
	})
}
