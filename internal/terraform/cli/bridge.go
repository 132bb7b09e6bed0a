package cli

import "github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"

// LockFile is [lockfile.Name].
const LockFile = lockfile.Name

// LockedProvider is [lockfile.Provider].
type LockedProvider = lockfile.Provider

// LockedProviders is [lockfile.Read].
func LockedProviders(place Place) ([]lockfile.Provider, error) { return lockfile.Read(place.Dir) }
