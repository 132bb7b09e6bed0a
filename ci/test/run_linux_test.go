package ci_test

import (
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

const examples = "../../examples/pipelines"

func TestAccDevThenProd(t *testing.T) {
	t.Parallel()
	eachSystem(t, examples, []string{"a", "b", "prod/a"}, func(m team) {
		m.pipeline = strings.Replace(m.pipeline, "stage: dev\n", "stage: dev\n      "+m.twoShards+"\n", 1)
		// Each part starts from what the one before left.
		m.findsDriftAndDeploys()
		m.previewsARequest()
		m.holdsUpOnlyDependents()
	})
}

func TestAccRunsKeepTheirOrder(t *testing.T) {
	t.Parallel()
	eachSystem(t, examples, []string{"a", "prod/a"}, func(m team) {
		m.start(&run{event: push}, true, "a prod/a")
		m.refusesAnOlderRun()
		m.plansAgainAfterAnOlderRun()
		m.startsTheNextRound()
		m.stopsForAMistypedKey()
	})
}

func TestAccFailedApplies(t *testing.T) {
	t.Parallel()
	eachSystem(t, examples, []string{"a", "prod/a"}, func(m team) {
		m.start(&run{event: push}, true, "a prod/a")
		m.triesAFailedApplyAgain()
		m.cancelsAnApply()
	})
}

func TestAccACopyOfTheLastReleasesPipeline(t *testing.T) {
	t.Parallel()
	eachSystem(t, "testdata/copied", []string{"a", "b"}, func(m team) {
		m.env = append(m.env, "TF_VAR_secret="+secret)
		copyTree(m.t, "testdata/copied/ci", filepath.Join(m.origin, "ci"))
		commit(m.t, m.origin, "ci/install.sh", doesNothing)
		m.start(&run{event: schedule}, false, "a b")
		m.start(&run{event: push}, true, "a b")
		m.wantInState("a", secret, true)
		m.wantInState("b", secret, true)
		if m.commitOf("tfassert/applied") != m.commitOf("main") {
			m.t.Error("the commit is not recorded as applied")
		}
		git(m.t, m.origin, "checkout", "-b", "feature")
		commit(m.t, m.origin, "a/second.tf", named("second"))
		m.start(&run{event: pullRequest}, true, "a")
	})
}

func named(name string) string {
	return fmt.Sprintf(`resource "terraform_data" %q {}`, name)
}

// wantApplied checks the commit that a stage's record calls applied in full.
func (m team) wantApplied(stage, commit string) {
	m.t.Helper()
	if record := git(m.t, m.origin, "log", "-1", "tfassert/"+stage); !strings.Contains(record, "applied: "+commit) {
		m.t.Fatalf("want %s as applied in %s:\n%s", commit, stage, record)
	}
}

func (m team) findsDriftAndDeploys() {
	m.start(&run{event: schedule}, false, "a b prod/a")
	m.wantInState("a", secret, false)
	m.wantCount("locks", &m.server.locks, 0)

	first := m.start(&run{event: push, approve: func(environment string) bool {
		m.wantInState("b", secret, environment == "prod")
		m.wantInState("prod/a", secret, false)
		return true
	}}, true, "a b prod/a")
	m.wantInState("a", "dev-plan", true)
	m.wantInState("prod/a", "prod-plan", true)
	if !slices.Contains(first.asked, "prod") {
		m.t.Fatalf("asked only for %v", first.asked)
	}

	commit(m.t, m.origin, "a/README.md", "Touches no root.")
	// GitLab always offers the apply.
	if idle := m.start(&run{event: push}, true, ""); idle.asked != nil && m.name != "GitLab" {
		m.t.Fatalf("asked for %v", idle.asked)
	}
	m.wantApplied("dev", m.commitOf("main"))
	m.wantApplied("prod", m.commitOf("main"))
}

func (m team) previewsARequest() {
	if m.client != "" {
		tftest.Tool(m.t, m.client)
	}
	others := []comment{{"someone", "<!-- tfassert dev -->\nA copy."}, {m.bot, "From another job."}}
	unlock := m.server.lock()
	m.server.comments, m.server.locks = slices.Clone(others), 0
	unlock()

	// What main gains after the branch leaves it is not the request's.
	git(m.t, m.origin, "branch", "feature")
	commit(m.t, m.origin, "b/later.tf", "")
	git(m.t, m.origin, "checkout", "feature")
	for _, change := range []struct{ content, text string }{
		{`resource "terraform_data" "third" { input = no.such }`, "failed"}, {named("third"), "Passed"},
	} {
		commit(m.t, m.origin, "a/third.tf", change.content)
		r := m.start(&run{event: pullRequest}, change.text == "Passed", "a")
		unlock := m.server.lock()
		got := slices.Clone(m.server.comments)
		unlock()
		if m.client != "" && (len(got) != 4 || !slices.Equal(got[:2], others) ||
			!strings.Contains(got[2].body, change.text) || !strings.Contains(got[2].body, m.commitOf("feature"))) {
			m.t.Fatalf("want one comment for each stage, on this commit, of which dev's says %s. Got %q\n%s", change.text, got, &r.log)
		}
	}
	m.start(&run{event: mergeQueue}, true, "a")
	m.wantInState("a", `"third"`, false)
	m.wantCount("locks", &m.server.locks, 0)
	git(m.t, m.origin, "checkout", "main")
}

func (m team) holdsUpOnlyDependents() {
	applied := git(m.t, m.origin, "rev-parse", "main^")
	commit(m.t, m.origin, "a/tfassert.hcl", `forbid "no_bad" { address = "terraform_data.bad" }`)
	commit(m.t, m.origin, "a/bad.tf", named("bad"))
	commit(m.t, m.origin, "b/good.tf", named("good"))
	commit(m.t, m.origin, "prod/a/hotfix.tf", named("hotfix"))
	m.start(&run{event: push}, false, "a b")
	m.wantInState("a", `"bad"`, false)
	m.wantInState("b", `"good"`, true)

	// A run by hand takes a hotfix past dev, and records nothing as applied in full.
	m.start(&run{event: byHand, only: "prod/typo"}, false, "").wantInLog("matches no root")
	m.start(&run{event: byHand, only: "prod/*"}, true, "prod/a")
	m.wantInState("prod/a", `"hotfix"`, true)
	m.wantApplied("dev", applied)
	m.wantApplied("prod", applied)
}

// untilApproval starts a run, which waits for the approval of prod until the returned function is called.
func (m team) untilApproval(r *run) (approve func()) {
	next, stop := iter.Pull(func(yield func(bool) bool) {
		r.approve = func(environment string) bool { return environment != "prod" || yield(true) }
		m.execute(r)
	})
	m.t.Cleanup(stop)
	if _, isWaiting := next(); !isWaiting {
		m.t.Fatalf("the run asked for no approval\n%s", &r.log)
	}
	return func() { next() }
}

func (m team) refusesAnOlderRun() {
	commit(m.t, m.origin, "prod/a/database.tf", named("database"))
	m.start(&run{event: push}, true, "prod/a")
	commit(m.t, m.origin, "prod/a/database.tf", "")
	older := &run{event: push}
	approve := m.untilApproval(older)
	commit(m.t, m.origin, "prod/a/database.tf", named("database"))
	m.start(&run{event: push}, true, "prod/a")

	approve()
	m.check(older, false, "")
	older.wantInLog("has taken this one's place")
	older.approve = nil
	m.start(older, false, "")
	m.wantInState("prod/a", `"database"`, true)
	m.wantApplied("prod", m.commitOf("main"))
	m.wantCount("new runs", &m.server.newRuns, 0)
}

// The newer run's plans were made while the database was there, so they would not bring it back.
func (m team) plansAgainAfterAnOlderRun() {
	commit(m.t, m.origin, "prod/a/database.tf", "")
	older, newer := &run{event: push}, &run{event: push}
	approveOlder := m.untilApproval(older)
	commit(m.t, m.origin, "prod/a/database.tf", named("database"))
	commit(m.t, m.origin, "prod/b/main.tf", m.backendOf("prod/b")+"\n"+named("other"))
	approveNewer := m.untilApproval(newer)
	approveOlder()
	m.check(older, true, "prod/a prod/b")
	approveNewer()
	m.check(newer, false, "")
	m.wantCount("new runs", &m.server.newRuns, 1)
	m.start(&run{event: byHand}, true, "prod/a prod/b")
	m.wantInState("prod/a", `"database"`, true)
}

func (m team) startsTheNextRound() {
	commit(m.t, m.origin, "a/outputs.tf", `output "id" { value = terraform_data.first.id }`)
	commit(m.t, m.origin, "reader/main.tf", m.backendOf("reader")+fmt.Sprintf(`
		data "terraform_remote_state" "a" {
		  backend = "http"
		  config  = { address = "%s/state/a" }
		}
		resource "terraform_data" "reader" { input = data.terraform_remote_state.a.outputs.id }`, m.server.URL))
	if first := m.start(&run{event: push}, false, "a reader"); slices.Contains(first.asked, "prod") {
		m.t.Fatal("prod did not wait for dev")
	}
	m.wantCount("new runs", &m.server.newRuns, 1)
	m.start(&run{event: byHand}, true, "a reader")
	m.wantInState("reader", `"reader"`, true)
	m.wantApplied("dev", m.commitOf("main"))
	m.wantCount("new runs", &m.server.newRuns, 0)
}

func (m team) stopsForAMistypedKey() {
	commit(m.t, m.origin, "prod/b/main.tf", m.backendOf("prod/typo")+"\n"+named("other"))
	m.start(&run{event: push}, false, "prod/typo").wantInLog("had another state")
	m.start(&run{event: byHand, only: "prod/b"}, false, "").wantInLog("had another state")
	m.wantInState("prod/typo", `"other"`, false)
}

func (m team) triesAFailedApplyAgain() {
	commit(m.t, m.origin, "a/second.tf", named("second"))
	m.refuseStates(true)
	failed := m.start(&run{event: push}, false, "a")
	m.refuseStates(false)
	var states []string
	must(m.t, filepath.WalkDir(failed.artifacts, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Base(path) == "shard-1.enc" {
			states = glob(m.t, filepath.Join(open(m.t, path), "a", "errored*.tfstate"))
		}
		return err
	}))
	if len(states) != 1 || !strings.Contains(readFile(m.t, states[0]), `"second"`) {
		m.t.Fatalf("want the refused state, got %v\n%s", states, &failed.log)
	}
	m.wantCount("new runs", &m.server.newRuns, 0)

	// The same run is started again, beside the artifacts of its first attempt.
	m.start(failed, true, "a")
	m.wantInState("a", `"second"`, true)
}

func (m team) cancelsAnApply() {
	held := filepath.Join(m.t.TempDir(), "held")
	commit(m.t, m.origin, "a/slow.tf", fmt.Sprintf(`
		resource "terraform_data" "slow" {
		  provisioner "local-exec" {
		    interpreter = %s
		    command     = "sleep=2m"
		  }
		}`, tftest.ChildHCL("hold="+held)))
	m.start(&run{event: push, cancelAt: held}, false, "a")
	m.wantInState("a", `"tainted"`, true)

	// The cancelled run has let go of the stage.
	m.env = append(m.env, "TFASSERT_WAIT_SECONDS=0")
	commit(m.t, m.origin, "a/slow.tf", "")
	m.start(&run{event: push}, true, "a")
}
