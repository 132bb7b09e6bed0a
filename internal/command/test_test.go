package command_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestTest(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scripts("test"))
}

func TestAccTest(t *testing.T) {
	t.Parallel()
	testscript.Run(t, terraformScripts(t, "test_terraform"))
}
