package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

const stdinArgument = "-"

// expandInputs expands the wildcards that the shells of Windows leave to the program.
func expandInputs(args []string) (inputs []string, _ error) {
	for _, arg := range args {
		if arg == stdinArgument && slices.Contains(inputs, stdinArgument) {
			return nil, errors.New("- is given twice, but stdin can be read only once")
		}
		matches := []string{arg}
		if _, err := os.Lstat(arg); err != nil && strings.Contains(arg, "*") {
			if matches, _ = filepath.Glob(arg); matches == nil {
				return nil, fmt.Errorf("no plan matches %s", arg)
			}
		}
		inputs = append(inputs, matches...)
	}
	return inputs, nil
}

// foldersOf returns the folder of each input, and "" for stdin.
func foldersOf(inputs []string) []string {
	folders := make([]string, len(inputs))
	for i, input := range inputs {
		if input != stdinArgument {
			folders[i] = filepath.Dir(input)
		}
	}
	return folders
}

type planReader struct {
	ctx   context.Context
	stdin io.Reader
	saved *savedPlans
}

// inputPlan is a plan with all that its input tells beside.
type inputPlan struct {
	*plan.Plan
	facts rules.Facts
}

// read returns the plans in an input, which are of that root.
func (r planReader) read(input string, root *roots.Root) ([]inputPlan, error) {
	facts := rules.Facts{Root: root.Name, Plan: input, MaxSeverity: os.Getenv(gate.MaxSeverityVariable)}
	var plans []*plan.Plan
	var err error
	if input == stdinArgument {
		facts.Plan = "stdin"
		if plans, err = plan.ReadAll(r.stdin); errors.Is(err, plan.ErrSavedPlan) {
			err = fmt.Errorf("%w\nName the file instead: tfassert review tfplan", err)
		}
	} else if plans, err = readFile(input); errors.Is(err, plan.ErrSavedPlan) {
		plans, err = r.saved.read(r.ctx, input)
		facts.Source = func() (*config.Tree, error) { return readSavedSource(input, root, plans[0]) }
	}
	if err != nil {
		return nil, fmt.Errorf("cannot review %s: %w", facts.Plan, err)
	}
	read := make([]inputPlan, len(plans))
	for i, p := range plans {
		read[i] = inputPlan{p, facts}
		if len(plans) > 1 {
			read[i].facts.Plan = fmt.Sprintf("%s#%d", facts.Plan, i+1)
		}
	}
	return read, nil
}

// readOne is for an input that must hold a single plan.
func (r planReader) readOne(input string, root *roots.Root) (*plan.Plan, rules.Facts, error) {
	plans, err := r.read(input, root)
	if err == nil && len(plans) != 1 {
		err = fmt.Errorf("%s holds %d plans, and only one can be used here", input, len(plans))
	}
	if err != nil {
		return nil, rules.Facts{}, err
	}
	return plans[0].Plan, plans[0].facts, nil
}

// readSavedSource takes the plan of a root without a known folder to be made where it lies, if there is any
// configuration there, and otherwise in the current directory.
func readSavedSource(file string, root *roots.Root, p *plan.Plan) (*config.Tree, error) {
	made := config.Root{Dir: root.Dir}
	if files, _ := config.ConfigFiles(filepath.Dir(file)); made.Dir == "" && len(files) > 0 {
		made.Dir = filepath.Dir(file)
	}
	if p.Options != nil {
		made.Workspace = p.Options.Workspace
	}
	dir, err := filepath.Abs(made.Dir)
	if err != nil {
		return nil, err
	}
	if made.Dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	return config.ReadSaved(file, made)
}

func readFile(path string) ([]*plan.Plan, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("there is no such file\nMake a plan with: terraform plan --out tfplan")
	} else if err == nil && info.IsDir() {
		return nil, errors.New("it is a directory\nName a plan file, or plan and review the directory with tfassert plan")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return plan.ReadAll(file)
}
