package tftest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// RequiredProviders declares our provider.
const RequiredProviders = `
terraform {
  required_providers {
    assert = { source = "terraformproviderassert/assert" }
  }
}
`

// Module is a root module in a temporary folder.
type Module struct {
	Dir string
	Env []string
	t   testing.TB
}

// NewModule writes files, keyed by slash-separated path. It does not run init.
func NewModule(t testing.TB, files map[string]string) *Module {
	t.Helper()
	m := NewFolder(t, files)
	m.Env = Env(t)
	return m
}

// NewFolder is [NewModule] for a test that runs no Terraform. It does not build our provider.
func NewFolder(t testing.TB, files map[string]string) *Module {
	t.Helper()
	m := &Module{Dir: t.TempDir(), Env: cleanEnv(), t: t}
	for name, content := range files {
		m.Write(name, content)
	}
	return m
}

// InitModule returns an initialised module that declares our provider and holds config in main.tf.
func InitModule(t testing.TB, config string) *Module {
	t.Helper()
	m := NewModule(t, map[string]string{"versions.tf": RequiredProviders, "main.tf": config})
	m.Want(0, "init")
	return m
}

// Write creates or replaces a file.
func (m *Module) Write(name, content string) {
	m.t.Helper()
	path := filepath.Join(m.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		m.t.Fatal(err)
	}
}

// Read returns a file's content.
func (m *Module) Read(name string) string {
	m.t.Helper()
	content, err := os.ReadFile(filepath.Join(m.Dir, name))
	if err != nil {
		m.t.Fatal(err)
	}
	return string(content)
}

// Command prepares a Terraform command, without colour or prompts.
func (m *Module) Command(args ...string) *exec.Cmd {
	m.t.Helper()
	cmd := exec.Command(Terraform(m.t).Path, args...)
	cmd.Dir = m.Dir
	cmd.Env = append([]string{"TF_INPUT=0", "TF_CLI_ARGS=-no-color"}, m.Env...)
	return cmd
}

// Want runs Terraform, and ends the test unless it exits with the given code.
func (m *Module) Want(exitCode int, args ...string) Output {
	m.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := m.Command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != exitCode {
		m.t.Fatalf("%v: want exit code %d, got %v\n%s%s", args, exitCode, err, &stdout, &stderr)
	}
	return Output{Stdout: stdout.String(), Stderr: stderr.String(), t: m.t}
}

// Output is what one command printed.
type Output struct {
	Stdout, Stderr string
	t              testing.TB
}

// Count returns how often text occurs in both streams, wherever Terraform wrapped the lines.
func (o Output) Count(text string) int {
	unwrap := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	return strings.Count(unwrap(o.Stdout+"\n"+o.Stderr), unwrap(text))
}

// Has fails the test unless each text occurs.
func (o Output) Has(texts ...string) Output {
	o.t.Helper()
	for _, text := range texts {
		if o.Count(text) == 0 {
			o.t.Errorf("the output lacks %q:\n%s%s", text, o.Stdout, o.Stderr)
		}
	}
	return o
}

// Lacks fails the test if any text occurs.
func (o Output) Lacks(texts ...string) Output {
	o.t.Helper()
	for _, text := range texts {
		if o.Count(text) > 0 {
			o.t.Errorf("the output has %q:\n%s%s", text, o.Stdout, o.Stderr)
		}
	}
	return o
}
