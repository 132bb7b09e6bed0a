package cli

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestParseFlags(t *testing.T) {
	t.Parallel()
	flags, err := ParseFlags([]string{"--var", "a=-json", "-var-file", "x y.tfvars", "--destroy", "-lock=false", "-var=token=b"})
	if diff := cmp.Diff(Flags{"-var=a=-json", "-var-file=x y.tfvars", "-destroy", "-lock=false", "-var=token=b"}, flags); err != nil || diff != "" {
		t.Fatalf("%v\n%s", err, diff)
	}
	if diff := cmp.Diff(Flags{"-var=a=-json", "-var-file=x y.tfvars"}, flags.Variables().WithoutVariables([]string{"token", "x"})); diff != "" {
		t.Error(diff)
	}
	if !flags.IsOn("-destroy") || flags.IsOn("-lock") || flags.IsOn("-refresh-only") || append(flags, "-destroy=0").IsOn("-destroy") {
		t.Error("a switch is misread")
	}
}

func TestRefusedFlags(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"--out=secret":             "-out cannot be passed",
		"-out secret":              "-out cannot be passed",
		"-json":                    "--format json",
		"-state=secret":            "local backend",
		"-chdir=secret":            "name the root",
		"-help":                    "nothing else",
		"-detailed-exitcode=false": "needs it on",
		"-target":                  "-target needs a value",
		"--var=a=b .secret":        "only Terraform's flags",
		"-- secret":                "only Terraform's flags",
	} {
		if _, err := ParseFlags(strings.Fields(args)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q and no value", args, err, want)
		}
	}
}

func TestEnvFlags(t *testing.T) {
	t.Parallel()
	for words, want := range map[string]Flags{
		`--backend-config "key=a" '-upgrade'`: {"-backend-config=key=a", "-upgrade"},
		`-backend-config="my cfg/dev.hcl"`:    {"-backend-config=my cfg/dev.hcl"},
		`-var "note=never -destroy here"`:     {"-var=note=never -destroy here"},
		`-var=a=b\ -json -lockfile readonly`:  {"-var=a=b -json", "-lockfile=readonly"},
		"-var 'a=`false` $HOME'\r\n-destroy":  {"-var=a=`false` $HOME", "-destroy"},
	} {
		flags, err := EnvFlags(Workdir{Env: []string{"TF_CLI_ARGS_plan=-out=x", "TF_CLI_ARGS_init=" + words}}, "init")
		if diff := cmp.Diff(want, flags); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", words, err, diff)
		}
	}
	for _, words := range []string{"-out=secret", `-var "a=secret`, "-var=a=secret -var", "-show-sensitive", "-force-copy", "--migrate-state=true"} {
		_, err := EnvFlags(Workdir{Env: []string{"TF_CLI_ARGS=" + words}}, "plan")
		if err == nil || !strings.Contains(err.Error(), "TF_CLI_ARGS") || strings.Contains(err.Error(), "=secret") {
			t.Errorf("%s: got %v, want an error that names the variable and no value", words, err)
		}
	}
}

func TestAccEnvFlagsAreReadAsTerraformReadsThem(t *testing.T) {
	t.Parallel()
	m := tftest.NewModule(t, map[string]string{"main.tf": `
variable "a" {}
variable "b" {}
variable "c" {}
output "o" { value = "a=${var.a}|b=${var.b}|c=${var.c}" }`})
	m.Env = append(m.Env, `TF_CLI_ARGS=-var a=general`, `TF_CLI_ARGS_plan=-var=a=specific -var "b=never -destroy 'here'" --var=c=x\ $y`)
	flags, err := EnvFlags(Workdir{Env: m.Env}, "plan")
	if err != nil {
		t.Fatal(err)
	}
	last := map[byte]string{}
	for _, assignment := range flags.Values("-var") {
		last[assignment[0]] = assignment
	}
	m.Want(0, "plan", "-no-color").Has(`"` + last['a'] + "|" + last['b'] + "|" + last['c'] + `"`)
}
