//go:build unix

package workdir_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

func TestWhatAPlanTells(t *testing.T) {
	t.Parallel()
	const saved = `echo plan > "$out"; `
	for name, test := range map[string]struct {
		script string
		want   workdir.Planned
		err    string
	}{
		"nothing":             {script: saved + "echo a shim speaks; event refresh_start; summary"},
		"exit code 2":         {script: saved + "summary; exit 2", want: workdir.Planned{MayChange: true, ExitedWithChanges: true}},
		"a count":             {script: saved + "summary 1", want: workdir.Planned{MayChange: true}},
		"a move":              {script: saved + "event planned_change; summary", want: workdir.Planned{MayChange: true}},
		"an output":           {script: saved + `summary; echo '{"type":"outputs","outputs":{"o":{"action":"update"}}}'`, want: workdir.Planned{MayChange: true}},
		"an event of 2030":    {script: saved + "event novel; summary", want: workdir.Planned{MayChange: true}},
		"an unreadable event": {script: saved + `echo '{"@level":"info","type":"log","hook":1}'; summary`, want: workdir.Planned{MayChange: true}},
		"drift":               {script: saved + "event resource_drift; summary", want: workdir.Planned{Drifted: true}},
		"a warning":           {script: saved + "summary; diagnostic warning Careful", want: workdir.Planned{Warns: true, Warnings: cli.Diagnostics{{Severity: "warning", Summary: "Careful"}}}},
		"a lowered call":      {script: saved + `summary; touch "$TF_ASSERT_LOWERED_CALL_FILE"`, want: workdir.Planned{Warns: true, LoweredCall: true}},
		"a lowered gate": {
			script: saved + `summary; printf '%s\n' '{"type":"diagnostic","diagnostic":{"severity":"warning","address":"ephemeral.assert.x","detail":` +
				strconv.Quote(gate.MarkLowered("No.", "it is")) + `}}'`,
			want: workdir.Planned{Warns: true, LoweredGates: []string{"ephemeral.assert.x"}},
		},
		"a hidden failure":   {script: saved + "summary; diagnostic error Broken", err: "plan failed."},
		"an exit code alone": {script: saved + "summary; exit 11", err: "plan failed with exit code 11"},
		"no summary":         {script: saved, err: "plan failed."},
		"no file":            {script: "summary", err: "plan failed."},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRoot(t)
			r.planned()
			r.write("plan.sh", test.script)
			got, err := r.plan()
			wantError(t, err, test.err)
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestInterruptedPlanIsNeverUsed(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	r.write("plan.sh", `trap 'echo plan > "$out"; summary; exit 0' INT; echo yes > started; while :; do sleep 0.01; done`)
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for r.read("started") == "" && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		interrupt()
	}()
	_, err := r.open().Plan(ctx, r.slot.Plan())
	wantError(t, err, "plan was interrupted")
}

func TestPlanAsksForInitOnce(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	r.write("plan.sh", "diagnostic error 'Run terraform init'; exit 1")
	_, err := r.plan()
	wantError(t, err, "plan failed")
	r.wantCalls("plan init plan")

	r.write("init.sh", `printf '\nError: No such module\n' >&2`)
	_, err = r.plan()
	wantError(t, err, "init failed")
}

func TestNewBackendSettingsNeverMoveAState(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	r.Workdir = r.Workdir.With("TF_DATA_DIR=.terraform/own")
	r.Module = workdir.Module{Backend: "cloud", HasDependencies: true}
	r.OwnsDataDir = true
	r.write("init.sh", `case "$*" in *-reconfigure*) exit 1;; esac; mkdir -p $TF_DATA_DIR; set -C; echo {} > $TF_DATA_DIR/terraform.tfstate`)
	for _, step := range [][2]string{{"dev", "init plan"}, {"dev", "plan"}, {"prod", "init plan"}} {
		r.BackendSettings = map[string]string{"key": step[0]}
		_, err := r.plan()
		must(t, err)
		r.wantCalls(step[1])
	}

	// An init that fails leaves the data directory fit for neither.
	r.write("init.sh", "exit 1")
	for _, key := range []string{"dev", "prod"} {
		r.BackendSettings = map[string]string{"key": key}
		_, err := r.plan()
		wantError(t, err, "init failed")
	}
}

func TestInitThatEmptiesALocalStateIsUndone(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]string{"./terraform.tfstate": "state", "elsewhere.tfstate": ""} {
		r := newRoot(t)
		r.Module = workdir.Module{Backend: "local", HasDependencies: true}
		r.write("terraform.tfstate", "state")
		r.write("init.sh", `cp terraform.tfstate terraform.tfstate.backup; : > terraform.tfstate; mkdir .terraform
echo '{"backend":{"type":"local","config":{"path":"`+path+`"}}}' > .terraform/terraform.tfstate`)
		r.planned()
		if got := r.read("terraform.tfstate"); got != want {
			t.Errorf("with the path %s, the state is %q", path, got)
		}
	}
}

