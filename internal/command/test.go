package command

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/ruletest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

func testCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run the tests of your rules",
		Long: `Run the test blocks of *` + project.TestSuffix + ` files, and list the rules that no test makes fail.

PATH is such a file, or a folder to search; by default the current directory. A test has the rules that govern
its folder or, if there are none, those in the .hcl files beside it.
It exits 0 if every test passed, 1 if one did not, and 3 if a file has a mistake.`,
		Example: `  tfassert test
  tfassert test policy/buckets.test.hcl --rules policy`,
	}
	sources, terraformPath := addRuleFlags(cmd), addTerraformFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := findTestFiles(args)
		if err != nil {
			return err
		}
		suite := testSuite{sources: *sources}
		if err := suite.read(paths); err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		reader := newPlanReader(ctx, nil, *terraformPath)
		readPlan := func(path string) (*plan.Plan, review.Facts, error) { return reader.readOne(path, &roots.Root{}) }
		runner := ruletest.Runner{Terraform: *terraformPath, ReadPlan: readPlan}
		if err := runner.Run(ctx, suite.cases); err != nil {
			return err
		}
		passed, err := ruletest.Report(cmd.OutOrStdout(), suite.cases, suite.rules)
		if err == nil && !passed {
			return errStopped
		}
		return err
	}
	return cmd
}

// findTestFiles searches the arguments. It rejects one that holds no test, since a run of none would pass.
func findTestFiles(args []string) (files []string, _ error) {
	if len(args) == 0 {
		args = []string{"."}
	}
	args, err := expandInputs(args)
	if err != nil {
		return nil, err
	}
	for _, arg := range args {
		before := len(files)
		start := arg
		if info, err := os.Stat(arg); err == nil && info.IsDir() {
			start += string(filepath.Separator) // This follows a symlink.
		}
		err := filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && path != start && project.IsToolFolder(entry.Name()):
				return fs.SkipDir
			case !entry.IsDir() && project.IsTestFile(path):
				files = append(files, filepath.Clean(path))
			}
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("cannot look for tests: %w", err)
		}
		if len(files) == before {
			return nil, fmt.Errorf("there are no tests in %s\n"+
				"The name of a file of tests ends in %s", arg, project.TestSuffix)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// testSuite pairs tests with their rules.
type testSuite struct {
	sources project.Sources
	cases   []*ruletest.Case
	// rules holds those of every policy.
	rules []*policy.Rule
	// policies is keyed by folder and root.
	policies once.Map[[2]string, policy.Policy]
}

// read reports the mistakes of every file, not only the first.
func (s *testSuite) read(paths []string) error {
	var errs []error
	for _, path := range paths {
		file, err := ruletest.Read(path)
		if err == nil {
			err = s.add(file)
		}
		// Each file in a folder would repeat a mistake in its rules.
		isSame := func(earlier error) bool { return earlier.Error() == err.Error() }
		if err != nil && !slices.ContainsFunc(errs, isSame) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func (s *testSuite) add(file *ruletest.File) error {
	var diags hcl.Diagnostics
	for _, test := range file.Tests {
		dir := filepath.Dir(file.Name)
		loaded, err := s.policies.Try([2]string{dir, test.Root}, func() (policy.Policy, error) {
			loaded, err := s.load(dir, test.Root)
			s.rules = append(s.rules, loaded.Rules...)
			return loaded, err
		})
		if err != nil {
			return err
		}
		tested, problems := test.Policy(loaded)
		diags = append(diags, problems...)
		s.cases = append(s.cases, &ruletest.Case{Test: test, Policy: tested})
	}
	return file.Error(diags...)
}

// load returns the rules that govern a folder or, if there are none, those of the .hcl files in it.
func (s *testSuite) load(dir, root string) (policy.Policy, error) {
	sources := s.sources
	all, err := rulesGoverning(dir, sources)
	if err == nil && len(all) == 0 {
		sources.Paths = append(slices.Clone(sources.Paths), dir)
		all, err = rulesGoverning(dir, sources)
	}
	if err != nil || root == "" {
		return policy.Policy{Rules: all}, err
	}
	selection, err := roots.ForReview(roots.ReviewRequest{Sources: sources, Name: root, Folders: []string{dir}})
	if err != nil {
		return policy.Policy{}, err
	}
	return selection.Roots[0].Policy, nil
}

// rulesGoverning returns the rules of a folder, whichever roots they are for.
func rulesGoverning(dir string, sources project.Sources) (all []*policy.Rule, _ error) {
	files, err := filesGoverning(dir, sources)
	for _, file := range files {
		all = append(all, file.Rules...)
	}
	return all, err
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
