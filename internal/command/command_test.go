package command_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/command"
)

type panickingReader struct{}

func (panickingReader) Read([]byte) (int, error) { panic("hunter2") }

func TestAPanicExits3AndKeepsItsValueToItself(t *testing.T) {
	t.Parallel()
	var output strings.Builder
	code := command.Run("", []string{"review", "-", "--gates-only"}, panickingReader{}, &output, &output)
	if text := output.String(); code != 3 || !strings.Contains(text, "panickingReader.Read") || strings.Contains(text, "hunter2") {
		t.Errorf("exit code %d:\n%s", code, text)
	}
}
