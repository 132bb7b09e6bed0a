package examples_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccDeferredGate(t *testing.T) {
	m := example(t, "deferred-gate")
	m.Want(0, "plan", "-var=replicas=2").Has("data.assert.quorum will be read during apply")
	m.Want(1, "apply", "-auto-approve", "-var=replicas=2").Has("network: Creation complete", "replicas must be odd.").Lacks("cluster: Creating")
	// Once the network has no pending change, the same gate is read at plan time.
	m.Want(1, "plan", "-var=replicas=2").Has("replicas must be odd.")
	m.Want(0, "apply", "-auto-approve").Has("cluster: Creation complete")
}

func TestAccPostconditionGate(t *testing.T) {
	m := example(t, "postcondition-gate")
	wantStopped(t, m, "The licence has run out.", "-var=licensed=false")
	wantApplied(t, m)
	m.Want(0, "destroy", "-auto-approve", "-var=licensed=false").Has("1 destroyed")
}

func TestAccExpectFailuresNeedsAPostcondition(t *testing.T) {
	tftest.Need(t, tftest.TestCommand)
	m := example(t, "postcondition-gate")
	m.Write("gate.tftest.hcl", `run "unlicensed" {
		command = plan
		variables { licensed = false }
		expect_failures = [data.assert.licence]
	}`)
	m.Want(0, "test").Has("1 passed")
	m.Write("main.tf", strings.Replace(m.Read("main.tf"), `"none"`, `"error"`, 1))
	m.Want(1, "test").Has("Assertion failed")
}
