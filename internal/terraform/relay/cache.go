package relay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/planfile"
)

// PlainShowVariable names the environment variable that, with any value, has "show" start the providers itself.
const PlainShowVariable = "TFASSERT_PLAIN_SHOW"

// A fetch costs about one "show" of a large provider, and two of a small one, for which Terraform's own start counts.
const (
	largeProviderBytes   = 64 << 20
	showsToRepayForLarge = 2
	showsToRepayForSmall = 5
)

// Cache holds providers' schemas for one run. Its zero value is ready, and it is safe for concurrent use.
//
// Terraform does not notice a wrong "sensitive" flag in a schema, and would print the secret. So nothing is kept
// on disk, and a schema serves only roots that are sure to have the same provider.
type Cache struct {
	mu      sync.Mutex
	entries map[key]*entry
	// running counts the fetches that have not ended.
	running  int
	fetching sync.WaitGroup
}

// key holds all that can make one provider's schemas differ between roots.
type key struct {
	cli, address, version, hashes, environment string
}

type entry struct {
	// shows counts those that have needed the provider.
	shows int
	// fetched is nil until a fetch starts, and is closed at its end. The provider is nil if it failed.
	fetched  chan struct{}
	provider *provider
	cancel   context.CancelFunc
}

// installed is a provider that init has put into a root.
type installed struct {
	locked lockfile.Provider
	key    key
	large  bool
}

// Prefetch says that a plan of this root will be shown, so that a large provider can be asked while
// Terraform plans. It returns at once.
func (c *Cache) Prefetch(program cli.CLI, workdir cli.Workdir) {
	providers := installedProviders(program, workdir)
	c.mu.Lock()
	defer c.mu.Unlock()
	// Where roots differ in their providers, a fetch beside every plan would double the run's memory.
	if c.running > 0 {
		return
	}
	for _, provider := range providers {
		if provider.large {
			c.startFetch(program, workdir, provider)
		}
	}
}

// Close interrupts the fetches that still run, and waits for them.
func (c *Cache) Close() {
	c.mu.Lock()
	for _, e := range c.entries {
		if e.cancel != nil {
			e.cancel()
		}
	}
	c.mu.Unlock()
	c.fetching.Wait()
}

// Show returns what "show" prints for the plan.
func (c *Cache) Show(ctx context.Context, request Request) (Shown, error) {
	var contents planContents
	if file, err := planfile.Open(request.PlanFile); err == nil {
		defer file.Close()
		saved := &savedPlan{file: file}
		var remove func()
		if request, remove, err = request.withConstVariables(saved); err != nil {
			return Shown{}, err
		}
		defer remove()
		contents = saved
	} else if request.CLI.OpenTofu {
		contents = encryptedPlan{func() (string, error) { return request.CLI.Version(ctx, request.Workdir) }}
	}

	if contents != nil {
		if shown, err := c.showWithStandIns(ctx, request, contents); err == nil {
			return shown, nil
		}
	}
	return request.run(ctx)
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

	request.Workdir = request.Workdir.With(servers.environment())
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

// await returns those of the root's providers whose schemas are worth fetching, once they are there.
func (c *Cache) await(ctx context.Context, request Request) []*provider {
	var providers []*provider
	for _, e := range c.recordShow(request) {
		select {
		case <-ctx.Done():
			return nil
		case <-e.fetched:
		}
		if e.provider != nil {
			providers = append(providers, e.provider)
		}
	}
	return providers
}

// recordShow starts each fetch that the shows so far would have repaid, and returns the root's entries that have one.
func (c *Cache) recordShow(request Request) (started []*entry) {
	providers := installedProviders(request.CLI, request.Workdir)
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, provider := range providers {
		e := c.entry(provider.key)
		e.shows++
		if request.WantText {
			e.shows++
		}
		if e.shows >= showsToRepayForSmall || provider.large && e.shows >= showsToRepayForLarge {
			c.startFetch(request.CLI, request.Workdir, provider)
		}
		if e.fetched != nil {
			started = append(started, e)
		}
	}
	return started
}

// entry and startFetch need the lock.
func (c *Cache) entry(k key) *entry {
	if c.entries == nil {
		c.entries = map[key]*entry{}
	}
	if c.entries[k] == nil {
		c.entries[k] = &entry{}
	}
	return c.entries[k]
}

func (c *Cache) startFetch(program cli.CLI, workdir cli.Workdir, wanted installed) {
	e := c.entry(wanted.key)
	if e.fetched != nil {
		return
	}
	// The fetch serves every root, so it does not end with the one that started it.
	ctx, cancel := context.WithCancel(context.Background())
	e.fetched, e.cancel = make(chan struct{}), cancel
	c.running++
	c.fetching.Go(func() {
		defer close(e.fetched)
		e.provider, _ = fetch(ctx, program, workdir, wanted.locked)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.running--
	})
}

// installedProviders returns those of a root's providers that its lock file identifies.
func installedProviders(program cli.CLI, workdir cli.Workdir) []installed {
	locked, _ := lockfile.Read(workdir.Dir)
	isTurnedOff := workdir.Getenv(PlainShowVariable) != "" || workdir.Getenv(reattachVariable) != ""
	if len(locked) == 0 || isTurnedOff || program.HasDevOverrides(workdir) {
		return nil
	}
	environment := providersEnvironment(workdir)
	var providers []installed
	for _, provider := range locked {
		size := packageSize(provider.PackageDir(providersDir(workdir)))
		if size > 0 && len(provider.Hashes) > 0 {
			providers = append(providers, installed{
				locked: provider,
				key: key{
					cli: program.Path, address: provider.Address, version: provider.Version,
					hashes: strings.Join(provider.Hashes, " "), environment: environment,
				},
				large: size >= largeProviderBytes,
			})
		}
	}
	return providers
}

func providersDir(workdir cli.Workdir) string {
	return workdir.DataPath("providers")
}

// packageSize returns 0 for a package that is not installed.
func packageSize(dir string) (size int64) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if info, err := os.Stat(filepath.Join(dir, file.Name())); err == nil {
			size += info.Size()
		}
	}
	return size
}

// providersEnvironment returns the root's environment, less what speaks only to Terraform itself.
// Some providers change their schemas by a variable, as azurerm does for its next major version.
func providersEnvironment(workdir cli.Workdir) string {
	variables := map[string]string{}
	for _, assignment := range workdir.With().Env {
		name, value, _ := strings.Cut(assignment, "=")
		variables[name] = value
	}
	maps.DeleteFunc(variables, func(name, _ string) bool {
		return slices.Contains([]string{"TF_DATA_DIR", "TF_WORKSPACE"}, name) ||
			strings.HasPrefix(name, "TF_VAR_") || strings.HasPrefix(name, "TF_CLI_ARGS")
	})
	return fmt.Sprintf("%q", variables)
}
