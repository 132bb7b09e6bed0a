package provider_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/provider"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// callThat goes through the protocol. It returns "true", "false", "unknown" or the error.
func callThat(t testing.TB, arguments ...tftypes.Value) string {
	t.Helper()
	req := &tfprotov6.CallFunctionRequest{Name: "that"}
	for _, argument := range arguments {
		encoded, err := tfprotov6.NewDynamicValue(argument.Type(), argument)
		if err != nil {
			t.Fatal(err)
		}
		req.Arguments = append(req.Arguments, &encoded)
	}
	resp, err := provider.NewServer(t.Context(), "test", nil).CallFunction(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	if resp.Error != nil {
		return "error: " + resp.Error.Text
	}
	result, err := resp.Result.Unmarshal(tftypes.Bool)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Trim(strings.TrimPrefix(result.String(), tftypes.Bool.String()), `<">`)
}

func TestThat(t *testing.T) {
	const unknown = tftypes.UnknownValue
	for _, test := range []struct {
		maxSeverity        string
		condition, message any
		want               string
	}{
		{"", true, "No.", "true"},
		{"", true, unknown, "true"},
		{"", true, nil, "true"},
		{"", unknown, "No.", "unknown"},
		{"", false, "Not 100%. Not today.\n", "error: Not 100%. Not today"},
		{"", false, unknown, "error: The condition is false. Its message is not known yet"},
		{"", false, nil, "error: The condition is false"},
		{"", false, " ", "error: The condition is false"},
		{"", false, ".", "error: ."},
		{"", nil, "No.", "error: The condition is null, and must be true or false. No"},
		{"", nil, unknown, "error: The condition is null, and must be true or false"},
		{"error", false, "No.", "error: No"},
		{"warning", false, "No.", "false"},
		{"warning", nil, "No.", "false"},
		{"warning", true, "No.", "true"},
		{"warning", unknown, "No.", "unknown"},
		{"off", false, "No.", `error: TF_ASSERT_MAX_SEVERITY is "off", but must be "error" or "warning"`},
	} {
		t.Setenv("TF_ASSERT_MAX_SEVERITY", test.maxSeverity)
		if got := callThat(t, tftypes.NewValue(tftypes.Bool, test.condition), tftypes.NewValue(tftypes.String, test.message)); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestALoweredThatLeavesARecordOrFails(t *testing.T) {
	record, message := filepath.Join(t.TempDir(), "lowered"), tftypes.NewValue(tftypes.String, "No.")
	t.Setenv(gate.MaxSeverityVariable, "warning")
	t.Setenv(gate.LoweredCallVariable, record)
	for _, condition := range []bool{true, false} {
		callThat(t, tftypes.NewValue(tftypes.Bool, condition), message)
		if _, err := os.Stat(record); (err == nil) == condition {
			t.Errorf("the record after a %t condition: %v", condition, err)
		}
	}
	t.Setenv(gate.LoweredCallVariable, filepath.Join(record, "below a file"))
	if got := callThat(t, tftypes.NewValue(tftypes.Bool, false), message); !strings.HasPrefix(got, "error: ") {
		t.Errorf("with no place for the record: got %q", got)
	}
}

func TestAccThatWithAnUnknownMessage(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Functions)
	m := gatedBy(t, `condition = provider::assert::that(var.ok, "Not ${terraform_data.unrelated.id}.")`)
	m.Want(1, "plan").Has("The condition is false. Its message is not known yet.")
	m.Want(0, "apply", "-auto-approve", "-var=ok=true")
}

func TestAccThatHidesSensitiveValuesButInItsMessage(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Functions)
	m := tftest.InitModule(t, `
		variable "user" {}
		variable "password" { sensitive = true }
		data "assert" "gate" { condition = provider::assert::that(var.user == var.password, "They differ.") }`)
	m.Want(1, "plan", "-var=user=admin", "-var=password=hunter2").Has(`var.user is "admin"`, "They differ.").Lacks("hunter2", "differ..")

	m.Write("message.tf", `data "assert" "careless" { condition = provider::assert::that(var.user == "", "Not ${var.password}.") }`)
	m.Want(1, "plan", "-var=user=admin", "-var=password=hunter2").Has("Not hunter2.")
}

func TestAccOnlyTheVariableLowersThat(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Functions)
	m := gatedBy(t, `condition = provider::assert::that(var.ok, "Not today.")`+"\nseverity = \"warning\"")
	m.Write("more.tf", `
		provider "assert" { max_severity = "warning" }
		output "passed" { value = data.assert.gate.passed }`)
	m.Want(1, "plan").Has(thatFailed)
	m.Env = append(m.Env, "TF_ASSERT_MAX_SEVERITY=warning")
	m.Want(0, "plan").Has("Warning: "+gateFailed, "The condition is false.", "passed = false")
}

func TestAccTryHidesTheErrorOfThat(t *testing.T) {
	t.Parallel()
	tftest.Need(t, tftest.Functions)
	gatedBy(t, `condition = try(provider::assert::that(var.ok, "Not today."), true)`).Want(0, "plan")
}