func TestLocalStateIsRestoredAfterAKill(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	r.Module = workdir.Module{Backend: "local", HasDependencies: true}
	r.write("terraform.tfstate", "state")
	// The copy is what a kill would leave at that moment.
	killed := t.TempDir()
	r.write("init.sh", "mv terraform.tfstate terraform.tfstate.backup; : > terraform.tfstate; cp -R . "+killed+"; rm "+killed+"/init.sh")
	r.planned()
	r.Workdir.Dir = killed
	r.planned()
	if got := r.read("terraform.tfstate"); got != "state" {
		t.Errorf("the state is %q", got)
	}
}

func TestLocalStateThatCannotBeRestoredStopsTheRoot(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	r.Module = workdir.Module{Backend: "local", HasDependencies: true}
	r.write("terraform.tfstate", "state")
	r.write("init.sh", ": > terraform.tfstate")
	for _, calls := range []string{"init", ""} {
		_, err := r.plan()
		wantError(t, err, "init has emptied")
		r.wantCalls(calls)
	}
}

func TestOnlyADeclaredWorkspaceMayBeNew(t *testing.T) {
	t.Parallel()
	for declared, want := range map[string]string{"new": "", "": "init failed"} {
		r := newRoot(t)
		r.Module = workdir.Module{Backend: "s3", HasDependencies: true}
		r.Workspace, r.Workdir = declared, r.Workdir.With("TF_WORKSPACE=new")
		r.write("init.sh", `[ "$TF_WORKSPACE" = default ]`)
		_, err := r.plan()
		wantError(t, err, want)
	}
}

func TestInputsTellStatesApartButNotCredentials(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	state := func(backend, config string) string {
		r.Module.Backend = backend
		r.write(".terraform/terraform.tfstate", `{"backend":{"type":"`+backend+`","config":{`+config+`}}}`)
		return r.open().Inputs().State
	}
	for backend, configs := range map[string][3]string{
		"s3":    {`"key":"a","profile":"plan"`, `"key":"a","profile":"apply"`, `"key":"b","profile":"plan"`},
		"http":  {`"address":"a","password":"1"`, `"address":"a","password":"2"`, `"address":"b","password":"1"`},
		"local": {`"path":"a"`, `"path":"./a"`, `"path":"b"`},
	} {
		if first := state(backend, configs[0]); first != state(backend, configs[1]) || first == state(backend, configs[2]) {
			t.Errorf("%s: only the last of %s is another state", backend, strings.Join(configs[:], " and "))
		}
	}
}

func TestInputsKeepTheFormOfTheAdoptedManifest(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	r.Module = workdir.Module{Backend: "http", HasDependencies: true}
	initialise := func(address string) {
		r.write(".terraform/terraform.tfstate", `{"backend":{"type":"http","config":{"address":"`+address+`","lock_method":"PUT"}}}`)
	}
	initialise("http://localhost/a")
	record := r.planned()
	// A released version made the second digest.
	for _, stored := range []string{r.open().Inputs().State, "eea620bbf5075537e82101d775a0848a69ce1e0082f6294c82a918057f127916"} {
		record.Plan.Inputs.State = stored
		for address, want := range map[string]bool{"http://localhost/a": true, "http://localhost/b": false} {
			initialise(address)
			w := r.open()
			must(t, w.Adopt(t.Context(), record))
			if (w.Inputs().State == stored) != want {
				t.Errorf("%s matches %s: want %t", address, stored, want)
			}
		}
		initialise("http://localhost/a")
	}
}

func TestADigestOfTheFirstFormCallsForNoInit(t *testing.T) {
	t.Parallel()
	r := newRoot(t)
	r.Module = workdir.Module{Backend: "http", HasDependencies: true}
	r.write(".terraform/terraform.tfstate", `{"backend":{"type":"http","config":{"address":"http://localhost/a","lock_method":"PUT"}}}`)
	record := r.planned()
	const installed = `[[] map[] "true" "eea620bbf5075537e82101d775a0848a69ce1e0082f6294c82a918057f127916"]`
	record.Binding.Installed = fmt.Sprintf("%x", sha256.Sum256([]byte(installed)))
	must(t, r.apply(record))
	r.wantCalls("version apply")
}
