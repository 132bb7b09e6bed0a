//go:build unix

package relay

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// loggedVault is a root whose provider notes what happens to it.
func loggedVault(t *testing.T, v vaults, behaviour string) *tftest.Module {
	t.Helper()
	m := v.root("1.0.0", "VAULT_PLAN="+behaviour)
	m.Write("log", "")
	m.Env = append(m.Env, "VAULT_LOG="+filepath.Join(m.Dir, "log"))
	return m
}

func await(t *testing.T, what string, isTrue func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !isTrue(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func awaitNoProvider(t *testing.T, m *tftest.Module) {
	t.Helper()
	for line := range strings.Lines(m.Read("log")) {
		if pid, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(line, "start "))); err == nil {
			await(t, "the provider's end", func() bool {
				// An orphan stays as a zombie where nothing reaps it.
				status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
				return syscall.Kill(pid, 0) != nil || strings.Contains(string(status), ") Z ")
			})
		}
	}
}

func planThrough(ctx context.Context, t *testing.T, relay *Relay, m *tftest.Module) (_ *cli.Transcript, relayed int) {
	t.Helper()
	request := planRequest(programOf(t), cli.Workdir{Dir: m.Dir, Env: m.Env}, filepath.Join(t.TempDir(), "tfplan"), &relayed)
	transcript, err := relay.Plan(ctx, request)
	must(t, err)
	return transcript, relayed
}

func TestAccOneProcessServesAPlanAndEndsWithIt(t *testing.T) {
	t.Parallel()
	m, relay := loggedVault(t, newVaults(t), "print"), new(Relay)
	for plans := 1; plans <= 2; plans++ {
		transcript, relayed := planThrough(t.Context(), t, relay, m)
		if starts := strings.Count(m.Read("log"), "start"); !transcript.Succeeded() || relayed != 1 || starts != plans {
			t.Fatalf("%d starts in %d plans: %+v", starts, plans, transcript)
		}
		awaitNoProvider(t, m)
	}
}

func TestAccACrashShowsItsMessage(t *testing.T) {
	t.Parallel()
	transcript, relayed := planThrough(t.Context(), t, new(Relay), loggedVault(t, newVaults(t), "panic"))
	if has(t, transcript.Stderr, "test/vault crashed", "panic: the vault is broken"); transcript.Succeeded() || relayed != 1 {
		t.Errorf("%d plans were relayed: %+v", relayed, transcript)
	}
}

func TestAccAnInterruptReachesTheProvider(t *testing.T) {
	t.Parallel()
	m := loggedVault(t, newVaults(t), "hang")
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for ctx.Err() == nil {
			if log, _ := os.ReadFile(filepath.Join(m.Dir, "log")); strings.Contains(string(log), "hang") {
				interrupt()
			}
			time.Sleep(10 * time.Millisecond)
		}
	}()
	defer interrupt()
	planThrough(ctx, t, new(Relay), m)
	has(t, m.Read("log"), "stop")
	awaitNoProvider(t, m)
}

func TestAccNoProviderOutlivesAKill(t *testing.T) {
	t.Parallel()
	m := loggedVault(t, newVaults(t), "hang")
	us := exec.Command(tftest.Child()[0], planFlag, tftest.Terraform(t).Path, m.Dir, filepath.Join(m.Dir, "tfplan"))
	us.Env = m.Env
	must(t, us.Start())
	await(t, "the plan", func() bool { return strings.Contains(m.Read("log"), "hang") })
	must(t, us.Process.Kill())
	_ = us.Wait()
	awaitNoProvider(t, m)
	await(t, "Terraform to release the state", func() bool {
		_, err := os.Stat(filepath.Join(m.Dir, ".terraform.tfstate.lock.info"))
		return err != nil
	})
}

func TestAccWhatIsInDoubtIsLeftToTerraform(t *testing.T) {
	t.Parallel()
	v, relay := newVaults(t), new(Relay)
	compare(t, relay, loggedVault(t, v, "")).want(t, true, 1)
	for name, c := range map[string]struct {
		change   func(*tftest.Module)
		succeeds bool
	}{
		"a wrong checksum": {change: func(m *tftest.Module) {
			m.Write(".terraform.lock.hcl", strings.Replace(m.Read(".terraform.lock.hcl"), "h1:", "h1:A", 1))
		}},
		"an altered package": {change: func(m *tftest.Module) {
			packages, _ := filepath.Glob(filepath.Join(m.Dir, ".terraform/providers/*/test/vault/*/*"))
			must(t, os.Remove(packages[0]))
			writeScript(t, filepath.Join(packages[0], "terraform-provider-vault"), "echo start >>\"$VAULT_LOG\"")
		}},
		"a broken constraint": {change: func(m *tftest.Module) { m.Write("main.tf", fmt.Sprintf(vaultEntry, ">= 2")) }},
		"a module's constraint": {change: func(m *tftest.Module) {
			m.Write("child/main.tf", fmt.Sprintf(vaultEntry, "~> 1.1"))
			m.Write("call.tf", `module "child" { source = "./child" }`)
			m.Want(0, "get")
		}},
		"a provider block's constraint": {change: func(m *tftest.Module) { m.Write("p.tf", `provider "vault" { version = "2.0.0" }`) }},
		"a provider's log": {succeeds: true, change: func(m *tftest.Module) {
			m.Env = append(m.Env, "TF_LOG_PROVIDER=error", "TF_LOG_PATH="+os.DevNull)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			m := loggedVault(t, v, "")
			c.change(m)
			compare(t, relay, m).want(t, c.succeeds, 0)
			if !c.succeeds && m.Read("log") != "" {
				t.Errorf("the provider was started: %s", m.Read("log"))
			}
		})
	}
}

func TestAccAWrapperThatCannotReachTheRelayPlansWithoutIt(t *testing.T) {
	t.Parallel()
	m, program, relayed := newVaults(t).root("1.0.0"), programOf(t), 0
	program.Path = writeScript(t, filepath.Join(t.TempDir(), "terraform"),
		`[ -z "$TF_REATTACH_PROVIDERS" ] || TF_REATTACH_PROVIDERS=$(echo "$TF_REATTACH_PROVIDERS" | sed 's#/tfassert#/elsewhere#')`+
			"\nexec '"+program.Path+`' "$@"`)
	request := planRequest(program, cli.Workdir{Dir: m.Dir, Env: m.Env}, filepath.Join(m.Dir, "tfplan"), &relayed)
	if transcript, err := new(Relay).Plan(t.Context(), request); err != nil || !transcript.Succeeded() {
		t.Fatalf("%v: %+v", err, transcript)
	}
}
