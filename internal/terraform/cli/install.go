package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// Installer runs init in many roots, which share one cache of providers. It is safe for concurrent use.
//
// Terraform's cache has two races: two inits may unpack one package at once, and an init that cannot verify
// a cached package unpacks it again, under the processes that run it. So an init that may add to the cache
// runs alone, and is told never to replace what is there. The others only read it, and run side by side.
type Installer struct {
	// Cache is the absolute path of the cache, unless the user has one. It is made when it is first needed.
	// Without either, each root installs its own providers.
	Cache     string
	Checksums *lockfile.Checksums

	writing sync.Mutex
	// providerless holds the directories in which an init found nothing to install.
	providerless sync.Map
}

// DefaultCache returns the [Installer.Cache] for a run with that environment, in the current directory.
// A data directory outside the checkout holds it too, since the checkout may be read-only.
func DefaultCache(env []string) (string, error) {
	dataDir := Workdir{Env: env}.DataDir()
	if !filepath.IsAbs(dataDir) {
		dataDir = ".terraform"
	}
	return filepath.Abs(filepath.Join(dataDir, "tfassert", "providers"))
}

// InitRequest describes an init.
type InitRequest struct {
	CLI CLI
	// Workdir has an absolute folder.
	Workdir Workdir
	Args    []string
	// AllowsVersions reports whether the configuration, with the modules that init has just installed, is sure to
	// allow the locked versions.
	AllowsVersions func([]lockfile.Provider) bool
}

// Init returns the last attempt.
func (i *Installer) Init(ctx context.Context, request InitRequest) (Output, error) {
	cli, workdir, args := request.CLI, request.Workdir, request.Args
	for _, mirror := range readCLIConfig(cli, workdir).unconditionalMirrors() {
		if i.hasAllProviders(workdir, mirror) {
			if out, done, err := i.initWithLinks(ctx, request, mirror); done {
				return out, err
			}
		}
	}
	cache, usable := i.prepareCache(cli, workdir)
	if !usable {
		return i.initPlainly(ctx, cli, workdir, args)
	}
	out, err := i.initFromCache(ctx, request, cache)
	if err != nil || !out.Failed() || i.lockFileMatchesCache(cache, workdir) {
		return out, err
	}
	// Only a download can be verified against a lock file that was made on another platform.
	private := workdir.DataPath("tfassert-providers")
	if err := os.MkdirAll(private, 0o750); err != nil {
		return out, err
	}
	return i.initPlainly(ctx, cli, workdir.With("TF_PLUGIN_CACHE_DIR="+private), args)
}

// prepareCache returns the user's cache or ours. Where neither can be made, each root installs its own providers.
func (i *Installer) prepareCache(cli CLI, workdir Workdir) (cache string, usable bool) {
	if cache := pluginCache(cli, workdir); cache != "" {
		return cache, os.MkdirAll(cache, 0o750) == nil
	}
	if i.Cache == "" {
		return "", false
	}
	ignoreFile := filepath.Join(i.Cache, ".gitignore")
	return i.Cache, os.MkdirAll(i.Cache, 0o750) == nil && os.WriteFile(ignoreFile, []byte("*\n"), 0o600) == nil
}

func (i *Installer) initFromCache(ctx context.Context, request InitRequest, cache string) (Output, error) {
	cli, args := request.CLI, request.Args
	workdir := request.Workdir.With("TF_PLUGIN_CACHE_DIR="+cache).
		WithDefault("TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE", "true")
	unlock := i.lock(ctx, cache)
	if i.hasAllProviders(workdir, cache) {
		unlock()
		request.Workdir = workdir
		if out, done, err := i.initWithLinks(ctx, request, cache); done {
			return out, err
		}
		out, err := cli.initFrom(ctx, workdir, args, cache)
		if err != nil || !out.lacksProviderIn(cache) {
			return out, err
		}
		unlock = i.lock(ctx, cache)
	}
	defer unlock()
	out, err := i.initPlainly(ctx, cli, workdir, args)
	if _, statErr := os.Stat(workdir.Path(lockfile.Name)); err == nil && !out.Failed() && statErr != nil {
		i.providerless.Store(workdir.Dir, true)
	}
	return out, err
}

// initFrom has init look for providers in one folder alone. Later commands are not to remember that.
func (c CLI) initFrom(ctx context.Context, workdir Workdir, args []string, dir string) (Output, error) {
	out, err := c.Capture(ctx, workdir, append(slices.Clip(args), "-plugin-dir="+dir)...)
	return out, errors.Join(err, os.RemoveAll(workdir.DataPath("plugin_path")))
}

// initPlainly leaves the providers to Terraform, and notes that it has checked them.
func (i *Installer) initPlainly(ctx context.Context, cli CLI, workdir Workdir, args []string) (Output, error) {
	out, err := cli.Capture(ctx, workdir, args...)
	// With -lockfile=readonly, the lock file need not have the checksum that init has found.
	flags, _ := EnvFlags(workdir, "init")
	if err == nil && strings.Contains(out.Stdout, "has been successfully initialized") && !out.Failed() &&
		flags.Values("-lockfile") == nil && cli.CanReattach(workdir) {
		locked, _ := lockfile.Read(workdir.Dir)
		for _, provider := range locked {
			i.Checksums.NoteInstalled(provider, provider.PackageDir(workdir.DataPath("providers")))
		}
	}
	return out, err
}

// lock keeps out the other inits of this process, and of any other tfassert.
func (i *Installer) lock(ctx context.Context, cache string) (unlock func()) {
	i.writing.Lock()
	file := flock.New(filepath.Join(cache, ".tfassert.lock"))
	// A cache that cannot be locked is read-only, or on a file system without locks, and still usable.
	_, _ = file.TryLockContext(ctx, 50*time.Millisecond)
	return func() {
		_ = file.Close()
		i.writing.Unlock()
	}
}

// hasAllProviders reports whether the cache alone should satisfy an init.
func (i *Installer) hasAllProviders(workdir Workdir, cache string) bool {
	if flags, _ := EnvFlags(workdir, "init"); flags.IsOn("-upgrade") || flags.Values("-plugin-dir") != nil {
		return false
	}
	providers, err := lockfile.Read(workdir.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		_, providerless := i.providerless.Load(workdir.Dir)
		return providerless
	}
	return err == nil && !slices.ContainsFunc(providers, func(provider lockfile.Provider) bool {
		_, err := os.Stat(provider.PackageDir(cache))
		return err != nil
	})
}

// lockFileMatchesCache reports whether the root's lock file has the checksum of each of its providers that is cached.
func (i *Installer) lockFileMatchesCache(cache string, workdir Workdir) bool {
	providers, _ := lockfile.Read(workdir.Dir)
	return !slices.ContainsFunc(providers, func(provider lockfile.Provider) bool {
		dir := provider.PackageDir(cache)
		return regularfile.PathExists(dir) && len(provider.Hashes) > 0 && !i.Checksums.Match(provider, dir)
	})
}
