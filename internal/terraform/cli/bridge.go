package cli

import (
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// LockFile is [lockfile.Name].
const LockFile = lockfile.Name

// LockedProvider is [lockfile.Provider].
type LockedProvider = lockfile.Provider

// LockedProviders is [lockfile.Read].
func LockedProviders(workdir Workdir) ([]lockfile.Provider, error) { return lockfile.Read(workdir.Dir) }

// Place is [Workdir].
type Place = Workdir
