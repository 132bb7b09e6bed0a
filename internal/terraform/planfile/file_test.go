package planfile_test

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/limit"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/planfile"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) { tftest.Main(m) }

// archive writes a saved plan. Each entry named huge claims to unpack to more than any limit.
func archive(t *testing.T, entries map[string]string, huge ...string) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "tfplan"))
	if err != nil {
		t.Fatal(err)
	}
	writer := zip.NewWriter(file)
	for name, content := range entries {
		entry, _ := writer.Create(name)
		_, _ = entry.Write([]byte(content))
	}
	for _, name := range huge {
		_, _ = writer.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: 1 << 40})
	}
	if err := errors.Join(writer.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
	return file.Name()
}

func TestAccASavedPlanHoldsItsSourceStatesAndOptions(t *testing.T) {
	t.Parallel()
	const child = `resource "terraform_data" "r" { count = 1 }`
	m := tftest.NewModule(t, map[string]string{
		"main.tf":   "variable \"v\" {}\nmodule \"a\" { source = \"./m\" }\nmodule \"b\" { source = \"./m\" }",
		"m/main.tf": child,
	})
	m.Want(0, "init")
	m.Want(0, "apply", "-auto-approve", "-var=v=x")
	m.Want(0, "plan", "-out=tfplan", "-destroy", "-target=module.a", "-var=v=x")
	f, err := planfile.Open(filepath.Join(m.Dir, "tfplan"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()

	want := planfile.Options{Destroy: true, Targeted: true, Workspace: "default"}
	if got, err := f.Options(); err != nil || *got != want {
		t.Errorf("options: %+v, %v", got, err)
	}
	if got, err := f.Variables(); err != nil || !got["v"].RawEquals(cty.StringVal("x")) {
		t.Errorf("variables: %#v, %v", got, err)
	}
	if got, err := f.TerraformVersion(); err != nil || !strings.Contains(m.Want(0, "version").Stdout, "v"+got+"\n") {
		t.Errorf("version: %q, %v", got, err)
	}
	source, err := f.Source()
	if err != nil {
		t.Fatal(err)
	}
	if a := source.Modules["a"]; a != source.Modules["b"] || a.Dir != "m" || string(a.Files["main.tf"]) != child {
		t.Errorf("module a: %+v", a)
	}
	text, _ := f.PreviousState()
	if got, err := text.Decode(); err != nil || got.Objects[1].Address != "module.b.terraform_data.r[0]" {
		t.Errorf("state: %+v, %v", got, err)
	}
}

func TestAnEntryPastItsLimitIsNotUnpacked(t *testing.T) {
	t.Parallel()
	source, err := planfile.Read(archive(t, map[string]string{
		"tfconfig/modules.json": `[{"Key": "", "Dir": "."}, {"Key": "m", "Dir": "m"}]`,
		"tfconfig/m-/main.tf":   "root",
	}, "tfconfig/m-m/main.tf"), (*planfile.File).Source)
	if err != nil || string(source.Modules[""].Files["main.tf"]) != "root" {
		t.Fatalf("got %+v, %v", source, err)
	}
	_, stateErr := planfile.Read(archive(t, nil, "tfstate"), (*planfile.File).State)
	for _, err := range []error{source.Modules["m"].Err, stateErr} {
		if _, isLimit := errors.AsType[*limit.Error](err); !isLimit {
			t.Errorf("got %v", err)
		}
	}
}

func TestTheSourceAsAWholeHasALimit(t *testing.T) {
	t.Parallel()
	var calls, files []string
	for i := range 17 {
		calls = append(calls, fmt.Sprintf(`{"Key": "m%d", "Dir": "m%[1]d"}`, i))
		files = append(files, fmt.Sprintf("tfconfig/m-m%d/main.tf", i))
	}
	manifest := map[string]string{"tfconfig/modules.json": "[" + strings.Join(calls, ",") + "]"}
	source, err := planfile.Read(archive(t, manifest, files...), (*planfile.File).Source)
	if err != nil || !strings.Contains(fmt.Sprint(source.Modules["m16"].Err), "its source is larger than 1 GiB") {
		t.Errorf("got %+v, %v", source, err)
	}
}

func TestWhatIsNotUnderstoodIsAnError(t *testing.T) {
	t.Parallel()
	const state = `{"version": 4, "resources": [{"mode": "managed", "type": "t", "name": "n",
"provider": "provider[\"a/b/c\"]", "instances": [{"index_key": 0}]}]}`
	if _, err := planfile.StateJSON(state).Decode(); err != nil {
		t.Fatal(err)
	}
	for old, edit := range map[string]string{"4": "5", "managed": "later", "provider[": "later[", "0": "[0]", "]}]}": ""} {
		if _, err := planfile.StateJSON(strings.Replace(state, old, edit, 1)).Decode(); err == nil {
			t.Errorf("a state with %q for %q was read", edit, old)
		}
	}
	damaged := archive(t, map[string]string{"tfplan": "\x12\x7f", "tfconfig/modules.json": "{"})
	if _, err := planfile.Read(damaged, (*planfile.File).Options); err == nil {
		t.Error("a plan that is cut short was read")
	}
	if _, err := planfile.Read(damaged, (*planfile.File).Source); err == nil {
		t.Error("a damaged list of modules was read")
	}
	if planfile.IsOpaque(damaged) || !planfile.IsOpaque("file_test.go") {
		t.Error("an archive and a text were not told apart")
	}
}
