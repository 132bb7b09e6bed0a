//go:build unix

package workdir_test

import (
	"testing"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
)

const isClaimed = "is working in app"

func tryClaim(spec workdir.Spec) error {
	run := &workdir.Run{}
	defer run.Close()
	return run.Claim([]workdir.Spec{spec})
}

func TestOnlyRootsThatShareAFolderAreClaimedSideBySide(t *testing.T) {
	t.Parallel()
	lone := newRoot(t).Spec
	a, b := lone, lone
	a.SharesDir, b.SharesDir, b.ID = true, true, "other"
	for _, test := range []struct {
		first, second workdir.Spec
		want          string
	}{{lone, lone, isClaimed}, {lone, a, isClaimed}, {a, lone, isClaimed}, {a, a, isClaimed}, {a, b, ""}} {
		run := &workdir.Run{}
		must(t, run.Claim([]workdir.Spec{test.first}))
		wantError(t, tryClaim(test.second), test.want)
		run.Close()
		must(t, tryClaim(test.second))
	}
}

func TestClaimLastsAsLongAsTerraform(t *testing.T) {
	t.Parallel()
	const wait = `until [ -e go ] || [ ! -e main.tf ]; do sleep 0.01; done`
	for name, test := range map[string]struct{ apply, want string }{
		"its guardian is killed":   {"exec >/dev/null 2>&1; kill -9 $PPID; " + wait, isClaimed},
		"it leaves a child behind": {"exec 3<&0; (" + wait + ") <&3 >/dev/null 2>&1 & exit 1", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRoot(t)
			record := r.planned()
			r.write("apply.sh", test.apply)
			run := &workdir.Run{}
			must(t, run.Claim([]workdir.Spec{r.Spec}))
			wantError(t, run.Open(r.Spec, r.slot, &r.log).Apply(t.Context(), r.slot.Plan(), record.Plan, nil), "apply")
			run.Close()
			wantError(t, tryClaim(r.Spec), test.want)

			r.write("go", "")
			for deadline := time.Now().Add(time.Minute); tryClaim(r.Spec) != nil && time.Now().Before(deadline); {
				time.Sleep(10 * time.Millisecond)
			}
			must(t, tryClaim(r.Spec))
		})
	}
}
