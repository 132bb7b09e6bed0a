package workdir

import (
	"io"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// Spec describes a root.
type Spec struct {
	// ID is the root's name in a form that every file system takes, and Path its folder as reports show it.
	ID, Path string
	CLI      cli.CLI
	// Workdir has an absolute directory, and the root's whole environment.
	Workdir cli.Workdir
	// Workspace is the one that the root declares, which need not exist yet.
	Workspace string
	// Variables holds the -var-file and -var flags that the root declares, and BackendFlags those for init.
	Variables, BackendFlags cli.Flags
	// BackendDigest identifies what those flags say, in any checkout.
	BackendDigest string
	// BackendSettings adds what the backend block and the environment say.
	BackendSettings map[string]string
	// RunArguments make "tfassert run" select this root alone.
	RunArguments []string
	// SharesDir is whether another root has the same folder.
	SharesDir bool
	// OwnsDataDir is whether the data directory is this root's alone, and not one that the user initialises too.
	OwnsDataDir bool
	Module      Module
	// Source returns the configuration as the program reads it, with the modules that are installed at the time.
	Source func() (*config.Tree, error)
}

// Module is what a root's files say of how Terraform must be run.
type Module struct {
	// Backend is the type of its backend, "cloud", or empty.
	Backend string
	// HasDependencies is whether it has a backend, a module call or a provider to install.
	HasDependencies bool
	// EvaluatesEarly is whether OpenTofu needs variables to reach its state, or to open a plan.
	EvaluatesEarly bool
	// HasEphemeralVariables is whether it has variables that a saved plan does not keep.
	HasEphemeralVariables bool
}

// Observer follows the work on a root. What is written to it is for the log alone, and may hold secrets.
type Observer interface {
	io.Writer
	Phase(name string)
	ResourceStarted(address, action string)
	ResourceEnded(address string)
}
