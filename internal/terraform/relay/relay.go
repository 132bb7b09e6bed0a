package relay

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// Relay holds what the roots of one run share. Its zero value is ready, and it is safe for concurrent use.
//
// Terraform does not notice a wrong "sensitive" flag in a schema, and would print the secret. So no schema is kept on
// disk, and one serves only roots that have the same package and the same environment.
type Relay struct {
	Checksums lockfile.Checksums

	schemas once.Map[schemasKey, *schemas]
	// distinct holds each answer once, since most environments get the same.
	distinct once.Map[[sha256.Size]byte, *schemas]
	// verified holds the first package that has passed the check against each entry of a lock file.
	verified sync.Map
}

type schemasKey struct {
	entry, environment string
}

// installed is a provider's package that a lock file vouches for.
type installed struct {
	address string
	// entry is the text of that entry. Packages that match one are taken to be equal, since its other checksums are for
	// other platforms.
	entry string
	// program is the absolute path of its executable.
	program string
}

func entryOf(locked lockfile.Provider) string {
	return fmt.Sprint(locked.Address, " ", locked.Version, locked.Hashes)
}

var errUnverified = errors.New("the lock file does not vouch for the package")

// verify makes the check that Terraform makes of a package before it runs it.
func (r *Relay) verify(workdir cli.Workdir, locked lockfile.Provider) (installed, error) {
	dir, err := filepath.Abs(locked.PackageDir(workdir.DataPath("providers")))
	if err != nil {
		return installed{}, err
	}
	if !r.Checksums.Match(locked, dir) {
		return installed{}, errUnverified
	}
	files, err := os.ReadDir(dir)
	for _, file := range files {
		rest, isNamedForIt := strings.CutPrefix(file.Name(), "terraform-provider-"+filepath.Base(locked.Address))
		if isNamedForIt && !file.IsDir() && (rest == "" || rest[0] == '_' || rest[0] == '.') {
			found := installed{locked.Address, entryOf(locked), filepath.Join(dir, file.Name())}
			r.verified.LoadOrStore(found.entry, found)
			return found, nil
		}
	}
	return installed{}, errors.Join(err, errors.New("the package has no program"))
}

// anyVerified also takes another root's copy of a package, for a command that needs only its schemas.
func (r *Relay) anyVerified(workdir cli.Workdir, locked lockfile.Provider) (installed, error) {
	if found, isKnown := r.verified.Load(entryOf(locked)); isKnown {
		return found.(installed), nil
	}
	return r.verify(workdir, locked)
}

// schemasOf asks a provider for its schemas if no root has yet. It then also returns the process, for further use.
func (r *Relay) schemasOf(ctx context.Context, launch launcher) (_ *schemas, started *plugin, _ error) {
	key := schemasKey{launch.provider.entry, providersEnvironment(launch.workdir)}
	found, err := r.schemas.Try(key, func() (_ *schemas, err error) {
		if started, err = launch.start(ctx); err != nil {
			return nil, err
		}
		answers, err := askForSchemas(ctx, started)
		if err != nil {
			return nil, err
		}
		return r.distinct.Try(answers.digest(), answers.index)
	})
	return found, started, err
}

// providersEnvironment returns the root's environment, less what speaks only to Terraform itself or names a file of
// ours. Some providers change their schemas by a variable, as azurerm does for its next major version.
func providersEnvironment(workdir cli.Workdir) string {
	variables := map[string]string{}
	for _, assignment := range workdir.With().Env {
		name, value, _ := strings.Cut(assignment, "=")
		variables[name] = value
	}
	maps.DeleteFunc(variables, func(name, _ string) bool {
		return slices.Contains([]string{"TF_DATA_DIR", "TF_WORKSPACE", gate.LoweredCallVariable}, name) ||
			strings.HasPrefix(name, "TF_VAR_") || strings.HasPrefix(name, "TF_CLI_ARGS")
	})
	return fmt.Sprintf("%q", variables)
}
