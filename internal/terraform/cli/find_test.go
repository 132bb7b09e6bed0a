package cli

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestFinder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the programs are shell scripts")
	}
	both, onlyTerraform, linked := t.TempDir(), t.TempDir(), t.TempDir()
	for path, prints := range map[string]string{
		both + "/terraform": "Terraform v1.15.5", both + "/tofu": "OpenTofu v1.11.5", onlyTerraform + "/terraform": "Terraform v1.15.5",
		both + "/shim": `Installing...\nOpenTofu v1.9.1`, both + "/terragrunt": "terragrunt version v1.0.6",
	} {
		if err := os.WriteFile(path, []byte("#!/bin/sh\nprintf '"+prints+"\\n'\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(both+"/tofu", linked+"/terraform"); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		path, named             string
		needsOpenTofu, openTofu bool
		program, problem        string
	}{
		{path: both, program: "terraform"},
		{path: both, needsOpenTofu: true, program: "tofu", openTofu: true},
		{path: linked, program: "terraform", openTofu: true},
		{path: linked, needsOpenTofu: true, program: "terraform", openTofu: true},
		{path: onlyTerraform, needsOpenTofu: true, problem: "tofu is not on PATH"},
		{path: both, named: "shim", needsOpenTofu: true, program: "shim", openTofu: true},
		{path: both, named: "terraform", needsOpenTofu: true, problem: "is Terraform"},
		{path: both, named: "terragrunt", problem: "neither Terraform nor OpenTofu"},
		{path: both, named: "absent", problem: "names no program"},
	} {
		t.Setenv("PATH", c.path)
		cli, err := (&Finder{Named: c.named}).For(t.Context(), Workdir{}, c.needsOpenTofu)
		if c.problem != "" {
			if err == nil || !strings.Contains(err.Error(), c.problem) {
				t.Errorf("%+v: got %v", c, err)
			}
		} else if err != nil || cli.Path != filepath.Join(c.path, c.program) || cli.OpenTofu != c.openTofu {
			t.Errorf("%+v: got %+v, %v", c, cli, err)
		}
	}
}
