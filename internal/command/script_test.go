package command_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/command"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) {
	testscript.Main(tftest.M{M: m}, map[string]func(){
		"tfassert": func() { os.Exit(command.Run("1.2.3", os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
	})
}

func TestReview(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scripts("review"))
}

func TestRoots(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scripts("roots"))
}

func TestAccRoots(t *testing.T) {
	t.Parallel()
	testscript.Run(t, terraformScripts(t, "roots_terraform"))
}

func TestAccReview(t *testing.T) {
	t.Parallel()
	testscript.Run(t, terraformScripts(t, "review_terraform"))
}

func TestBaseline(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scripts("baseline"))
}

func TestAccBaseline(t *testing.T) {
	t.Parallel()
	testscript.Run(t, terraformScripts(t, "baseline_terraform"))
}

func TestEval(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scripts("eval"))
}

func TestTest(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scripts("test"))
}

func TestAccTest(t *testing.T) {
	t.Parallel()
	testscript.Run(t, terraformScripts(t, "test_terraform"))
}

// scripts describes those in a folder of testdata. They have $REPOSITORY, and these commands:
//
//	exits CODE PROGRAM ARGS...   run a program, which must end with that exit code
//	copy FOLDER                  copy what a folder holds into the current one
//	windows FILE ENCODING        save a file again with CRLF and a byte-order mark, in utf-8 or utf-16
func scripts(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 filepath.Join("testdata", dir),
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "windows": saveAsOnWindows, "copy": copyFolder},
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Setenv("COLUMNS", "10000")
			env.Setenv("REPOSITORY", tftest.RepositoryRoot())
			return nil
		},
	}
}

// terraformScripts adds $TF, which is also on PATH, $EXAMPLES, a versions.tf that declares our provider, and the
// conditions [removed], [ephemeral] and [opentofu].
func terraformScripts(t *testing.T, dir string) testscript.Params {
	t.Helper()
	terraform, environment := tftest.Terraform(t), tftest.Env(t)
	params := scripts(dir)
	params.Setup = func(env *testscript.Env) error {
		for _, entry := range environment {
			if name, value, _ := strings.Cut(entry, "="); name == "TF_CLI_CONFIG_FILE" || name == "CHECKPOINT_DISABLE" || name == "GORACE" {
				env.Setenv(name, value)
			}
		}
		env.Setenv("COLUMNS", "10000")
		env.Setenv("TF", terraform.Path)
		env.Setenv("TF_INPUT", "0")
		env.Setenv("TF_CLI_ARGS", "-no-color")
		env.Setenv("EXAMPLES", filepath.Join(tftest.RepositoryRoot(), "examples"))
		// The first folder holds tfassert. No other Terraform must be found.
		env.Setenv("PATH", filepath.SplitList(env.Getenv("PATH"))[0]+string(os.PathListSeparator)+filepath.Dir(terraform.Path))
		return os.WriteFile(filepath.Join(env.WorkDir, "versions.tf"), []byte(tftest.RequiredProviders), 0o600)
	}
	params.Condition = func(name string) (bool, error) {
		if name == "opentofu" {
			return terraform.OpenTofu, nil
		}
		feature, known := map[string]tftest.Feature{
			"removed":   {Name: "destroy = false in a removed block", Terraform: "1.7", OpenTofu: "1.10"},
			"ephemeral": tftest.Ephemeral,
		}[name]
		if !known {
			return false, errors.New("unknown condition")
		}
		return terraform.Has(feature), nil
	}
	return params
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func copyFolder(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS(args[0])))
}

func saveAsOnWindows(ts *testscript.TestScript, _ bool, args []string) {
	encoding := unicode.UTF8BOM
	if args[1] == "utf-16" {
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	text, err := encoding.NewEncoder().String(strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n"))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
}
