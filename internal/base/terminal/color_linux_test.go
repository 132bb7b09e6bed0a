package terminal

import (
	"os"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/reporttest"
)

func TestColorOnATerminalUnlessTurnedOff(t *testing.T) {
	t.Parallel()
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = terminal.Close() }()
	for variable, want := range map[string]bool{"TERM=xterm": true, "NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		if got := PaletteFor(terminal, reporttest.Environment(variable)); bool(got) != want {
			t.Errorf("with %s: got %v", variable, got)
		}
	}
}
