package gate_test

import (
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

func TestWorseThan(t *testing.T) {
	mildestFirst := []gate.Severity{"", gate.None, gate.Warning, gate.Error}
	for i, a := range mildestFirst {
		for j, b := range mildestFirst {
			if got := a.WorseThan(b); got != (i > j) {
				t.Errorf("%q.WorseThan(%q) = %v", a, b, got)
			}
		}
	}
}
