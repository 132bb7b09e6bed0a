package relay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/planfile"
)

// ShowRequest names a saved plan, and the initialised root that made it.
type ShowRequest struct {
	CLI     cli.CLI
	Workdir cli.Workdir
	// PlanFile is absolute.
	PlanFile string
	// Variables are those that OpenTofu needs to open an encrypted plan. Const variables come from the plan itself.
	Variables cli.Flags
	// WantText asks for the plan for people, beside the JSON.
	WantText bool
}

// Shown is what Terraform printed.
type Shown struct {
	JSON []byte
	Text string
}

// Show returns what "show" prints for the plan. It asks a provider for nothing but its schemas.
func (r *Relay) Show(ctx context.Context, request ShowRequest) (Shown, error) {
	// Only OpenTofu can open a plan that it has encrypted.
	types := func() map[string]bool { return nil }
	if file, err := planfile.Open(request.PlanFile); err == nil {
		defer file.Close()
		saved := &savedPlan{file: file}
		var remove func()
		if request, remove, err = request.withConstVariables(saved); err != nil {
			return Shown{}, err
		}
		defer remove()
		types = saved.words
	}
	if locked, _ := lockfile.Read(request.Workdir.Dir); len(locked) > 0 && request.CLI.CanReattach(request.Workdir) {
		options := sessionOptions{find: r.anyVerified, types: types, onMiss: func() {}}
		if s, err := r.serve(ctx, request.Workdir, locked, options); err == nil {
			relayed := request
			relayed.Workdir = s.workdir
			shown, err := relayed.run(ctx)
			s.close()
			// A wrapper can hide a failure.
			if err == nil && bytes.Contains(shown.JSON, []byte(`{"format_version"`)) && (shown.Text != "") == request.WantText {
				return shown, nil
			}
		}
	}
	return request.run(ctx)
}

// withConstVariables returns the request with the plan's own values of its const variables, in a file that remove
// deletes. Terraform needs them to find the modules, and "show" looks for them everywhere but in the plan.
func (r ShowRequest) withConstVariables(saved *savedPlan) (_ ShowRequest, remove func(), _ error) {
	values := saved.constVariables()
	if len(values) == 0 {
		return r, func() {}, nil
	}
	content, err := ctyjson.SimpleJSONValue{Value: cty.ObjectVal(values)}.MarshalJSON()
	if err != nil {
		return r, nil, fmt.Errorf("the plan's const variables cannot be read: %w", err)
	}
	file, err := os.CreateTemp("", "tfassert-*.tfvars.json")
	if err != nil {
		return r, nil, fmt.Errorf("the plan's const variables cannot be handed to Terraform: %w", err)
	}
	remove = func() { _ = os.Remove(file.Name()) }
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		remove()
		return r, nil, fmt.Errorf("the plan's const variables cannot be handed to Terraform: %w", err)
	}
	r.Variables = append(slices.Clip(r.Variables), "-var-file="+file.Name())
	return r, remove, nil
}

// run starts the two forms of "show" side by side.
func (r ShowRequest) run(ctx context.Context) (Shown, error) {
	var text []byte
	var textErr error
	var beside sync.WaitGroup
	if r.WantText {
		beside.Go(func() { text, textErr = r.CLI.ShowText(ctx, r.Workdir, r.PlanFile, r.Variables...) })
	}
	document, err := r.CLI.ShowJSON(ctx, r.Workdir, r.PlanFile, r.Variables...)
	beside.Wait()
	return Shown{JSON: document, Text: string(text)}, cmp.Or(err, textErr)
}
