//go:build unix

package pipeline_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (p *project) writeScript(name, script string) string {
	p.t.Helper()
	p.Write(name, "#!/bin/sh\n"+script+"\n")
	must(p.t, os.Chmod(p.path(name), 0o700))
	return p.path(name)
}

func TestAccSetupWrapperIsPassedOver(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": data("x", "1")})
	wrapper := p.writeScript("bin/terraform", "echo the wrapper ran; exit 1")
	must(t, os.Symlink(p.terraform, wrapper+"-bin"))
	p = p.with("PATH=" + filepath.Dir(wrapper))
	p.terraform = ""
	p.run(0, "plan").roots(".=changed")
}

func TestAccLoneRootAsksNothingBeforeItsPlan(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": data("x", "1"), "bin/.keep": ""})
	must(t, os.Symlink(p.terraform, p.path("bin/"+filepath.Base(p.terraform))))
	p = p.with("PATH=" + p.path("bin"))
	p.terraform = ""
	for _, step := range [][2]string{{"plan", "plan=1 show=2"}, {"apply", "apply=1 version=1"}, {"apply", ""}, {"plan", "plan=1"}} {
		e := p.run(0, step[0])
		e.countsQueries = true
		e.started(step[1])
	}
}

func TestAccWrapperThatHidesExitCodes(t *testing.T) {
	t.Parallel()
	const lookalike = `"\nNo changes. Your infrastructure matches the configuration.\n"`
	p := newProject(t, files{
		"resource/main.tf": data("x", lookalike), "output/main.tf": `output "o" { value = ` + lookalike + " }", "same/main.tf": "locals {}",
		"bad/main.tf": data("x", "var.nothing"), "failing/main.tf": provisioned("x", "exit=1"),
	})
	p.terraform = p.writeScript("wrapper", "'"+p.terraform+`' "$@"; exit 0`)
	p.run(1, "plan", "*").roots("resource=changed", "output=changed", "same=unchanged", "bad=failed", "failing=changed")
	p.run(1, "apply").roots("resource=applied", "output=applied", "same=unchanged", "bad=failed", "failing=failed")
}

func TestUsersSettingsReachTerraform(t *testing.T) {
	t.Parallel()
	p := newProjectWithoutTerraform(t, files{"a/main.tf": "", "b/main.tf": ""})
	p.terraform = p.writeScript("terraform", `echo Terraform v1.9.0; echo "GOGC=$GOGC GOMAXPROCS=$GOMAXPROCS."; [ "$1" = version ]`)
	p.with("GOGC=77", "GOMAXPROCS=9").run(1, "plan", "a", "b").has("GOGC=77 GOMAXPROCS=9.")
	p.with("GOGC=", "GOMAXPROCS=").run(1, "plan", "a", "b").lacks("GOGC= ", "GOMAXPROCS=.")
}

func TestAccOutIsPrivate(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"main.tf": data("x", "1")})
	must(t, os.Mkdir(p.path("tfassert-out"), 0o755))
	p.run(0, "plan")
	for _, name := range append(p.glob("tfassert-out/plans/*/*"), p.path("tfassert-out"), p.path("tfassert-out/plans/manifest.json")) {
		if info, err := os.Stat(name); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others: %v", strings.TrimPrefix(name, p.Dir), err)
		}
	}
}
