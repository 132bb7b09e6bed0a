package cli

import (
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func TestHeldLock(t *testing.T) {
	t.Parallel()
	const info = "\nLock Info:\n  ID:        1234\n  Path:      \n  Operation: OperationTypeApply\n  Who:       runner@agent\n"
	for detail, want := range map[string]result.Lock{
		"Error message: PreconditionFailed" + info:                       {ID: "1234", Holder: "runner@agent", Operation: "OperationTypeApply"},
		"Error message: HTTP remote state already locked: ID=567" + info: {ID: "567"},
		"Error message: access denied":                                   {},
	} {
		got, held := Diagnostics{{Summary: "Error acquiring the state lock", Detail: detail}}.HeldLock()
		if got != want || held != (want != result.Lock{}) {
			t.Errorf("%q gives %+v", detail, got)
		}
	}
}

func TestErrorOfAResourceDoesNotAskForInit(t *testing.T) {
	t.Parallel()
	advice := Diagnostic{Severity: "error", Summary: "Module not installed", Detail: "Run \"tofu\ninit\"."}
	quoted := advice
	quoted.Address = "data.check_command.a"
	if !(Diagnostics{advice}).NeedsInit() || (Diagnostics{quoted}).NeedsInit() {
		t.Error("only Terraform's own advice should count")
	}
}

func TestLogShowsNoSensitiveOutput(t *testing.T) {
	t.Parallel()
	event := parseEvent([]byte(`{"type":"outputs","outputs":{"a":{"value":1},"b":{"sensitive":true,"value":"hunter2"}}}`))
	if got := event.Text(); got != "Output a = 1\nOutput b = (sensitive value)\n" {
		t.Errorf("got %q", got)
	}
}
