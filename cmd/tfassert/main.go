// Command tfassert reviews Terraform and OpenTofu plans against rules, and applies only those that passed.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/command"
)

// version is set by the linker in a release.
var version string

func main() {
	// By default Go ends with exit code 2 on a fatal error or SIGQUIT, which many pipelines turn into success.
	debug.SetTraceback("crash")
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	ballast := tuneCollector()
	exitCode := command.Run(version, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	runtime.KeepAlive(ballast)
	os.Exit(exitCode)
}

// tuneCollector keeps garbage from doubling the memory that a large plan takes, which is mostly bytes that need no
// scanning. The ballast, which is never touched and so never resident, spares a small plan constant collections.
func tuneCollector() (ballast []byte) {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	debug.SetGCPercent(30)
	return make([]byte, 128<<20)
}
