package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/planfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/relay"
)

// planReader reads the PLAN arguments of one command: JSON, or saved plans. It is safe for concurrent use.
type planReader struct {
	ctx    context.Context
	stdin  io.Reader
	finder cli.Finder
	relay  relay.Relay
}

func newPlanReader(ctx context.Context, stdin io.Reader, terraformPath string) *planReader {
	return &planReader{ctx: ctx, stdin: stdin, finder: cli.Finder{Named: terraformPath}}
}

// inputPlan is a plan, with what is known of it from outside its JSON.
type inputPlan struct {
	plan  *plan.Plan
	facts review.Facts
}

// read returns the plans in an input, which was planned in the given root.
func (r *planReader) read(input string, root *roots.Root) ([]inputPlan, error) {
	facts := review.Facts{Root: root.Name, Plan: input, MaxSeverity: os.Getenv(gate.MaxSeverityVariable)}
	var plans []*plan.Plan
	var err error
	if input == stdinArgument {
		facts.Plan = "stdin"
		if plans, err = plan.ReadAll(r.stdin); errors.Is(err, plan.ErrSavedPlan) {
			err = fmt.Errorf("%w\nName the file instead: tfassert review tfplan", err)
		}
	} else if plans, err = readFile(input); errors.Is(err, plan.ErrSavedPlan) {
		plans, err = r.readSaved(input)
		facts.Source = func() (*config.Tree, error) { return readSavedSource(input, root, plans[0]) }
	}
	if err != nil {
		return nil, fmt.Errorf("cannot review %s: %w", facts.Plan, err)
	}
	read := make([]inputPlan, len(plans))
	for i, p := range plans {
		p.Origin.Source = facts.Source
		read[i] = inputPlan{p, facts}
		if len(plans) > 1 {
			read[i].facts.Plan = fmt.Sprintf("%s#%d", facts.Plan, i+1)
		}
	}
	return read, nil
}

// readOne returns the plan of an input that must hold exactly one.
func (r *planReader) readOne(input string, root *roots.Root) (*plan.Plan, review.Facts, error) {
	plans, err := r.read(input, root)
	if err == nil && len(plans) != 1 {
		err = fmt.Errorf("%s holds %d plans, and only one can be used here", input, len(plans))
	}
	if err != nil {
		return nil, review.Facts{}, err
	}
	return plans[0].plan, plans[0].facts, nil
}

func (r *planReader) readSaved(path string) ([]*plan.Plan, error) {
	shown, err := r.show(path)
	if err != nil {
		return nil, fmt.Errorf("it is a saved plan, and %w", err)
	}
	p, err := plan.ParseOne(shown)
	if err != nil {
		return nil, err
	}
	return []*plan.Plan{p}, p.CheckSaved(path)
}

// show turns a saved plan into JSON. Only the program that made it can, and only with the providers of the directory
// that made it: the plan's own after -chdir, and otherwise the current one.
func (r *planReader) show(path string) ([]byte, error) {
	dirs, own := []string{"."}, cli.Workdir{Dir: filepath.Dir(path)}
	if _, err := os.Stat(own.DataPath()); err == nil {
		dirs = slices.Compact([]string{own.Dir, "."})
	}
	program, err := r.programFor(path, cli.Workdir{Dir: dirs[0]})
	if err != nil {
		return nil, err
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}

	var firstErr error
	for _, dir := range dirs {
		place := cli.Workdir{Dir: dir}
		shown, err := r.relay.Show(r.ctx, relay.ShowRequest{CLI: program, Workdir: place, PlanFile: path})
		if err == nil {
			return shown.JSON, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, fmt.Errorf("%w\n\nRun tfassert in the initialised directory that made the plan, "+
		"and name the program that made it with --terraform PATH.\n"+
		"Or give it the output of: %s show --json tfplan", firstErr, program.Name())
}

// programFor returns the product that made the plan. Each opens the other's plans if the version numbers are equal,
// and misreads them.
func (r *planReader) programFor(path string, place cli.Workdir) (cli.CLI, error) {
	openTofu, known := planfile.MadeByOpenTofu(path)
	if !known {
		openTofu = r.finder.FolderNeedsOpenTofu(place.Dir)
	}
	program, err := r.finder.For(r.ctx, place, openTofu)
	if err == nil && known && program.OpenTofu != openTofu {
		err = fmt.Errorf("it needs Terraform, which made it, but %s is OpenTofu\n"+
			"Name Terraform with --terraform PATH", program.Path)
	}
	return program, err
}

// readSavedSource reads the configuration in a saved plan. If the root's folder is not known, it is taken to be the
// plan's own folder if that has .tf files, and otherwise the current directory.
func readSavedSource(file string, root *roots.Root, p *plan.Plan) (*config.Tree, error) {
	made := config.Root{Dir: root.Dir}
	if files, _ := config.FileNames(filepath.Dir(file)); made.Dir == "" && len(files) > 0 {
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
	return eval.LoadSaved(file, made)
}

func readFile(path string) ([]*plan.Plan, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("there is no such file\nMake a plan with: terraform plan --out tfplan")
	} else if err == nil && info.IsDir() {
		return nil, errors.New("it is a directory\n" +
			"Name a plan file, or plan and review the directory with tfassert plan")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return plan.ReadAll(file)
}
