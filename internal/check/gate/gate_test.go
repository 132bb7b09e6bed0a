package gate_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

func TestIsProvider(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]bool{
		"terraformproviderassert/assert":                       true,
		"registry.opentofu.org/terraformproviderassert/assert": true,
		"registry.terraform.io/hashicorp/assert":     false,
		"example.com/not-terraformproviderassert/assert":       false,
	} {
		if got := gate.IsProvider(source); got != want {
			t.Errorf("%s: got %t", source, got)
		}
	}
}

func TestParseMaxSeverity(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]gate.Severity{"": gate.Error, "error": gate.Error, "Warning\r\n": gate.Warning} {
		if got, err := gate.ParseMaxSeverity(text); got != want || err != nil {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	if got, err := gate.ParseMaxSeverity("none"); got != gate.Error || err == nil {
		t.Errorf("none: got %q, %v", got, err)
	}
}

func TestOnlyAMarkedDetailIsLowered(t *testing.T) {
	t.Parallel()
	if !gate.IsLowered(gate.MarkLowered("Not today.", "of a setting")) {
		t.Error("a marked detail is not recognised")
	}
	if gate.IsLowered("stdout:\n  \n  This error is lowered to a warning, because of a setting.") {
		t.Error("a command's output is taken for the note")
	}
}

func TestRecordLoweredCall(t *testing.T) {
	file := filepath.Join(t.TempDir(), "lowered")
	t.Setenv(gate.LoweredCallVariable, file)
	if err := gate.RecordLoweredCall(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(file); err != nil {
		t.Error(err)
	}
	t.Setenv(gate.LoweredCallVariable, filepath.Join(file, "below-a-file"))
	if gate.RecordLoweredCall() == nil {
		t.Error("a record that was not written is no error")
	}
}
