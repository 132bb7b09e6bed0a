// Package schemas runs "show" on saved plans, without the cost of starting their providers.
//
// Terraform starts a provider for "show" only to ask for its schemas, which takes seconds for a large one.
// A [Cache] asks each provider once, and answers in its place from then on, through TF_REATTACH_PROVIDERS.
// Terraform's own code still writes all output. That variable is a hook for debugging, with no promise of
// compatibility, so any doubt or failure leads to a plain "show".
package relay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// Request names a saved plan, and the initialised root that made it.
type Request struct {
	CLI   cli.CLI
	Place cli.Place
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

// Show returns what "show" prints for the plan.
func (c *Cache) Show(ctx context.Context, request Request) (Shown, error) {
	var contents planContents
	if saved, err := openSavedPlan(request.PlanFile); err == nil {
		defer saved.close()
		var remove func()
		if request, remove, err = request.withConstVariables(saved); err != nil {
			return Shown{}, err
		}
		defer remove()
		contents = saved
	} else if request.CLI.OpenTofu {
		contents = encryptedPlan{func() (string, error) { return request.CLI.Version(ctx, request.Place) }}
	}

	if contents != nil {
		if shown, err := c.showWithStandIns(ctx, request, contents); err == nil {
			return shown, nil
		}
	}
	return request.run(ctx)
}

// planContents is what must be known of a plan to answer for its providers.
type planContents interface {
	// terraformVersion returns the number of the version that will show the plan.
	terraformVersion() (string, error)
	// neededTypes returns at least those of the providers' types that the plan has.
	neededTypes(providers []*provider) ([]string, error)
}

func (c *Cache) showWithStandIns(ctx context.Context, request Request, contents planContents) (Shown, error) {
	providers := c.await(ctx, request)
	if len(providers) == 0 {
		return Shown{}, errors.New("no provider's schemas are at hand")
	}
	version, err := contents.terraformVersion()
	if err != nil {
		return Shown{}, err
	}
	types, err := contents.neededTypes(providers)
	if err != nil {
		return Shown{}, err
	}

	var servers standIns
	defer servers.stop()
	for _, provider := range providers {
		// A version manager can put several versions behind one path, and each passes on other parts of a schema.
		if provider.terraformVersion != version {
			continue
		}
		// A provider whose schemas we do not understand in full is left for Terraform to start.
		if answers, err := provider.answersFor(types); err == nil {
			if err := servers.start(provider.address, answers); err != nil {
				return Shown{}, err
			}
		}
	}

	request.Place = request.Place.With(servers.environment())
	shown, err := request.run(ctx)
	switch {
	case err != nil:
		return Shown{}, err
	case servers.refusedCall.Load():
		return Shown{}, errors.New("a provider was asked for more than its schemas")
	case !bytes.Contains(shown.JSON, []byte(documentStart)) || request.WantText && shown.Text == "":
		return Shown{}, errors.New("a wrapper has hidden a failure")
	}
	return shown, nil
}

// run starts the two forms of "show" side by side.
func (r Request) run(ctx context.Context) (Shown, error) {
	var text []byte
	var textErr error
	var beside sync.WaitGroup
	if r.WantText {
		beside.Go(func() { text, textErr = r.CLI.ShowText(ctx, r.Place, r.PlanFile, r.Variables...) })
	}
	document, err := r.CLI.ShowJSON(ctx, r.Place, r.PlanFile, r.Variables...)
	beside.Wait()
	return Shown{JSON: document, Text: string(text)}, cmp.Or(err, textErr)
}
