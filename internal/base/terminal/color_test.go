package terminal

import (
	"os"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/reporttest"
)

func TestNoColorInAFile(t *testing.T) {
	t.Parallel()
	file, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	if PaletteFor(file, reporttest.Environment()) || PaletteFor(&strings.Builder{}, reporttest.Environment()) {
		t.Error("want no colour")
	}
}
