//go:build unix

package provider_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccSignalEndsTheTreeAndThePlan(t *testing.T) {
	t.Parallel()
	applyArgs := []string{"apply", "-auto-approve"}
	for name, c := range map[string]struct {
		signal     syscall.Signal
		wholeGroup bool
		args       []string
	}{
		"Ctrl-C":            {syscall.SIGINT, true, applyArgs},
		"cancelled job":     {syscall.SIGTERM, true, applyArgs},
		"closed terminal":   {syscall.SIGHUP, true, applyArgs},
		"Terraform's death": {syscall.SIGKILL, false, applyArgs},
		"interrupted plan":  {syscall.SIGINT, false, []string{"plan"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			held := filepath.Join(t.TempDir(), "held")
			m := tftest.InitModule(t, commandCheck("slow", `severity = "warning"`, "spawn=hold="+held+",sleep=10m", "sleep=10m")+`
resource "terraform_data" "guarded" { depends_on = [data.check_command.slow] }`)
			m.Env = append(m.Env, "TF_ASSERT_MAX_SEVERITY=warning")

			var output bytes.Buffer
			terraform := m.Command(c.args...)
			terraform.Stdout, terraform.SysProcAttr = &output, &syscall.SysProcAttr{Setpgid: true}
			if err := terraform.Start(); err != nil {
				t.Fatal(err)
			}
			// A provider outlives a killed Terraform.
			defer func() { _ = syscall.Kill(-terraform.Process.Pid, syscall.SIGKILL) }()
			tftest.AwaitHeld(t, held)
			target := terraform.Process.Pid
			if c.wholeGroup {
				target = -target
			}
			if err := syscall.Kill(target, c.signal); err != nil {
				t.Fatal(err)
			}
			tftest.AwaitReleased(t, held)
			if err := terraform.Wait(); err == nil || strings.Contains(output.String(), "will be created") {
				t.Errorf("got %v:\n%s", err, &output)
			}
		})
	}
}

func TestAccCtrlCEndsTheStalledRequestOfAResource(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
	}))
	defer server.Close()
	m := tftest.InitModule(t, `
resource "assert_http" "stalled" {
  url      = "`+server.URL+`"
  timeout  = "1h"
  severity = "warning"
}`)
	var output bytes.Buffer
	terraform := m.Command("apply", "-auto-approve")
	terraform.Stdout, terraform.SysProcAttr = &output, &syscall.SysProcAttr{Setpgid: true}
	if err := terraform.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- terraform.Wait() }()
	select {
	case <-asked:
	case err := <-ended:
		t.Fatalf("Terraform ended without a request: %v", err)
	}
	if err := syscall.Kill(-terraform.Process.Pid, syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	if err := <-ended; err == nil || strings.Contains(output.String(), "will be created") {
		t.Errorf("got %v:\n%s", err, &output)
	}
}
