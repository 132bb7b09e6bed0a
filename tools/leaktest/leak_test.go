package leaktest_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/command"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) {
	testscript.Main(tftest.M{M: m}, map[string]func(){
		"tfassert": func() { os.Exit(command.Run("1.2.3", os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
	})
}

// search is a project with secrets in it.
type search struct {
	*tftest.Module
	t       *testing.T
	markers *markers
	round   int
	// published is all that was searched.
	published strings.Builder
}

// newSearch takes its seed from TFASSERT_LEAK_SEED, if that is set.
func newSearch(t *testing.T) *search {
	t.Helper()
	seed, _ := strconv.ParseUint(os.Getenv("TFASSERT_LEAK_SEED"), 10, 64)
	return &search{Module: tftest.NewModule(t, nil), t: t, markers: newMarkers(seed)}
}

func TestAccNoSecretIsPublished(t *testing.T) {
	t.Parallel()
	s := newSearch(t)

	s.nextRound()
	s.plan("creates", 0, "deploy")

	s.Write("down/EXTRA", "")
	s.plan("a change below an unchanged root", 0, "plan")

	s.nextRound()
	s.plan("updates and replacements", 0, "plan")
	s.review()
	s.run("their apply", 1, "apply")
	s.plan("a baseline", 0, "plan --write-baseline")
	s.check("the baseline", s.Read("known.baseline"))
	s.Write("known.baseline", "")

	s.nextRound()
	s.plan("a failed plan", 1, "plan", "-var=fail=plan")
	s.plan("a failed apply", 1, "deploy", "-var=fail=apply")

	s.Write("FAIL_PREFLIGHT", "")
	s.plan("failed preflights", 1, "plan")
	if err := os.Remove(filepath.Join(s.Dir, "FAIL_PREFLIGHT")); err != nil {
		t.Fatal(err)
	}
	s.plan("a destroy", 0, "deploy", "-destroy")

	s.wantPublished(
		"PUBLICVALUE", "(sensitive value)", "will be updated in-place", "must be replaced", "will be destroyed", "local-exec provisioner error", "It is ",
		`"rule": "related"`, `"rule": "documents"`, `"rule": "configuration"`, `"rule": "run"`, "::warning ", "sarif",
	)
}

// wantPublished shows that the search had something to find: rules did print values, and plans and errors were published.
func (s *search) wantPublished(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		if !strings.Contains(s.published.String(), text) {
			s.t.Errorf("nothing that was published has %q", text)
		}
	}
}

func (s *search) nextRound() {
	s.round++
	archive, err := txtar.ParseFile(filepath.Join("testdata", "project.txtar"))
	if err != nil {
		s.t.Fatal(err)
	}
	for _, file := range archive.Files {
		s.plantFile(file.Name, string(file.Data))
	}
}

func (s *search) plantFile(name, text string) {
	s.Write(name, s.markers.plant(text, s.round))
}

func (s *search) secretOfRound(place string) string {
	return s.markers.secret(fmt.Sprint(place, " of round ", s.round), false)
}

func (s *search) plan(what string, exitCode int, command string, flags ...string) {
	s.t.Helper()
	args := append(strings.Fields(command), "--", "-var=from_flag="+s.secretOfRound("flag"))
	s.run(what, exitCode, append(args, flags...)...)
}

// run takes a command that writes results, and searches them in every format.
func (s *search) run(what string, exitCode int, args ...string) {
	s.t.Helper()
	s.tfassert(what, exitCode, slices.Insert(args, 1, "--out=out")...)
	results := filepath.Join("out", "results")
	s.checkFolder(what, results)
	for _, format := range report.Formats() {
		s.tfassert(what+" as "+format, exitCode, "report", results, "--format", format)
	}
}

func (s *search) checkFolder(what, dir string) {
	s.t.Helper()
	err := filepath.WalkDir(filepath.Join(s.Dir, dir), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			s.check(what+": "+entry.Name(), s.Read(strings.TrimPrefix(path, s.Dir)))
		}
		return err
	})
	if err != nil {
		s.t.Fatal(err)
	}
}

// review reads the upper root's saved plan, as a pipeline without tfassert plan would.
func (s *search) review() {
	s.t.Helper()
	up := *s.Module
	up.Dir = filepath.Join(s.Dir, "up")
	up.Env = append(s.environment(), "TF_VAR_from_root_block="+s.markers.secret("root_block", false), "TF_VAR_from_flag="+s.secretOfRound("flag"))
	up.Want(0, "init", "-backend-config=path="+s.markers.secret("backend_config", true)+".tfstate")
	up.Want(0, "plan", "-out=tfplan", "-var-file=given.tfvars")
	shown := up.Want(0, "show", "-json", "tfplan").Stdout
	up.Write("plan.json", shown)
	if places, _ := s.markers.find(shown); len(places) < 20 {
		s.t.Errorf("the plan holds only the secrets of %q", places)
	}
	s.tfassert("a review of JSON", 0, "review", "up/plan.json", "--format=json")
	s.tfassert("a review of a saved plan", 0, "review", "up/tfplan", "--format=json")
	for _, address := range []string{"terraform_data.updated", "terraform_data.linked"} {
		s.tfassert("eval", 0, "eval", "up/plan.json", "--address", address,
			`[before, after, upper(jsonencode(before.output)), plan.variables, resources("*"), try(strrev(before.input.flag), "")]`)
		s.tfassert("eval of a mistake", 3, "eval", "up/plan.json", "--address", address, `tonumber(jsonencode(before.output)) + self.nothing`)
	}
}

func (s *search) environment() []string {
	return append(slices.Clone(s.Env),
		"PATH="+filepath.Dir(tftest.Terraform(s.t).Path)+string(os.PathListSeparator)+filepath.SplitList(os.Getenv("PATH"))[0],
		"GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY="+filepath.Join(s.Dir, "summary.md"), "GITHUB_OUTPUT="+filepath.Join(s.Dir, "outputs"),
		"TF_VAR_from_environment="+s.secretOfRound("environment"),
		"INHERITED="+s.markers.secret("an inherited variable", false),
		`INHERITED_JSON={"token": "`+s.markers.secret("a preflight's output", true)+`"}`,
	)
}

// tfassert searches the report, and what goes to the CI system. The rest of stderr is Terraform's log, which is not published.
func (s *search) tfassert(what string, exitCode int, args ...string) {
	s.t.Helper()
	s.Write("summary.md", "")
	s.Write("outputs", "")
	var stdout, stderr bytes.Buffer
	cmd := exec.Command("tfassert", args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.Dir, s.environment(), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != exitCode {
		s.t.Fatalf("%s: want exit code %d, got %v\n%.6000s\n%.6000s", what, exitCode, err, &stdout, &stderr)
	}
	s.check(what+": the report", stdout.String())
	s.check(what+": the summary", s.Read("summary.md")+s.Read("outputs"))
	hasLog := slices.Contains([]string{"plan", "apply", "deploy"}, args[0])
	var rest strings.Builder
	for line := range strings.Lines(stderr.String()) {
		if !hasLog || strings.HasPrefix(line, "::") {
			rest.WriteString(line)
		}
	}
	s.check(what+": annotations and errors", rest.String())
}

func (s *search) check(what, text string) {
	s.t.Helper()
	s.published.WriteString(text)
	if places, context := s.markers.find(text); places != nil {
		s.t.Fatalf("%s has the secrets of %q, as in:\n%s", what, places, context)
	}
}
