package ci

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/reporttest"
)

// agent stands in for a CI system, with every file that it offers in dir.
type agent struct {
	System
	dir string
}

func newAgent(t *testing.T, marker string) agent {
	t.Helper()
	dir := t.TempDir()
	workspace, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return agent{dir: dir, System: Detect(reporttest.Environment(marker, "GITHUB_WORKSPACE="+workspace, "AGENT_TEMPDIRECTORY="+dir,
		"GITHUB_OUTPUT="+filepath.Join(dir, "output"), "GITHUB_STEP_SUMMARY="+filepath.Join(dir, "summary.md")))}
}

const (
	onGitHub = "GITHUB_ACTIONS=true"
	onAzure  = "TF_BUILD=True"
	onGitLab = "GITLAB_CI=true"
)

func (a agent) publish(t *testing.T, r *result.Result) string {
	t.Helper()
	var log strings.Builder
	if err := a.Publish(&log, a.dir, r); err != nil {
		t.Fatal(err)
	}
	return log.String()
}

func (a agent) wantFile(t *testing.T, name, want string) {
	t.Helper()
	if diff := cmp.Diff(want, reporttest.ReadFile(t, filepath.Join(a.dir, name))); diff != "" {
		t.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

const sampleOutputs = "changes=true\nchanged_count=2\nfailed_count=3\nready_count=1\nwaiting_count=0\n"

func TestGitHub(t *testing.T) {
	t.Parallel()
	a := newAgent(t, onGitHub)
	want := `::error title=mail%3A failed::mail: failed: Error: Invalid reference%0A%0A  on main.tf line 3
::error title=keep_databases in data,file=infra/data/main.tf,line=21::keep_databases in data: aws_db_instance.main would be deleted.
::error title=app%3A skipped::app: skipped: It comes after data, which did not succeed (blocked).
`
	if diff := cmp.Diff(want, a.publish(t, reporttest.SampleRun())); diff != "" {
		t.Error(diff)
	}
	a.publish(t, reporttest.SampleReview())
	a.wantFile(t, "output", sampleOutputs)
	a.wantFile(t, "summary.md", "\n"+markdown(t, reporttest.SampleRun())+"\n"+markdown(t, reporttest.SampleReview()))
}

func TestAnnotationsLandOnAFileOfTheRepository(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ workingDir, resourceFile, want string }{
		{".", "data/main.tf", "file=data/main.tf,line=21"},
		{"envs/prod", "../../modules/db/main.tf", "file=modules/db/main.tf,line=21"},
		{"envs", "", "file=envs/tfassert.hcl,line=7"},
		{".", ".terraform/modules/db/main.tf", "file=tfassert.hcl,line=7"},
		{"", "main.tf", "file=report/ci/main.tf,line=21"},
	} {
		r := reporttest.SampleRun()
		r.WorkingDir, r.Findings[0].ResourceFile = test.workingDir, test.resourceFile
		reporttest.WantAll(t, newAgent(t, onGitHub).publish(t, r), test.want)
	}
}

func TestGitHubSummaryFitsBesideAnEarlierOne(t *testing.T) {
	t.Parallel()
	a := newAgent(t, onGitHub)
	for range 3 {
		a.publish(t, reporttest.LargeRun(1000, 1000))
	}
	if size := len(reporttest.ReadFile(t, filepath.Join(a.dir, "summary.md"))); size > maxSummaryBytes || size < maxSummaryBytes/2 {
		t.Errorf("the summary has %d bytes", size)
	}
}

func TestAzure(t *testing.T) {
	t.Parallel()
	r := reporttest.SampleRun()
	r.Findings[0].ResourceFile, r.Findings[0].Message = "a;b].hcl", "100%0A"
	log, summary, _ := strings.Cut(newAgent(t, onAzure).publish(t, r), "##vso[task.uploadsummary]")
	want := `##vso[task.logissue type=error]mail: failed: Error: Invalid reference%0A%0A  on main.tf line 3
##vso[task.logissue type=error;sourcepath=infra/a%3Bb%5D.hcl;linenumber=21]keep_databases in data: 100%AZP250A
##vso[task.logissue type=error]app: skipped: It comes after data, which did not succeed (blocked).
##vso[task.setvariable variable=changes;isOutput=true]true
##vso[task.setvariable variable=changed_count;isOutput=true]2
##vso[task.setvariable variable=failed_count;isOutput=true]3
##vso[task.setvariable variable=ready_count;isOutput=true]1
##vso[task.setvariable variable=waiting_count;isOutput=true]0
`
	if diff := cmp.Diff(want, log); diff != "" {
		t.Error(diff)
	}
	if got := reporttest.ReadFile(t, strings.TrimSpace(summary)); got != markdown(t, r) {
		t.Errorf("the summary is:\n%s", got)
	}
	if log := newAgent(t, onAzure).publish(t, reporttest.SampleReview()); strings.Contains(log, "setvariable") {
		t.Errorf("a review set outputs:\n%s", log)
	}
}

func TestGitLab(t *testing.T) {
	t.Parallel()
	a := newAgent(t, onGitLab)
	a.dir = filepath.Join(a.dir, "results")
	a.publish(t, reporttest.SampleRun())
	a.wantFile(t, "gitlab.env", sampleOutputs)
	a.wantFile(t, "gitlab-terraform.json", `{"create":2,"update":3,"delete":1}`+"\n")
	a.wantFile(t, "summary.md", markdown(t, reporttest.SampleRun()))
}

// A pipeline that misses changes=true would skip its apply.
func TestOutputsThatCannotBeSetAreAnError(t *testing.T) {
	t.Parallel()
	for _, marker := range []string{onGitHub, onAzure, onGitLab} {
		a := newAgent(t, marker)
		for _, name := range []string{"output", "gitlab.env"} {
			if err := os.Mkdir(filepath.Join(a.dir, name), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		if err := a.Publish(reporttest.ClosedStream{}, a.dir, reporttest.SampleRun()); err == nil {
			t.Errorf("%s: want an error", marker)
		}
	}
}

func TestAnnotationsStayWithinTheLimits(t *testing.T) {
	t.Parallel()
	r := reporttest.LargeRun(1000, 1000)
	r.FailOn.Changes = true
	r.Findings[0].Message = strings.Repeat("é", 10_000)
	for marker, prefix := range map[string]string{onGitHub: "::", onAzure: "##vso[task.logissue type="} {
		log := newAgent(t, marker).publish(t, r)
		if errors, warnings := strings.Count(log, prefix+"error"), strings.Count(log, prefix+"warning"); errors != 10 || warnings != 10 || len(log) > 10_000 {
			t.Errorf("got %d errors and %d warnings in %d bytes", errors, warnings, len(log))
		}
		reporttest.WantAll(t, log, "The backend refused.", "The only error.", "992 more errors", "990 more warnings", "é...")
	}
}

func TestEachAnnotationIsOneCommand(t *testing.T) {
	t.Parallel()
	random := reporttest.Seeded()
	for range reporttest.Rounds(500) {
		r := reporttest.AwkwardResult(random)
		for _, marker := range []string{onGitHub, onAzure} {
			var log strings.Builder
			if err := Detect(reporttest.Environment(marker)).Publish(&log, "", r); err != nil {
				t.Fatal(err)
			}
			annotations := 0
			for line := range strings.Lines(log.String()) {
				// Without its first character, our own command is gone and no other may be left.
				reporttest.WantHarmless(t, line[1:])
				if !strings.HasPrefix(line, "##vso[task.setvariable ") {
					annotations++
				}
			}
			if annotations != len(annotationsOf(r)) {
				t.Fatalf("want %d annotations:\n%s", len(annotationsOf(r)), &log)
			}
		}
	}
}

func TestNoSystemIsDetectedOutsideCI(t *testing.T) {
	t.Parallel()
	if system := newAgent(t, "GITHUB_ACTIONS=false").System; system != nil {
		t.Errorf("got %#v", system)
	}
}

func TestAKnownFindingIsNotAnnotated(t *testing.T) {
	t.Parallel()
	log := newAgent(t, onGitHub).publish(t, reporttest.SampleReview())
	reporttest.WantAll(t, log, "aws_db_instance.main")
	if strings.Contains(log, "needs an owner") {
		t.Errorf("a known finding is annotated:\n%s", log)
	}
}

func markdown(t *testing.T, r *result.Result) string {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, r, report.Options{Format: report.Markdown}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
