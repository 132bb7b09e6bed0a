package command_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestEval(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scripts("eval"))
}
