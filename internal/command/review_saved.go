package command

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/relay"
)

// savedPlans reads the saved plans of one command, which share their providers' schemas. It is safe for concurrent use.
type savedPlans struct {
	finder  cli.Finder
	schemas relay.Cache
	several bool
}

func newSavedPlans(terraformPath string, inputs int) *savedPlans {
	return &savedPlans{finder: cli.Finder{Named: terraformPath}, several: inputs > 1}
}

func (s *savedPlans) close() { s.schemas.Close() }

func (s *savedPlans) read(ctx context.Context, path string) ([]*plan.Plan, error) {
	shown, err := s.show(ctx, path)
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
func (s *savedPlans) show(ctx context.Context, path string) ([]byte, error) {
	dirs, own := []string{"."}, cli.Place{Dir: filepath.Dir(path)}
	if _, err := os.Stat(own.DataPath()); err == nil {
		dirs = slices.Compact([]string{own.Dir, "."})
	}
	program, err := s.programFor(ctx, path, cli.Place{Dir: dirs[0]})
	if err != nil {
		return nil, err
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}

	var firstErr error
	for _, dir := range dirs {
		place := cli.Place{Dir: dir}
		if s.several {
			s.schemas.Prefetch(program, place)
		}
		shown, err := s.schemas.Show(ctx, relay.Request{CLI: program, Place: place, PlanFile: path})
		if err == nil {
			return shown.JSON, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, fmt.Errorf("%w\n\nRun tfassert in the initialised directory that made the plan, and name the program that made it with --terraform PATH.\n"+
		"Or give it the output of: %s show --json tfplan", firstErr, program.Name())
}

// programFor returns the product that made the plan. Each opens the other's plans if the version numbers are equal,
// and misreads them.
func (s *savedPlans) programFor(ctx context.Context, path string, place cli.Place) (cli.CLI, error) {
	openTofu, known := madeByOpenTofu(path)
	if !known {
		openTofu = new(config.Loader).NeedsOpenTofu(place.Dir) != ""
	}
	program, err := s.finder.For(ctx, place, openTofu)
	if err == nil && known && program.OpenTofu != openTofu {
		err = fmt.Errorf("it needs Terraform, which made it, but %s is OpenTofu\nName Terraform with --terraform PATH", program.Path)
	}
	return program, err
}

// madeByOpenTofu goes by the copy of the lock file in a saved plan, which each product heads with its own command.
// A plan that is no archive is encrypted, which only OpenTofu can do, or stands for a run in HCP Terraform or its like.
func madeByOpenTofu(path string) (openTofu, known bool) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		content, _ := os.ReadFile(path)
		encrypted := bytes.Contains(content, []byte(`"encrypted_data"`))
		return encrypted, encrypted
	}
	defer func() { _ = archive.Close() }()
	locks, _ := fs.ReadFile(archive, cli.LockFile)
	openTofu = bytes.Contains(locks, []byte(`"tofu init"`))
	return openTofu, openTofu || bytes.Contains(locks, []byte(`"terraform init"`))
}
