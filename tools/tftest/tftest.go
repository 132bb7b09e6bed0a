// Package tftest lets tests drive real Terraform or OpenTofu against the provider built from this checkout.
//
// The environment chooses what is tested:
//
//	TF_ACC_TERRAFORM_PATH    the binary; by default the terraform or tofu on PATH
//	TFASSERT_TEST_ALL_TOOLS  when set, a missing tool fails a test instead of skipping it
package tftest

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"testing"
)

// scratch holds what the tests of one package share.
var scratch string

// Main is the TestMain of every package that uses this one. It also fits testscript.Main, through [M].
func Main(m *testing.M) {
	os.Exit(M{m}.Run())
}

// M runs a package's tests, or one child program if the test binary was started through [Child].
type M struct{ *testing.M }

// Run returns the exit code.
func (m M) Run() int {
	if len(os.Args) > 1 && os.Args[1] == childFlag {
		return runChild(os.Args[2:])
	}
	// A program built with the race detector sleeps for a second on exit unless told otherwise.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	restoreSignalsForChildren()
	var err error
	if scratch, err = os.MkdirTemp("", "tftest"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	return m.M.Run()
}

// restoreSignalsForChildren lets a test signal its children under nohup, or in a shell's background. A child inherits
// an ignored signal, but not a handler, so this process takes such signals and drops them.
func restoreSignalsForChildren() {
	for _, s := range []os.Signal{syscall.SIGHUP, os.Interrupt} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
}
