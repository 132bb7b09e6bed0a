package command_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestBaseline(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scripts("baseline"))
}

func TestAccBaseline(t *testing.T) {
	t.Parallel()
	testscript.Run(t, terraformScripts(t, "baseline_terraform"))
}
