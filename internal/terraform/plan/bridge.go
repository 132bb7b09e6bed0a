package plan

import (
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
)

// Provider and the others are old names of what is in the packages addrs and secrets.
type (
	Provider = addrs.Provider
	Secrets  = secrets.Set
	Origin   = secrets.Origin
	Secrecy  = secrets.Secrecy
)

// Old names of what is in package secrets.
const (
	Hidden  = secrets.Hidden
	Public  = secrets.Public
	Unknown = secrets.Unknown
	Secret  = secrets.Secret
)

// ParseProvider and the others are old names of what is in the packages addrs and secrets.
var (
	ParseProvider = addrs.ParseProvider
	NewSecrets    = secrets.Of
	JoinSecrets   = secrets.Join
)
