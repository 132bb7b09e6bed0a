package command

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/ruletest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
)

// testSuite finds tests, and pairs them with their rules.
type testSuite struct {
	sources project.Sources
	cases   []*ruletest.Case
	// rules holds those that should have a test.
	rules []*policy.Rule
	// skipped names the tests that would run a fetched pack's Terraform code, which nobody has asked for.
	skipped []string
	// policies is keyed by folder or pack, and by root or inputs.
	policies once.Map[[2]string, policy.Policy]
	// mistakes holds those of every file, not only the first.
	mistakes []error
}

// read rejects an argument that holds no test, since a run of none would pass.
func (s *testSuite) read(args []string) error {
	var paths []string
	if len(args) == 0 {
		paths = s.findFiles(".")
		s.addGoverningPacks()
		s.needTests(".", len(paths)+len(s.cases))
	}
	for _, arg := range args {
		if policy.IsRemotePack(arg) {
			pack, err := policy.OpenPack(arg, ".", nil)
			if s.note(err); err == nil {
				s.needTests(arg, s.addPack(pack, true))
			}
			continue
		}
		expanded, err := expandInputs([]string{arg})
		s.note(err)
		for _, start := range expanded {
			found := s.findFiles(start)
			s.needTests(start, len(found))
			paths = append(paths, found...)
		}
	}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		file, err := ruletest.Read(path)
		if s.note(err); err == nil {
			s.note(s.add(file, func(test *ruletest.Test) (policy.Policy, error) { return s.policyIn(filepath.Dir(path), test) }))
		}
	}
	return errors.Join(s.mistakes...)
}

// note keeps a mistake once, although each file in a folder repeats one in its rules.
func (s *testSuite) note(err error) {
	if err != nil && !slices.ContainsFunc(s.mistakes, func(earlier error) bool { return earlier.Error() == err.Error() }) {
		s.mistakes = append(s.mistakes, err)
	}
}

func (s *testSuite) needTests(where string, found int) {
	if found == 0 && s.mistakes == nil {
		s.note(fmt.Errorf("there are no tests in %s\nThe name of a file of tests ends in %s", where, policy.TestSuffix))
	}
}

func (s *testSuite) findFiles(start string) (files []string) {
	if project.IsDir(start) {
		start += string(filepath.Separator) // This follows a symlink.
	}
	err := filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("cannot look for tests: %w", err)
		case entry.IsDir() && path != start && project.IsToolFolder(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && policy.IsTestFile(path):
			files = append(files, filepath.Clean(path))
		}
		return nil
	})
	s.note(err)
	return files
}

// addGoverningPacks adds the tests of the packs that govern the current directory, and do not lie below it.
func (s *testSuite) addGoverningPacks() {
	p, err := project.Open("", s.sources)
	if s.note(err); err != nil {
		return
	}
	for _, pack := range packsOf(p.Current) {
		if !pack.IsLocal || !project.Contains(p.Dir, pack.Dir) {
			s.addPack(pack, pack.IsLocal)
		}
	}
}

// addPack returns how many files of tests the pack has.
func (s *testSuite) addPack(pack *policy.Pack, mayPlan bool) int {
	files, err := ruletest.ReadPack(pack)
	if s.note(err); err != nil {
		return 0
	}
	for _, file := range files {
		file.Tests = slices.DeleteFunc(file.Tests, func(test *ruletest.Test) bool {
			if test.Dir != "" && !mayPlan {
				s.skipped = append(s.skipped, test.Name)
			}
			return test.Dir != "" && !mayPlan
		})
		s.note(s.add(file, func(test *ruletest.Test) (policy.Policy, error) { return s.policyOfPack(pack, test) }))
	}
	return len(files)
}

func (s *testSuite) add(file *ruletest.File, policyOf func(*ruletest.Test) (policy.Policy, error)) error {
	var diags hcl.Diagnostics
	for _, test := range file.Tests {
		loaded, err := policyOf(test)
		if err != nil {
			return err
		}
		tested, problems := test.Policy(loaded)
		diags = append(diags, problems...)
		s.cases = append(s.cases, &ruletest.Case{Test: test, Policy: tested})
	}
	return file.Error(diags...)
}

// policyOfPack returns all rules of a pack with the test's inputs, whatever a project gives it or leaves out.
func (s *testSuite) policyOfPack(pack *policy.Pack, test *ruletest.Test) (policy.Policy, error) {
	return s.policies.Try([2]string{pack.Name, fmt.Sprintf("%#v", test.Inputs.Values)}, func() (policy.Policy, error) {
		parsed := map[string]*hcl.File{}
		rules, diags, err := pack.Decode(test.Inputs, parsed)
		s.rules = append(s.rules, rules...)
		return policy.Policy{Rules: rules}, cmp.Or(err, hclfile.Render(diags, parsed))
	})
}

// policyIn returns the rules for a test in a folder: those of the pack that the folder is, or those that govern it,
// or else those of the .hcl files in it.
func (s *testSuite) policyIn(dir string, test *ruletest.Test) (policy.Policy, error) {
	folder, err := filepath.Abs(dir)
	if err != nil {
		return policy.Policy{}, err
	}
	pack, err := policy.OpenPack(folder, "", func(string) string { return filepath.ToSlash(dir) })
	if err != nil {
		return policy.Policy{}, err
	} else if test.Inputs.Values != nil {
		return s.policyOfPack(pack, test)
	}
	return s.policies.Try([2]string{folder, "root " + test.Root}, func() (policy.Policy, error) {
		sources := s.sources
		files, err := filesGoverning(dir, sources)
		if slices.ContainsFunc(packsOf(files), func(used *policy.Pack) bool { return used.Dir == pack.Dir }) {
			return s.policyOfPack(pack, test)
		}
		if err == nil && rulesOf(files) == nil {
			sources.Paths = append(slices.Clone(sources.Paths), dir)
			files, err = filesGoverning(dir, sources)
		}
		loaded := policy.Policy{Rules: rulesOf(files)}
		if err == nil && test.Root != "" {
			var selection *roots.Selection
			if selection, err = roots.ForReview(roots.ReviewRequest{Sources: sources, Name: test.Root, Folders: []string{dir}}); err == nil {
				loaded = selection.Roots[0].Policy
			}
		}
		// The rules of a pack have their tests in the pack.
		s.rules = append(s.rules, slices.DeleteFunc(slices.Clone(loaded.Rules), func(rule *policy.Rule) bool { return rule.Pack != nil })...)
		return loaded, err
	})
}

func packsOf(files []*project.File) (all []*policy.Pack) {
	for _, file := range files {
		all = append(all, file.Packs...)
	}
	return all
}

// rulesOf returns the rules of files, whichever roots they are for.
func rulesOf(files []*project.File) (all []*policy.Rule) {
	for _, file := range files {
		all = append(all, file.Rules...)
	}
	return all
}

func filesGoverning(dir string, sources project.Sources) ([]*project.File, error) {
	p, err := project.Open("", sources)
	if err != nil {
		return nil, err
	}
	if dir, err = p.Canonical(dir); err != nil {
		return nil, err
	}
	return p.Governing(dir)
}
