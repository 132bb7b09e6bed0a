package process_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
)

func TestBatchFileGetsNoCode(t *testing.T) {
	batch := filepath.Join(t.TempDir(), "check.cmd")
	if err := os.WriteFile(batch, []byte("@echo %1\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := stdoutOf(t, process.Command{Args: []string{batch, "plain"}}); strings.TrimSpace(got) != "plain" {
		t.Errorf("got %q", got)
	}
	wantRefusal(t, process.Command{Args: []string{batch, "a&echo"}}, "cmd.exe would interpret")
}

func TestBatchFileInAFolderWithASpace(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "Program Files (x86) & more")
	batch := filepath.Join(dir, "check.cmd")
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(batch, []byte("@echo [%~1] [%~2] [%~3]\r\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, program := range []string{batch, "./check.cmd"} {
		command := process.Command{Dir: dir, Args: []string{program, "two words", "", "!PATH!"}}
		if got := strings.TrimSpace(stdoutOf(t, command)); got != "[two words] [] [!PATH!]" {
			t.Errorf("%s: got %q", program, got)
		}
	}
}
